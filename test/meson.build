cmocka = dependency('cmocka', required: get_option('tests'))
if opencl.found()
  subdir('support')
endif
