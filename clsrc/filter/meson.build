kernel_files += files(
  'grid.cl',
  'parameters.h',
  'ranked/block.cl',
  'tile/block.cl',
  'tile/gaps.cl',
)
