project(
  'clrs',
  'c',
  version: '2.0.0',
  license: 'MIT',
  meson_version: '>=1.0',
  default_options: ['c_std=c11', 'warning_level=3', 'buildtype=debugoptimized'],
)

cc = meson.get_compiler('c')
add_project_arguments(
  '-D_XOPEN_SOURCE=700',
  '-DCL_TARGET_OPENCL_VERSION=120',
  '-DCLRS_VERSION="@0@"'.format(meson.project_version()),
  cc.get_supported_arguments(
    '-Wcast-qual',
    '-Wconversion',
    '-Wformat=2',
    '-Wmissing-prototypes',
    '-Wshadow',
    '-Wstrict-prototypes',
    '-Wundef',
    '-Wvla',
    '-Wwrite-strings',
  ),
  language: 'c',
)

# On macOS, _XOPEN_SOURCE hides O_NOFOLLOW and more, and all of OpenCL is marked as deprecated.
if host_machine.system() == 'darwin'
  add_project_arguments('-D_DARWIN_C_SOURCE', '-DCL_SILENCE_DEPRECATION', language: 'c')
endif

# Of both libraries. It goes up whenever programs must be built again.
soversion = '2'

pkgconfig = import('pkgconfig')
# pip names its own interpreter `python`, and that is the one which has the build's requirements.
python = find_program(get_option('python') ? ['python', 'python3'] : 'python3')
opencl = dependency('OpenCL', required: get_option('library'))
if get_option('python') and not opencl.found()
  error(
    'clrsort needs pkg-config, and OpenCL\'s headers. The packages are ocl-icd-opencl-dev on Debian',
    'and Ubuntu, ocl-icd-devel on Fedora, and opencl-headers with ocl-icd on Arch and conda-forge.',
  )
endif
if not opencl.found()
  summary('libclrs', 'left out: ' + (get_option('library').disabled() ? 'it is disabled' : 'OpenCL\'s headers were not found'))
endif
threads = dependency('threads')
libm = cc.find_library('m', required: false)

# Internal headers are included by their path from the top: "gen/network/network.h".
public_include = include_directories('include')
internal_include = [public_include, include_directories('.')]

subdir('gen')
subdir('clsrc')
if opencl.found()
  subdir('lib')
  subdir('tools/clrs-check')
endif
if opencl.found() and not meson.is_subproject()
  subdir('python/clrsort')
endif
if not meson.is_subproject() and not get_option('python')
  subdir('cmake')
  subdir('test')
  if opencl.found()
    subdir('examples')
  endif
endif
