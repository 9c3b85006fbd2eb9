// What the peers share. Each reads clrs-bench's TSV, times the cases in it that it can do, and writes rows of its own.
#ifndef CLRS_TEST_BENCH_PEERS_PEER_HPP
#define CLRS_TEST_BENCH_PEERS_PEER_HPP

#include <cstddef>
#include <random>
#include <vector>

extern "C" {
#include "test/bench/results.h"
}

// Whether a case is a sort of packed random floats.
inline bool sorts_floats(const bench_case &c)
{
    return c.type == CLRS_F32 && !c.pattern && c.family->operation == CLRS_SORT && c.family->layout == LAYOUT_PACKED &&
           !c.family->with_wide_indices;
}

// The very arrays that clrs had.
inline std::vector<std::size_t> offsets_of(const result &row)
{
    std::vector<std::size_t> offsets(row.count + 1);
    for (std::size_t a = 0; a < row.count; a++)
        offsets[a + 1] = offsets[a] + case_length(&row.c, a);
    return offsets;
}

// Lengthens `keys` to at least `count` random ones.
inline void extend_keys(std::vector<float> &keys, std::size_t count)
{
    std::minstd_rand random(static_cast<unsigned>(keys.size()) + 1);
    std::uniform_real_distribution<float> any(-1, 1);
    keys.reserve(count);
    while (keys.size() < count)
        keys.push_back(any(random));
}

inline void report(result row, const char *implementation, double ms)
{
    row.implementation = implementation;
    row.ms = ms;
    results_write(stdout, &row);
}

#endif
