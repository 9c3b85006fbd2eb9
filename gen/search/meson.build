# A maintainer's tool: never installed, and built only by name or for its test.
clrs_search = executable(
  'clrs-search',
  files('evolve.c', 'main.c', 'outputs.c', 'prefix.c', 'remove.c'),
  dependencies: gen_core_dep,
  build_by_default: false,
)
clrs_search_rerun = files('rerun.py')
