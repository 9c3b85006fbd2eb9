# Needs no cmocka, so the timed studies use it too.
device_support = static_library(
  'device-support',
  files('device.c', 'device_open.c', 'timing.c'),
  dependencies: [clrs_internal_dep, opencl],
)
device_support_dep = declare_dependency(
  link_with: device_support,
  dependencies: [clrs_internal_dep, opencl],
)

# The reference, and drawing and running jobs. No cmocka here either: the benchmark's --check uses it.
trial_support = static_library(
  'trial-support',
  files(
    'device_cuda.c',
    'draw_filter.c',
    'draw_job.c',
    'draw_recipe.c',
    'draw_robust.c',
    'hard_keys.c',
    'host_filter.c',
    'host_job.c',
    'keys.c',
    'reference.c',
    'robust.c',
    'statistics.c',
    'sweep.c',
    'trial.c',
  'weights.c',
  ),
  dependencies: [device_support_dep, libm],
  build_by_default: false,
)
trial_support_dep = declare_dependency(
  link_with: trial_support,
  dependencies: [device_support_dep, libm],
)
