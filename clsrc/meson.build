# Each folder lists the files that its kernels can include.
kernel_files = []
subdir('common')
subdir('filter')
subdir('filter/cpu')
subdir('filter/gpu')
subdir('quantile')
subdir('ranking')
subdir('robust')
subdir('robust/cpu')
subdir('robust/gpu')
subdir('select/cpu')
subdir('select/gpu')
subdir('sort')
subdir('sort/cpu')
subdir('sort/gpu')

kernels = custom_target(
  'kernels',
  input: [kernel_files, kernel_floats],
  output: ['embedded.c', 'embedded.h'],
  command: [embed, '--kernels'],
)
