bench_kernels = custom_target(
  input: ['arrange.cl', 'baseline.cl', 'fill.cl', 'patterns.h'],
  output: ['bench_kernels.c', 'bench_kernels.h'],
  command: embed,
)
# What the peers share with the benchmark.
bench_cases = static_library(
  'bench-cases',
  'cases.c',
  'cases/filter.c',
  'cases/ragged.c',
  'cases/robust.c',
  'cases/select.c',
  'cases/sort.c',
  'results.c',
  link_whole: gen_core,
  include_directories: internal_include,
  dependencies: opencl,
)
bench_cases_dep = declare_dependency(
  link_with: bench_cases,
  include_directories: internal_include,
  dependencies: [opencl, libm],
)

clrs_bench = executable(
  'clrs-bench',
  files('baselines.c', 'counting.c', 'filter_workload.c', 'main.c', 'measure.c', 'options.c'),
  files('photo.c', 'selecting.c', 'workload.c'),
  bench_kernels,
  dependencies: [bench_cases_dep, trial_support_dep, threads],
)

executable('clrs-bench-host', 'host/main.c', dependencies: trial_support_dep)

subdir('peers')
