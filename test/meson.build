cmocka = dependency('cmocka', required: get_option('tests'))
if cmocka.found()
  subdir('network')
endif
if opencl.found()
  subdir('support')
  subdir('bench')
  subdir('fuzz')
  if cmocka.found() and cc.has_link_argument('-Wl,--wrap=clCreateBuffer')
    subdir('lib')
  endif
  subdir('trust')
endif
subdir('gen')
