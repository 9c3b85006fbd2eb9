if host_machine.system() != 'linux'
  subdir_done()
endif

fake_cuda = shared_library(
  'cuda',
  'fake.c',
  soversion: '1',
  c_args: '-Wno-unused-parameter',
  include_directories: internal_include,
)
test('cuda-fake', executable('test_fake', 'test_fake.c', 'check.c', dependencies: clrs_internal_dep), args: fake_cuda)
test(
  'cuda-gpu',
  executable('test_gpu', 'test_gpu.c', 'check.c', dependencies: device_support_dep),
  env: {'CLRS_CACHE_DIR': meson.current_build_dir() / 'cache'},
  timeout: 300,
)
