// CUB's radix sort of one long row, alone or with 64-bit indices: peer-cub-radix < clrs.tsv > radix.tsv
#include <cstdint>
#include <cstdlib>

#include <cub/device/device_radix_sort.cuh>
#include <thrust/sequence.h>
#include <thrust/sort.h>
#include <thrust/tabulate.h>

#include "test/bench/peers/cuda.cuh"
#include "test/bench/peers/peer.hpp"

namespace
{

// Random bits. Floats lack one bit of the exponent, so that none is a NaN.
template <class Key> struct random_key {
    __device__ Key operator()(std::uint64_t bits) const
    {
        for (int round = 0; round < 3; round++)
            bits = (bits ^ bits >> 29) * 0x9E3779B97F4A7C15U;
        bits ^= bits >> 32;
        if (std::is_floating_point_v<Key>)
            bits &= ~(std::uint64_t{1} << (8 * sizeof(Key) - 2));
        Key key;
        memcpy(&key, &bits, sizeof key);
        return key;
    }
};

// The indices are there beforehand, which favours CUB.
template <class Key> double sort_ms(const bench_case &c)
{
    const int length = static_cast<int>(c.n);
    thrust::device_vector<Key> keys(c.n);
    thrust::device_vector<Key> sorted(c.n);
    thrust::device_vector<std::int64_t> positions(c.family->with_wide_indices ? c.n : 0);
    thrust::device_vector<std::int64_t> indices(positions.size());
    thrust::tabulate(keys.begin(), keys.end(), random_key<Key>{});
    thrust::sequence(positions.begin(), positions.end());
    const double ms = median_ms_with_scratch([&](void *scratch, std::size_t &bytes) {
        return c.family->with_wide_indices
                   ? cub::DeviceRadixSort::SortPairs(scratch, bytes, raw(keys), raw(sorted), raw(positions),
                                                     raw(indices), length)
                   : cub::DeviceRadixSort::SortKeys(scratch, bytes, raw(keys), raw(sorted), length);
    });
    if (!thrust::is_sorted(sorted.begin(), sorted.end())) {
        fprintf(stderr, "%s: the row is not sorted\n", c.name);
        std::exit(EXIT_FAILURE);
    }
    return ms;
}

} // namespace

int main()
{
    results_write_header(stdout);
    for (result row; results_read(stdin, &row);) {
        const bench_case &c = row.c;
        if (c.family->operation != CLRS_SORT || c.family->arrays != 1 || c.pattern)
            continue;
        const double ms = c.type == CLRS_F32   ? sort_ms<float>(c)
                          : c.type == CLRS_F64 ? sort_ms<double>(c)
                          : c.type == CLRS_U16 ? sort_ms<std::uint16_t>(c)
                          : c.type == CLRS_U8  ? sort_ms<std::uint8_t>(c)
                                               : 0;
        if (ms > 0)
            report(row, "CUB radix", ms);
    }
}
