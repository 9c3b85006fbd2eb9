kernel_files += files(
  'extent.cl',
  'layout.h',
  'network.cl',
  'parameters.h',
  'shuffle.cl',
  'statistic.cl',
)
