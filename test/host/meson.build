host_support = static_library('host-support', 'guarded.c', 'subject.c', 'ways.c', dependencies: trial_support_dep)

foreach name, shape : {'bad_arrays': 'native', 'drawn_jobs': 'cpu', 'run': 'native'}
  program = executable(
    'test_host_' + name,
    'test_' + name + '.c',
    link_with: [host_support, lib_fixture],
    dependencies: [trial_support_dep, harness_dep],
  )
  test('host_' + name, program, args: name == 'run' ? [shape, host_spied] : [shape], suite: 'lib', timeout: 600)
endforeach
