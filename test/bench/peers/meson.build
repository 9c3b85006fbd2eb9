# Neither is built by default: `meson compile -C build peer-std-sort peer-cub`.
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
  custom_target(
    'peer-cub',
    input: ['cub.cu', bench_cases],
    output: 'peer-cub',
    depend_files: 'peer.hpp',
    command: [
      nvcc, '-O3', '-std=c++17', '-arch=native', '-DCL_TARGET_OPENCL_VERSION=120',
      '-I' + meson.project_source_root(), '-I' + meson.project_source_root() / 'include',
      '@INPUT0@', '-Xlinker', '@INPUT1@', '-o', '@OUTPUT@',
    ],
  )
endif
