kernel_files += files(
  'doubles.cl',
  'groups.cl',
  'items.cl',
  'parameters.h',
  'pick.cl',
  'pieces.cl',
  'small.cl',
  'weigh.cl',
)
