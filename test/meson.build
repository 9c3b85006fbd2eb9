cmocka = dependency('cmocka', required: get_option('tests'))
if cmocka.found()
  subdir('graph')
  subdir('network')
endif
if opencl.found()
  subdir('support')
endif
if host_machine.system() == 'windows' # the other tests and the benchmark use POSIX calls
  subdir_done()
endif
if opencl.found()
  subdir('bench')
  subdir('builtin')
  subdir('cuda')
  subdir('fuzz')
  subdir('python')
  subdir('vendors')
  subdir('trust')
  if is_variable('harness_dep') # it needs cmocka and the linker's --wrap
    subdir('lib')
    subdir('host')
  endif
endif
subdir('gen')
