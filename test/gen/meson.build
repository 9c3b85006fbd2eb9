# The command's own parser and the library's hidden code, linked statically.
gen_call_dep = declare_dependency(
  sources: [files('call.c'), gen_command_source, gen_api_source],
  link_with: gen_emit,
  dependencies: gen_core_dep,
)

test('gen-command', find_program('command.sh'), args: [clrs_gen_command, files('../../gen/cli/clrs-gen.1')], suite: 'gen')
if cmocka.found()
  test(
    'gen-options',
    executable('test-gen-options', 'test_options.c', dependencies: [gen_call_dep, cmocka], link_args: '-Wl,--wrap=realloc'),
    suite: 'gen',
  )
endif
if cc.get_id() == 'clang'
  executable(
    'fuzz-options',
    'fuzz_options.c',
    dependencies: gen_call_dep,
    link_args: '-fsanitize=fuzzer',
    build_by_default: false,
  )
endif

# These two need no cmocka, so that they run on any machine with a GPU.
if opencl.found()
  gen_outputs = executable(
    'gen-outputs',
    files('../support/keys.c', 'callers.c', 'cases.c', 'outputs.c', 'records.c'),
    dependencies: [clrs_gen_dep, device_support_dep, gen_core_dep, libm],
  )
  gen_real_kernels = executable(
    'gen-real-kernels',
    'real_kernels.c',
    custom_target(input: 'real_kernels.cl', output: ['real_kernels_cl.c', 'real_kernels_cl.h'], command: embed),
    dependencies: [gen_call_dep, device_support_dep, libm],
  )
  test('gen-outputs', gen_outputs, suite: 'gen', timeout: 600)
  test('gen-real-kernels', gen_real_kernels, suite: 'gen', timeout: 600)
  if find_program('clang', required: false).found()
    test(
      'gen-promises',
      find_program('promises.sh'),
      args: [clrs_gen_command, gen_outputs, gen_real_kernels],
      suite: 'gen',
      timeout: 600,
    )
  endif
endif
