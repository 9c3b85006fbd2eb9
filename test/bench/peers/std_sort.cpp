// std::sort on each array, out of place, with a thread for each core: peer-std-sort < clrs.tsv > std.tsv
#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <thread>

#include "test/bench/peers/peer.hpp"

namespace
{

double sort_ms(const std::vector<std::size_t> &offsets, const float *keys, float *sorted)
{
    constexpr std::size_t turn_keys = 1 << 14;
    const std::size_t count = offsets.size() - 1;
    const std::size_t turn = 1 + turn_keys * count / (offsets.back() + 1);
    std::atomic<std::size_t> next{0};
    const auto work = [&] {
        for (std::size_t first; (first = next.fetch_add(turn)) < count;)
            for (std::size_t a = first; a < std::min(first + turn, count); a++)
                std::sort(sorted + offsets[a],
                          std::copy(keys + offsets[a], keys + offsets[a + 1], sorted + offsets[a]));
    };

    const auto start = std::chrono::steady_clock::now();
    std::vector<std::thread> threads(std::max(1U, std::thread::hardware_concurrency()));
    for (std::thread &thread : threads)
        thread = std::thread(work);
    for (std::thread &thread : threads)
        thread.join();
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

} // namespace

int main()
{
    std::vector<float> keys;
    std::vector<float> sorted;
    results_write_header(stdout);
    for (result row; results_read(stdin, &row);) {
        if (!sorts_floats(row.c) || row.c.family->value_size)
            continue;
        const std::vector<std::size_t> offsets = offsets_of(row);
        extend_keys(keys, offsets.back());
        sorted.resize(keys.size());
        std::array<double, 3> samples{};
        for (double &ms : samples)
            ms = sort_ms(offsets, keys.data(), sorted.data());
        std::sort(samples.begin(), samples.end());
        report(row, "std::sort", samples[1]);
    }
}
