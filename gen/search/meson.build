# A maintainer's tool, which is never installed.
clrs_search = executable(
  'clrs-search',
  files('evolve.c', 'main.c', 'outputs.c', 'prefix.c', 'remove.c'),
  dependencies: gen_core_dep,
)
test('search', python, args: [files('rerun.py'), clrs_search, '--max-wires', '12'], suite: 'network', timeout: 300)
