kernel_files += files(
  'filter.cl',
  'grid.cl',
  'parameters.h',
  'ranked/patch.cl',
  'tile/patch.cl',
)
