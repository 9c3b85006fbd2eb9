counted_calls = []
foreach name : [
  'clBuildProgram',
  'clCreateBuffer',
  'clEnqueueCopyBuffer',
  'clEnqueueFillBuffer',
  'clEnqueueMarkerWithWaitList',
  'clEnqueueNDRangeKernel',
]
  counted_calls += '-Wl,--wrap=' + name
endforeach
lib_fixture = static_library('lib-fixture', 'calls.c', 'fixture.c', dependencies: [trial_support_dep, cmocka])

# Each program, with the shapes that it runs on. The slowest come first.
clang = find_program('clang', required: false)
foreach name, shapes : {
  'drawn_jobs': ['gpu', 'cpu'],
  'hard_inputs': ['gpu', 'cpu'],
  'long': ['gpu', 'cpu'],
  'enqueue': ['gpu', 'cpu'],
  'registers': clang.found() ? ['gpu'] : [],
  'views': ['native'],
  'refusals': ['native'],
  'reference': ['native'],
}
  program = executable(
    'test_' + name,
    'test_' + name + '.c',
    link_whole: lib_fixture,
    link_args: counted_calls,
    dependencies: [trial_support_dep, cmocka],
  )
  foreach shape : shapes
    test(
      shape == 'native' ? name : name + '-' + shape,
      program,
      args: name == 'registers' and clang.found() ? [shape, clang.full_path()] : [shape],
      suite: 'lib',
      timeout: 600,
    )
  endforeach
endforeach
