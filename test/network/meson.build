foreach name : ['diagram', 'networks', 'prover', 'sizes']
  test(
    name,
    executable(
      'test-' + name,
      files('prover.c', 'test_' + name + '.c'),
      dependencies: [cmocka, gen_core_dep],
      override_options: ['optimization=3'],
    ),
    suite: 'network',
    timeout: 300,
  )
endforeach
