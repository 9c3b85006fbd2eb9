embed = [python, files('embed.py'), '@OUTPUT@', '@INPUT@']

kernels = custom_target(
  'kernels',
  input: [
    'base.cl',
    'double_network.cl',
    'job.cl',
    'key.cl',
    'lanes.cl',
    'lanes_load.cl',
    'lanes_medium.cl',
    'lanes_merge.cl',
    'lanes_short.cl',
    'lanes_sort.cl',
    'lanes_store.cl',
    'long.cl',
    'long_merge.cl',
    'mean.cl',
    'median.cl',
    'staged.cl',
    'staged_load.cl',
    'staged_medium.cl',
    'staged_short.cl',
    'staged_sort.cl',
    'staged_store.cl',
  ],
  output: ['kernels.c', 'kernels.h'],
  command: embed,
)

subdir('gen')
