cmocka = dependency('cmocka', required: get_option('tests'))
if cmocka.found()
  subdir('network')
endif
if opencl.found()
  subdir('support')
  if is_variable('clrs_internal_dep')
    subdir('bench')
    subdir('fuzz')
    subdir('trust')
  endif
endif
subdir('gen')
