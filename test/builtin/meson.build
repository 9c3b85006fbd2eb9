if not has_builtin_device
  subdir_done()
endif

builtin_jobs = executable(
  'test_drawn_jobs',
  files('../host/guarded.c', '../host/subject.c', 'test_drawn_jobs.c'),
  dependencies: trial_support_dep,
)
foreach set : host_machine.cpu_family() == 'aarch64' ? ['neon'] : ['sse4.2', 'avx2', 'avx512']
  test('builtin-' + set, builtin_jobs, args: set, suite: 'builtin', timeout: 600)
endforeach

if host_machine.system() != 'linux' or not cc.has_link_argument('-Wl,--wrap=malloc')
  subdir_done()
endif
builtin_support = static_library('builtin-support', 'child.c', 'rows.c', dependencies: clrs_internal_dep)
builtin_robust = executable('test_robust', 'test_robust.c', link_with: builtin_support, dependencies: trial_support_dep)
test('builtin-robust', builtin_robust, suite: 'builtin', timeout: 600)
foreach name, wrapped : {
  'interrupts': ['clrs_steady_time'],
  'memory': ['clrs_map_pages', 'clrs_unmap_pages'],
  'open': ['clrs_cpu_runs', 'clrs_search_opencl'],
  'threads': ['pthread_create'],
}
  program = executable(
    'test_' + name,
    'test_' + name + '.c',
    link_with: builtin_support,
    dependencies: clrs_internal_dep,
    link_args: '-Wl,--wrap=' + ',--wrap='.join(wrapped),
  )
  test('builtin-' + name, program, suite: 'builtin', timeout: 600)
endforeach
