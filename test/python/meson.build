# It is among the slowest, so it starts first.
test(
  'python',
  find_program('run'),
  depends: python_package,
  env: {'CLRS_BUILD_DIR': meson.project_build_root()},
  suite: 'python',
  priority: 1,
  timeout: 900,
)

test(
  'tensors',
  find_program('tensors/run'),
  depends: python_package,
  env: {'CLRS_BUILD_DIR': meson.project_build_root()},
  suite: 'python',
  timeout: 900,
)
