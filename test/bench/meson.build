bench_kernels = custom_target(
  input: ['baseline.cl', 'fill.cl'],
  output: ['bench_kernels.c', 'bench_kernels.h'],
  command: embed,
)
# What the peers share with the benchmark.
bench_cases = files('cases.c', 'results.c')
clrs_bench = executable(
  'clrs-bench',
  files('baselines.c', 'main.c', 'measure.c', 'options.c', 'workload.c'),
  bench_cases,
  bench_kernels,
  dependencies: [trial_support_dep, threads],
)
