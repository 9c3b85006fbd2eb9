# None is built by default: ask for one by name, as in `meson compile -C build peer-cub`.
if add_languages('cpp', required: false, native: false)
  executable(
    'peer-std-sort',
    'std_sort.cpp',
    cpp_args: '-DCL_TARGET_OPENCL_VERSION=120',
    override_options: ['cpp_std=c++17', 'optimization=3'],
    dependencies: [bench_cases_dep, threads],
    build_by_default: false,
  )
endif

# By hand, because meson's own CUDA support would test the compiler at every set-up.
nvcc = find_program('nvcc', required: false)
if nvcc.found()
  foreach name, source : {'peer-cub': 'cub.cu', 'peer-cub-radix': 'cub_radix.cu', 'peer-cub-tuned': 'cub_tuned.cu'}
    custom_target(
      name,
      input: [source, bench_cases],
      output: name,
      depend_files: ['cuda.cuh', 'peer.hpp'],
      command: [
        nvcc, '-O3', '-std=c++17', '-arch=native', '-DCL_TARGET_OPENCL_VERSION=120',
        '-I' + meson.project_source_root(), '-I' + meson.project_source_root() / 'include',
        '@INPUT0@', '-Xlinker', '@INPUT1@', '-o', '@OUTPUT@',
      ],
    )
  endforeach
endif
