subdir('base')

# Job -> plan -> source. These call no driver, and also run during the build, to list the built-in device's kernels.
planner_sources = files(
  'base/error.c',
  'job/buffers.c',
  'job/fields.c',
  'job/filter.c',
  'job/region.c',
  'job/robust.c',
  'job/role.c',
  'job/task.c',
  'plan/catalog.c',
  'plan/columns.c',
  'plan/families.c',
  'plan/filter/cpu/choose.c',
  'plan/filter/cpu/extreme.c',
  'plan/filter/cpu/patch.c',
  'plan/filter/cpu/ranked.c',
  'plan/filter/filter.c',
  'plan/filter/gpu/buckets.c',
  'plan/filter/gpu/extreme.c',
  'plan/filter/gpu/tile.c',
  'plan/filter/grid.c',
  'plan/filter/ranked.c',
  'plan/filter/ranked_patch.c',
  'plan/filter/tile.c',
  'plan/filter/tile_kernels.c',
  'plan/job.c',
  'plan/plan.c',
  'plan/profile.c',
  'plan/quantile/groups.c',
  'plan/quantile/sorted.c',
  'plan/quantiles.c',
  'plan/ranking/ranking.c',
  'plan/robust/cpu/robust.c',
  'plan/robust/gpu/kernels.c',
  'plan/robust/gpu/long.c',
  'plan/robust/gpu/passes.c',
  'plan/robust/gpu/robust.c',
  'plan/robust/robust.c',
  'plan/select/cpu/select.c',
  'plan/select/gpu/kernels.c',
  'plan/select/gpu/long.c',
  'plan/select/gpu/select.c',
  'plan/sort/access.c',
  'plan/sort/cpu/counting.c',
  'plan/sort/cpu/general.c',
  'plan/sort/cpu/long.c',
  'plan/sort/cpu/short.c',
  'plan/sort/cpu/workspace.c',
  'plan/sort/gpu/kernels.c',
  'plan/sort/gpu/ping_pong.c',
  'plan/sort/gpu/radix.c',
  'plan/sort/gpu/sort.c',
  'plan/sort/kernels.c',
  'plan/sort/short.c',
  'plan/subtask.c',
  'plan/variant.c',
  'program/source.c',
)
subdir('device/host')

lib_sources = files(
  'api/cuda.c',
  'api/handle.c',
  'api/jobs.c',
  'api/open.c',
  'api/opencl.c',
  'base/status.c',
  'check/question.c',
  'check/verify.c',
  'device/cuda/calls.c',
  'device/cuda/cuda.c',
  'device/cuda/kernels.c',
  'device/cuda/launch.c',
  'device/cuda/memory.c',
  'device/cuda/modules.c',
  'device/cuda/nvrtc.c',
  'device/cuda/tables.c',
  'device/opencl/calls.c',
  'device/opencl/kernels.c',
  'device/opencl/launch.c',
  'device/opencl/memory.c',
  'device/opencl/names.c',
  'device/opencl/opencl.c',
  'device/opencl/scratch.c',
  'device/opencl/search.c',
  'device/opencl/series.c',
  'device/opencl/tables.c',
  'host/batch.c',
  'host/batch_chunks.c',
  'host/chunks.c',
  'host/filter.c',
  'host/in_place.c',
  'host/labels.c',
  'host/layout.c',
  'host/segments.c',
  'program/cache.c',
  'program/entry.c',
  'program/folder.c',
  'program/programs.c',
  'run/submit.c',
  'run/work.c',
)

# Drivers are loaded at run time, so of OpenCL the library needs only the headers.
lib_dependencies = [
  opencl.partial_dependency(compile_args: true, includes: true),
  threads,
  cc.find_library('dl', required: false),
]

# The same objects serve tests, which need internal symbols.
clrs_internal = static_library(
  'clrs-internal',
  lib_sources,
  planner_sources,
  host_device_sources,
  os_sources,
  kernels,
  dependencies: lib_dependencies,
  include_directories: internal_include,
  link_whole: gen_core,
  link_with: compiled_kernels,
  gnu_symbol_visibility: 'hidden',
  pic: true,
)
clrs_internal_dep = declare_dependency(
  link_with: clrs_internal,
  dependencies: lib_dependencies,
  include_directories: internal_include,
)

libclrs = library(
  'clrs',
  objects: [
    clrs_internal.extract_all_objects(recursive: false),
    gen_core.extract_all_objects(recursive: false),
  ],
  dependencies: lib_dependencies,
  link_with: compiled_kernels,
  link_args: cc.get_supported_link_arguments('-Wl,-z,nodelete'), # The pool's threads outlive a dlclose.
  soversion: soversion,
  install: true,
)
clrs_core_dep = declare_dependency(link_with: libclrs, include_directories: public_include)
clrs_dep = declare_dependency(dependencies: [clrs_core_dep, opencl])
meson.override_dependency('clrs-core', clrs_core_dep)
meson.override_dependency('clrs', clrs_dep)

install_headers('../include/clrs.h', '../include/clrs_core.h', '../include/clrs_cuda.h')
# Where there is only a static library, a program needs these whether or not it asks pkg-config for --static.
static_needs = [installs_kernels ? ['-lclrs-kernels'] : [], '-pthread', '-ldl']
# Naming the library as text keeps its private need of OpenCL's headers out of clrs-core.
pkgconfig.generate(
  name: 'clrs-core',
  description: 'Sorts, top-k, medians and quantiles of many arrays, with no need of OpenCL',
  libraries: ['-L${libdir}', '-lclrs', get_option('default_library') == 'static' ? static_needs : []],
  libraries_private: static_needs,
)
pkgconfig.generate(
  name: 'clrs',
  description: 'Sorts, top-k, medians and quantiles of many arrays, also on OpenCL queues',
  requires: ['clrs-core', opencl],
  variables: {'cldir': '${datadir}/clrs'},
)
