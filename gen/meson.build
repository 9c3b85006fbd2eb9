# What libclrs and libclrs-gen share.
gen_core_sources = files('diagram.c', 'key_type.c', 'network.c', 'network_best.c', 'network_edit.c', 'print.c', 'text.c')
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
subdir('search')
