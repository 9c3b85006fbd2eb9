lib_fixture = static_library(
  'lib-fixture',
  'clang.c',
  'fixture.c',
  'planning.c',
  dependencies: [trial_support_dep, cmocka],
)

# PoCL takes several times as long to optimise a GPU's kernels, with their barriers, as just to translate them.
unoptimised = {'CLRS_TEST_UNOPTIMISED': '1'}

# The other tests of a GPU's kernels are a suite that test/run leaves to .ci/run, since a CPU takes minutes over them.
always_for_gpu = ['drawn_jobs', 'statistics', 'teams', 'enqueue', 'registers']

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
    test(
      shape == 'native' ? name : name + '-' + shape,
      program,
      args: name in ['plans', 'registers'] and clang.found() ? [shape, clang.full_path()] : [shape],
      env: shape == 'gpu' ? unoptimised : {},
      suite: shape == 'gpu' and name not in always_for_gpu ? 'gpu-plans' : 'lib',
      timeout: 600,
    )
  endforeach
endforeach
test('layers', python, args: files('layers.py'), suite: 'lib')
