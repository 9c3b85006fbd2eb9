lib_fixture = static_library(
  'lib-fixture',
  'clang.c',
  'fixture.c',
  'planning.c',
  dependencies: [trial_support_dep, cmocka],
)

# PoCL takes several times as long to optimise a kernel as just to translate it. It optimises only these tests' kernels,
# and only a CPU's.
optimised = ['drawn_jobs', 'cpu_long', 'enqueue', 'builds']

# test/run leaves the suite `slow` to .ci/run. It has all the tests of a GPU's kernels but these.
always_for_gpu = ['drawn_jobs', 'teams', 'registers']

# Each program, with the shapes that it runs on. The slowest come first.
clang = find_program('clang', required: false)
foreach name, shapes : {
  'drawn_jobs': ['gpu', 'cpu'],
  'hard_inputs': ['gpu', 'cpu'],
  'filters': ['gpu', 'cpu'],
  'gpu_filters': ['gpu'],
  'long': ['gpu', 'cpu'],
  'statistics': ['gpu', 'cpu'],
  'absent': ['gpu', 'cpu'],
  'robust': ['gpu', 'cpu'],
  'robust_gpu': ['gpu'],
  'sorted_quantiles': ['gpu'],
  'ranking': ['gpu', 'cpu'],
  'teams': ['gpu'],
  'radix': ['gpu'],
  'columns': ['gpu'],
  'cpu_long': ['cpu'],
  'select': ['gpu'],
  'enqueue': ['gpu', 'cpu'],
  'registers': clang.found() ? ['gpu'] : [],
  'builds': ['cpu'],
  'nvrtc': ['native'],
  'plans': ['native'],
  'plan_limits': ['native'],
  'catalog': ['native'],
  'views': ['native'],
  'select_plans': ['native'],
  'refusals': ['native'],
  'filter_refusals': ['native'],
  'reference': ['native'],
}
  program = executable(
    'test_' + name,
    'test_' + name + '.c',
    kernels[1],
    link_with: lib_fixture,
    dependencies: [trial_support_dep, harness_dep, dependency('dl', required: false)],
  )
  foreach shape : shapes
    is_slow = name == 'cpu_long' or (shape == 'gpu' and name not in always_for_gpu)
    test(
      shape == 'native' ? name : name + '-' + shape,
      program,
      args: name in ['plans', 'registers'] and clang.found() ? [shape, clang.full_path()] : [shape],
      env: shape == 'gpu' or (shape == 'cpu' and name not in optimised) ? {'CLRS_TEST_UNOPTIMISED': '1'} : {},
      suite: is_slow ? ['lib', 'slow'] : 'lib',
      timeout: 600,
    )
  endforeach
endforeach
test('layers', python, args: files('layers.py'), suite: 'lib')
