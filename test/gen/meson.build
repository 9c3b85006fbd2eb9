# The command's own parser and the library's hidden code, linked statically.
gen_call_dep = declare_dependency(
  sources: [files('call.c'), gen_command_source, gen_api_source],
  link_with: gen_emit,
  dependencies: gen_core_dep,
)

test(
  'gen-command',
  find_program('command.sh'),
  args: [clrs_gen_command, files('../../gen/cli/clrs-gen.1', '../../docs/generator.md')],
  suite: 'gen',
)
if cmocka.found()
  test(
    'gen-options',
    executable('test-gen-options', 'test_options.c', dependencies: [gen_call_dep, cmocka], link_args: '-Wl,--wrap=realloc'),
    suite: 'gen',
  )
  test('gen-tables', executable('test-gen-tables', 'test_tables.c', dependencies: [gen_call_dep, cmocka]), suite: 'gen')
  test('gen-template', executable('test-gen-template', 'test_template.c', link_with: gen_emit, dependencies: [gen_core_dep, cmocka]), suite: 'gen')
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
  gen_cases_dep = declare_dependency(
    sources: files('../support/keys.c', 'cases.c', 'records.c'),
    dependencies: [clrs_gen_dep, device_support_dep, gen_core_dep, libm],
  )
  gen_outputs = executable('gen-outputs', 'callers.c', 'outputs.c', dependencies: gen_cases_dep)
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

# The other languages. These checks need only a C compiler; languages/run installs what the rest need.
if opencl.found()
  gen_language_tools = [
    clrs_gen_command,
    executable('gen-trials', 'languages/trials.c', dependencies: gen_cases_dep),
    executable(
      'gen-prove',
      files('../network/prover.c', 'languages/prove.c'),
      dependencies: gen_core_dep,
      override_options: ['optimization=3'],
    ),
  ]
  test(
    'gen-languages',
    python,
    args: ['-B', files('languages/check.py'), meson.project_build_root(), 'c', 'json'],
    depends: gen_language_tools,
    suite: 'gen',
    timeout: 300,
  )
endif
