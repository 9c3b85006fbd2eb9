# These tests stand between the library and what it calls, with the linker's --wrap.
if not cc.has_link_argument('-Wl,--wrap=malloc')
  subdir_done()
endif

trust_support = static_library('trust-support', 'files.c', 'sample.c', dependencies: device_support_dep)
trust_support_dep = declare_dependency(link_with: trust_support, dependencies: [device_support_dep, clrs_internal_dep])
executable('clrs-latency', 'latency.c', dependencies: trust_support_dep)
if not cmocka.found()
  subdir_done()
endif

test(
  'folder',
  executable('test-folder', 'test_folder.c', dependencies: [trust_support_dep, cmocka], link_args: '-Wl,--wrap=write'),
  suite: 'trust',
)

test('late-install', find_program('late_install.sh'), workdir: meson.project_source_root(), suite: 'trust', timeout: 120)

spied = [
  'malloc', 'calloc', 'realloc', 'strdup', 'free',
  'clCreateBuffer', 'clCreateKernel', 'clCreateProgramWithBinary', 'clCreateProgramWithSource',
  'clBuildProgram', 'clSetKernelArg',
  'clEnqueueFillBuffer', 'clEnqueueMarkerWithWaitList', 'clEnqueueNDRangeKernel',
  'clGetCommandQueueInfo', 'clGetContextInfo', 'clGetDeviceInfo', 'clGetEventInfo', 'clGetKernelWorkGroupInfo',
  'clGetMemObjectInfo', 'clGetPlatformInfo', 'clGetProgramBuildInfo', 'clGetProgramInfo',
  'clRetainContext', 'clRetainDevice', 'clRetainEvent',
  'clReleaseCommandQueue', 'clReleaseContext', 'clReleaseDevice', 'clReleaseEvent', 'clReleaseKernel',
  'clReleaseMemObject', 'clReleaseProgram',
]
# Only clrs_open and clrs_run make these calls, so the tests of host memory fail them.
host_spied = [
  'clCreateCommandQueue', 'clEnqueueCopyBuffer', 'clEnqueueReadBuffer', 'clFinish',
  'clCreateContext', 'clEnqueueMapBuffer', 'clEnqueueUnmapMemObject', 'clEnqueueWriteBuffer', 'clFlush',
  'clEnqueueReadBufferRect', 'clEnqueueWriteBufferRect', 'clGetDeviceIDs', 'clGetPlatformIDs', 'clWaitForEvents',
]

harness = static_library('trust-harness', 'harness.c', 'spy.c', dependencies: [trust_support_dep, cmocka])
harness_dep = declare_dependency(
  link_whole: harness,
  dependencies: [trust_support_dep, cmocka],
  link_args: '-Wl,--wrap=' + ',--wrap='.join(spied + host_spied + ['clCreateUserEvent']),
)

environments = {'check': {'POCL_EXTRA_BUILD_FLAGS': '-cl-opt-disable'}, 'drivers': {'POCL_DEVICES': 'pthread pthread'}}
foreach name : ['cache', 'check', 'drivers', 'exit', 'faults', 'memory', 'scratch', 'threads']
  program = executable('test-' + name, 'test_@0@.c'.format(name), dependencies: harness_dep)
  # PoCL's compiler leaks. The spy counts what the library allocates.
  test(
    name,
    program,
    args: name == 'faults' ? spied : [],
    env: {'LSAN_OPTIONS': 'detect_leaks=0'} + environments.get(name, {}),
    suite: name in ['cache', 'faults'] ? ['trust', 'slow'] : 'trust',
    timeout: 600,
  )
endforeach

test(
  'clrs-check',
  find_program('check_command.sh'),
  args: [clrs_check, files('../../tools/clrs-check/clrs-check.1'), vendor_preloads['edit']],
  suite: 'trust',
  timeout: 600,
)

test_devices = executable('test-devices', 'test_devices.c', dependencies: harness_dep)
test(
  'several-devices',
  test_devices,
  args: 'several_*',
  env: {'POCL_DEVICES': 'pthread pthread'},
  suite: 'trust',
  timeout: 600,
)

# Oclgrind can be given small limits, and builds kernels many times sooner than PoCL.
oclgrind = find_program('oclgrind', required: false)
small_oclgrind = oclgrind.found() ? ['--local-mem-size', '4096', '--max-wgsize', '48', test_devices] : []
test(
  'small-devices',
  oclgrind.found() ? oclgrind : test_devices,
  args: [small_oclgrind, 'small_*'],
  env: {'ASAN_OPTIONS': 'verify_asan_link_order=0:detect_leaks=0'}, # Oclgrind is preloaded
  suite: 'trust',
  timeout: 600,
)
