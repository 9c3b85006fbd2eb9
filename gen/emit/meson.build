# libclrs-gen. The command links the same code statically, as it also needs what the library hides.
subdir('templates')
gen_api_source = files('api.c')
gen_emit_sources = files(
  'array.c',
  'check.c',
  'check_language.c',
  'check_names.c',
  'emit.c',
  'function.c',
  'language.c',
  'languages/c_family.c',
  'languages/json.c',
  'languages/library_names.c',
  'languages/shaders.c',
  'options.c',
  'refusal.c',
  'spelling.c',
  'template.c',
  'user_text.c',
)
gen_emit = static_library(
  'gen-emit',
  gen_emit_sources,
  gen_templates,
  include_directories: internal_include,
  gnu_symbol_visibility: 'hidden',
  pic: true,
)
libclrs_gen = library(
  'clrs-gen',
  gen_api_source,
  gen_templates[1],
  link_whole: [gen_emit, gen_core],
  include_directories: internal_include,
  gnu_symbol_visibility: 'hidden',
  soversion: soversion,
  install: true,
)
install_headers(files('../../include/clrs_gen.h'))
pkgconfig.generate(
  libclrs_gen,
  description: 'Generates sorting networks as OpenCL C, C, CUDA and shaders',
  variables: {
    'cldir': '${prefix}' / get_option('datadir') / 'clrs',
    'clrs_gen': '${prefix}' / get_option('bindir') / 'clrs-gen',
  },
)

kernel_floats = custom_target(
  output: ['float_order.cl', 'float_mean.cl'],
  command: [
    executable(
      'kernel-floats',
      files('../common/text.c', 'kernel_floats.c', 'spelling.c', 'template.c'),
      gen_templates,
      include_directories: internal_include,
      native: true,
    ),
    '@OUTPUT@',
  ],
)
