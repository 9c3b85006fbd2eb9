# Each folder lists the files that its kernels can include.
kernel_files = []
subdir('common')
subdir('filter')
subdir('filter/cpu')
subdir('filter/gpu')
subdir('select/cpu')
subdir('select/gpu')
subdir('sort')
subdir('sort/cpu')
subdir('sort/gpu')

kernels = custom_target(
  'kernels',
  input: kernel_files,
  output: ['embedded.c', 'embedded.h'],
  command: [python, files('embed_kernels.py'), '@OUTPUT@', '@INPUT@'],
)
