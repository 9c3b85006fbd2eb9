if opencl.found()
  gen_outputs = executable(
    'gen-outputs',
    files('../support/keys.c', 'callers.c', 'cases.c', 'outputs.c', 'records.c'),
    dependencies: [clrs_gen_dep, device_support_dep, gen_core_dep, libm],
  )
  test('gen-outputs', gen_outputs, suite: 'gen', timeout: 600)
endif
