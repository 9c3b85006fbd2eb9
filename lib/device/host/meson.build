host_device_sources = files(
  'compiled.c',
  'host.c',
  'instruction_set.c',
  'memory.c',
  'pool.c',
  'work_group.c',
  host_machine.system() == 'windows' ? 'windows.c' : 'posix.c',
)

left_out_because = ''
if get_option('builtin').disabled()
  left_out_because = 'the option builtin is disabled'
elif host_machine.cpu_family() not in ['x86_64', 'aarch64'] or host_machine.endian() != 'little'
  left_out_because = 'its kernels are for x86-64 and Arm64'
else
  found_clang = run_command(python, files('find_clang.py'), check: false)
  if found_clang.returncode() != 0
    left_out_because = found_clang.stderr().strip() + '. Install clang, or ziglang from PyPI'
  endif
endif
has_builtin_device = left_out_because == ''
if get_option('builtin').enabled() and not has_builtin_device
  error('The built-in device cannot be built:', left_out_because)
endif
summary(
  'Built-in device',
  has_builtin_device ? 'instruction sets: ' + get_option('instruction_sets') : 'left out: ' + left_out_because,
)

# A static libclrs cannot take in another archive, so that is installed beside it.
installs_kernels = has_builtin_device and get_option('default_library') != 'shared' and not get_option('python')

if has_builtin_device
  print_catalog = executable(
    'print-catalog',
    files('compiled.c', 'instruction_set.c', '../../../tools/print_catalog.c'),
    planner_sources,
    gen_core_sources,
    kernels,
    c_args: ['-D_XOPEN_SOURCE=700', '-DCLRS_VERSION="@0@"'.format(meson.project_version())],
    include_directories: internal_include,
    override_options: ['optimization=0', 'debug=false'],
    native: true,
    build_by_default: false,
  )

  clang = found_clang.stdout().strip().split('\n')
  # Zig's own archiver knows every system's objects.
  is_zig = clang.length() > 1 and clang[-1] == 'clang'
  arguments = is_zig ? [] : ['--archiver', find_program('ar', 'llvm-ar').full_path()]
  foreach word : clang
    arguments += '--clang=' + word.strip()
    if is_zig
      arguments += '--archiver=' + (word.strip() == 'clang' ? 'ar' : word.strip())
    endif
  endforeach
  if get_option('b_sanitize').contains('address')
    arguments += '--check-addresses'
  endif

  sets = get_option('instruction_sets')
  compiled = custom_target(
    'compiled-kernels',
    output: ['compiled_table.c', 'libclrs-kernels.a'],
    command: [
      [python, files('compile_kernels.py'), '@OUTPUT@', '--print-catalog', print_catalog, arguments],
      ['--cpu', host_machine.cpu_family(), '--system', host_machine.system()],
      ['--sets', sets == 'native' and meson.is_cross_build() ? 'all' : sets],
      ['--sample', get_option('kernel_sample').to_string()],
    ],
    depend_files: 'builtins.cl',
    console: true,
    install: installs_kernels,
    install_dir: [false, get_option('libdir')],
  )
  host_device_sources += compiled[0]
  compiled_kernels = compiled[1]
else
  host_device_sources += files('no_kernels.c')
  compiled_kernels = []
endif
