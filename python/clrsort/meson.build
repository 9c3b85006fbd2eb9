# The Python package. Every build puts it together in the build folder, where PYTHONPATH=build/python finds it. Only
# -Dpython=true, which pip sets, installs it.
package_sources = files(
  '__init__.py',
  '_absent.py',
  '_arguments.py',
  '_axes.py',
  '_chunks.py',
  '_clipping.py',
  '_cuda.py',
  '_cupy.py',
  '_dask.py',
  '_device.py',
  '_filters.py',
  '_generator.py',
  '_groups.py',
  '_jax.py',
  '_lazy.py',
  '_long_rows.py',
  '_meanings.py',
  '_memory.py',
  '_methods.py',
  '_moving.py',
  '_native.pyi',
  '_opencl.py',
  '_pending.py',
  '_quantiles.py',
  '_reduction.py',
  '_rows.py',
  '_samples.py',
  '_segments.py',
  '_sorting.py',
  '_statistics.py',
  '_streams.py',
  '_strided.py',
  '_tensors.py',
  '_torch_dispatch.py',
  '_torch_jobs.py',
  '_torch_quantiles.py',
  '_types.py',
  '_weights.py',
  'ndimage.py',
  'py.typed',
  'stats.py',
  'torch.py',
)
native_sources = files(
  '../native/array.c',
  '../native/call.c',
  '../native/dlpack.c',
  '../native/fields.c',
  '../native/filter.c',
  '../native/generate.c',
  '../native/handle.c',
  '../native/module.c',
  '../native/rows.c',
  '../native/segments.c',
  '../native/target.c',
  '../native/tensor.c',
)

python_package = []
if meson.is_cross_build() and not get_option('python')
  subdir_done()
endif
interpreter = import('python').find_installation(get_option('python') ? '' : 'python3', pure: false)
python_headers = interpreter.dependency(required: get_option('python'), include_type: 'system')
if not cc.has_header('Python.h', dependencies: python_headers, required: get_option('python'))
  message('The Python package is left out, since Python\'s headers are missing.')
  subdir_done()
endif

package_install = {}
if get_option('python')
  interpreter.install_sources(package_sources, subdir: 'clrsort')
  package_install = {
    'install': true,
    'install_dir': interpreter.get_install_dir() / 'clrsort',
    'install_tag': 'python-runtime',
  }
endif

# It keeps to Python's stable ABI, so one file serves every version from 3.10 on.
python_package += shared_module(
  '_native',
  native_sources,
  objects: libclrs_gen.extract_all_objects(recursive: false),
  link_with: gen_emit,
  dependencies: [clrs_internal_dep, python_headers],
  link_args: cc.get_supported_link_arguments('-Wl,-Bsymbolic'), # so that no libclrs in the process stands in for ours
  gnu_symbol_visibility: 'hidden',
  name_prefix: '',
  name_suffix: host_machine.system() == 'windows' ? 'pyd' : 'abi3.so',
  kwargs: package_install,
)
foreach source : package_sources
  python_package += import('fs').copyfile(source)
endforeach
alias_target('clrsort', python_package)
