kernel_files += files(
  'grid.cl',
  'parameters.h',
  'ranked/patch.cl',
  'tile/patch.cl',
  'tile/missing.cl',
)
