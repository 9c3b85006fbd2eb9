// CUB's segmented sorts, of keys and of stable pairs: peer-cub < clrs.tsv > cub.tsv
#include <algorithm>
#include <climits>
#include <cstdlib>

#include <cub/device/device_segmented_sort.cuh>

#include "test/bench/peers/cuda.cuh"
#include "test/bench/peers/peer.hpp"

int main()
{
    std::vector<float> host_keys;
    thrust::device_vector<float> keys;
    thrust::device_vector<float> sorted;
    thrust::device_vector<int> values;
    thrust::device_vector<int> moved;
    results_write_header(stdout);
    for (result row; results_read(stdin, &row);) {
        if (!sorts_floats(row.c) || row.c.family->arrays == 1) // which is for cub_radix.cu
            continue;
        const std::vector<std::size_t> host_offsets = offsets_of(row);
        const std::size_t total = host_offsets.back();
        if (total > INT_MAX || row.count > INT_MAX)
            continue;
        if (keys.size() < total) {
            extend_keys(host_keys, total + total / 64); // later cases have about as many
            keys = host_keys;
            sorted.resize(keys.size());
            values.resize(keys.size());
            moved.resize(keys.size());
        }
        thrust::device_vector<int> offsets = std::vector<int>(host_offsets.begin(), host_offsets.end());
        const int *const begins = raw(offsets);
        const int items = static_cast<int>(total);
        const int count = static_cast<int>(row.count);
        using Segmented = cub::DeviceSegmentedSort;
        const double ms = median_ms_with_scratch([&](void *scratch, std::size_t &bytes) {
            return row.c.family->value_size
                       ? Segmented::StableSortPairs(scratch, bytes, raw(keys), raw(sorted), raw(values), raw(moved),
                                                    items, count, begins, begins + 1)
                       : Segmented::SortKeys(scratch, bytes, raw(keys), raw(sorted), items, count, begins, begins + 1);
        });

        std::vector<float> expected(host_keys.begin() + host_offsets[row.count - 1], host_keys.begin() + total);
        std::vector<float> last(expected.size());
        std::sort(expected.begin(), expected.end());
        thrust::copy_n(sorted.begin() + host_offsets[row.count - 1], last.size(), last.begin());
        if (last != expected) {
            fprintf(stderr, "%s: the last array is not sorted\n", row.c.name);
            return EXIT_FAILURE;
        }
        report(row, "CUB segmented", ms);
    }
}
