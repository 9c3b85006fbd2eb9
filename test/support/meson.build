# Needs neither libclrs nor cmocka, so the examples use it too.
device_support = static_library(
  'device-support',
  files('device.c', 'timing.c'),
  include_directories: internal_include,
  dependencies: opencl,
)
device_support_dep = declare_dependency(
  link_with: device_support,
  include_directories: internal_include,
  dependencies: opencl,
)
