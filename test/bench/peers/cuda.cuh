// What the peers that run on CUDA share.
#ifndef CLRS_TEST_BENCH_PEERS_CUDA_CUH
#define CLRS_TEST_BENCH_PEERS_CUDA_CUH

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>

#include <thrust/device_vector.h>

inline void must(cudaError_t status)
{
    if (status != cudaSuccess) {
        fprintf(stderr, "CUDA: %s\n", cudaGetErrorString(status));
        std::exit(EXIT_FAILURE);
    }
}

template <class T> T *raw(thrust::device_vector<T> &vector)
{
    return thrust::raw_pointer_cast(vector.data());
}

// The median time of `launch()`, which returns a status, after a warm-up.
template <class Launch> double median_ms(Launch launch)
{
    cudaEvent_t start;
    cudaEvent_t end;
    must(cudaEventCreate(&start));
    must(cudaEventCreate(&end));
    must(launch());
    std::array<float, 3> samples{};
    for (float &ms : samples) {
        must(cudaEventRecord(start));
        must(launch());
        must(cudaEventRecord(end));
        must(cudaEventSynchronize(end));
        must(cudaEventElapsedTime(&ms, start, end));
    }
    must(cudaEventDestroy(start));
    must(cudaEventDestroy(end));
    std::sort(samples.begin(), samples.end());
    return samples[1];
}

// `sort(scratch, bytes)` is one of CUB's calls. Its scratch is allocated beforehand, and does not count.
template <class Sort> double median_ms_with_scratch(Sort sort)
{
    std::size_t bytes = 0;
    must(sort(nullptr, bytes));
    thrust::device_vector<char> scratch(bytes + 1);
    return median_ms([&] { return sort(raw(scratch), bytes); });
}

#endif
