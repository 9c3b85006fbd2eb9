cmocka = dependency('cmocka', required: get_option('tests'))
