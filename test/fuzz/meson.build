# The mock's definitions come first, so the linker takes no lib/program/programs.c.
fuzz_targets = {
  'entry': files('fuzz_entry.c'),
  'filter': files('fuzz_filter.c', 'mock.c', 'oracle.c', 'reader.c'),
  'job': files('fuzz_job.c', 'mock.c', 'oracle.c', 'reader.c'),
}
foreach name, sources : fuzz_targets
  test('replay-' + name, executable('replay-' + name, 'replay.c', sources, dependencies: clrs_internal_dep), suite: 'trust')
  if cc.get_id() == 'clang'
    executable('fuzz-' + name, sources, dependencies: clrs_internal_dep, link_args: '-fsanitize=fuzzer', build_by_default: false)
  endif
endforeach
