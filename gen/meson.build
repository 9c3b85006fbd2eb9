embed = [python, files('embed.py'), '@OUTPUT@', '@INPUT@']

# What libclrs and libclrs-gen share.
gen_core_sources = files(
  'common/key_type.c',
  'common/text.c',
  'graph/graph.c',
  'graph/tile.c',
  'network/best.c',
  'network/diagram.c',
  'network/edit.c',
  'network/network.c',
  'network/print.c',
)
gen_core = static_library(
  'gen-core',
  gen_core_sources,
  include_directories: internal_include,
  gnu_symbol_visibility: 'hidden',
  pic: true,
)
gen_core_dep = declare_dependency(link_with: gen_core, include_directories: internal_include)

subdir('emit')
subdir('cli')
if get_option('search')
  subdir('search')
endif
