search = executable(
  'clrs-search',
  files('evolve.c', 'main.c', 'outputs.c', 'prefix.c', 'remove.c'),
  dependencies: gen_core_dep,
  build_by_default: false,
)
