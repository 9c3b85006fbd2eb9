# What CMake's find_package(clrs) reads.
cmake_values = {
  'version': meson.project_version(),
  'executable_suffix': host_machine.system() == 'windows' ? '.exe' : '',
  'has_library': opencl.found().to_int(),
  'has_kernels': get_variable('installs_kernels', false).to_int(),
  'is_static': (get_option('default_library') == 'static').to_int(),
}
foreach folder : ['bindir', 'datadir', 'includedir', 'libdir']
  cmake_values += {folder: get_option('prefix') / get_option(folder)}
endforeach

foreach name : ['clrs-config.cmake', 'clrs-config-version.cmake']
  configure_file(
    input: name + '.in',
    output: name,
    configuration: cmake_values,
    install_dir: get_option('libdir') / 'cmake' / 'clrs',
  )
endforeach
