kernel_files += files(
  'cut.cl',
  'outputs.cl',
  'parameters.h',
  'search.cl',
  'select.cl',
  'shared_cut.cl',
)
