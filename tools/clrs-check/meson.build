# The command links the library's code statically, because it needs what the library hides.
clrs_check = executable(
  'clrs-check',
  'main.c',
  c_args: '-DCLRS_BUILT_FOR="@0@ on @1@ by @2@ @3@"'.format(
    host_machine.system(),
    host_machine.cpu_family(),
    cc.get_id(),
    cc.version(),
  ),
  dependencies: clrs_internal_dep,
  install: true,
)
install_man('clrs-check.1')
