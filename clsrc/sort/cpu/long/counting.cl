/* A counting sort, for long arrays of one length whose keys have 8 or 16 bits. Bare keys are written out again from
 * their counts. An argsort reads them a second time, and deals each position to its key's next rank. */

#include "clsrc/common/stop.cl"
#include "clsrc/sort/cpu/long/counting.h"
#include "clsrc/sort/cpu/long/store.cl"

#define BUCKETS BUCKETS_FOR(KEY_SIZE)

/* So many keys are given their buckets by vectors, and then counted one by one. */
#define BATCH 512

/* Neighbouring bytes go to different copies of their counter, so that among ties no addition waits for the last. */
#define COPIES (KEY_SIZE == 1 ? 4 : 1)

#define BUCKET_FLIP (IS_UNSIGNED ? 0 : BUCKETS / 2)

INLINE VECTOR(uint) buckets_of(const row *of, keys key)
{
    return AS(uint, code_of(&of->order, key)) >> SHIFT ^ BUCKET_FLIP;
}

/* Lists the buckets of the keys from `begin` on, at most BATCH and none from `end` on. Returns how many. */
INLINE uint list_buckets(uint *buckets, const row *of, uint begin, uint end)
{
    const uint count = min(end - begin, (uint)BATCH), plain = end_of_plain_vectors(of, 0, count);
    for (uint i = 0; i < plain; i += LANES)
        UNALIGNED(private, VECTOR(uint), buckets + i) = buckets_of(of, read_plain_keys(of, begin + i));
    for (uint i = plain; i < count; i += LANES)
        UNALIGNED(private, VECTOR(uint), buckets + i) = buckets_of(of, read_keys(of, begin + i, end));
    return count;
}

/* Returns false if it was interrupted. */
INLINE bool count_keys(global uint *histogram, const row *of, uint begin, uint end)
{
#if COPIES > 1
    uint counts[COPIES * BUCKETS];
#else
    global uint *const counts = histogram;
#endif
    for (uint i = 0; i < COPIES * BUCKETS; i++)
        counts[i] = 0;
    uint buckets[BATCH], unpolled = 0;
    for (uint start = begin; start < end; start += BATCH) {
        if (stops_before(&unpolled, BATCH))
            return false;
        const uint count = list_buckets(buckets, of, start, end);
        size_t i = 0;
        SCALAR_LOOP
        for (; i + 4 <= count; i += 4) {
            UNROLLED
            for (uint j = 0; j < 4; j++)
                counts[(size_t)buckets[i + j] + j % COPIES * BUCKETS]++;
        }
        SCALAR_LOOP
        for (; i < count; i++)
            counts[buckets[i]]++;
    }
#if COPIES > 1
    for (uint i = 0; i < BUCKETS; i++)
        histogram[i] = counts[i] + counts[BUCKETS + i] + counts[2 * BUCKETS + i] + counts[3 * BUCKETS + i];
#endif
    return true;
}

INLINE void add_histograms(global uint *sum, global const uint *histograms, uint count)
{
    for (uint i = 0; i < BUCKETS; i++)
        sum[i] = 0;
    for (uint part = 0; part < count; part++)
        for (uint i = 0; i < BUCKETS; i++)
            sum[i] += histograms[(size_t)part * BUCKETS + i];
}

#if STABLE
/* The ranks are bounded only so that keys which change meanwhile can harm no other memory. */
#define DEAL_AS(type)                                                                                                  \
    SCALAR_LOOP                                                                                                        \
    for (uint i = 0; i < count; i++)                                                                                   \
    ITEM_IN(type, &indices, min(next[buckets[i]]++, indices.length - 1)) = start + i

/* Writes the indices of the keys [begin, end), which follow so many `earlier` parts. It uses up the array's histogram.
 */
INLINE void write_part(const job_t *job, array of, global uint *histogram, global const uint *histograms, uint earlier,
                       uint begin, uint end)
{
    global uint *const next = histogram;
    for (uint i = 0, rank = 0; i < BUCKETS; i++) {
        const uint count = histogram[i];
        next[i] = rank;
        rank += count;
    }
    for (uint part = 0; part < earlier; part++)
        for (uint i = 0; i < BUCKETS; i++)
            next[i] += histograms[(size_t)part * BUCKETS + i];

    const row source = keys_row(job, of), indices = output_rows(job, of).indices;
    uint buckets[BATCH], unpolled = 0;
    for (uint start = begin; start < end && !stops_before(&unpolled, BATCH); start += BATCH) {
        const uint count = list_buckets(buckets, &source, start, end);
        if (OUT_INDEX_SIZE_IN(job) == OUT_INDEX_SIZE) {
            DEAL_AS(OUT_INDEX);
        } else {
            DEAL_AS(uint);
        }
    }
}
#else
/* Writes the keys of ranks [begin, end). Their counts may be all that is left of them, so this never stops early. */
INLINE void write_part(const job_t *job, array of, global uint *histogram, global const uint *histograms, uint earlier,
                       uint begin, uint end)
{
    const row target = output_rows(job, of).keys;
    const key_order order = order_of(job);
    for (uint first = 0, rank = 0; first < BUCKETS && rank < end; first += LANES) {
        const LANES_OR_BYTES(KEY)
            key = {key_of(&order, AS(CODE, ((LANE_NUMBERS(uint) + first) ^ BUCKET_FLIP) << SHIFT))};
        ROLLED
        for (uint lane = 0; lane < LANES; lane++) {
            const uint from = max(rank, begin);
            rank += histogram[first + lane];
            const uint to = min(rank, end);
            /* Where it can, a whole vector is written, and the next keys overwrite what was too much. */
            for (uint at = from; at < to; at += LANES)
                write_keys(&target, at, target.stride == 1 ? end : to, (keys)key.lane[lane]);
        }
    }
}
#endif

KERNEL_OF_GROUP clrs_kernel(JOB_BUFFERS CPU_COUNTING_BUFFERS cpu_counting_numbers given)
{
    job_t job = JOB_FROM(given.job);
    take_options(&job, &given.job, (uint)given.options);
    const uint parts = (uint)given.parts, each = (uint)divide_up(job.length, parts);
    global uint *const own = (global uint *)counters + get_group_id(0) * BUCKETS;
    const share ours = share_of(job.count * parts);
    uint unpolled = 0;
    for (index_t task = ours.from; task < ours.to; task++) {
        const array of = find_array(&job, task / parts);
        const row source = keys_row(&job, of);
        const uint part = (uint)(task % parts), begin = min(part * each, job.length),
                   end = min(begin + each, job.length);
        global uint *const of_parts = (global uint *)histograms + (parts > 1 ? (size_t)of.number * parts * BUCKETS : 0);
        if (parts > 1 && !given.only_counts)
            add_histograms(own, of_parts, parts);
        else if (stops_before(&unpolled, each) ||
                 !count_keys(parts > 1 ? of_parts + (size_t)part * BUCKETS : own, &source, begin, end))
            return;
        if (!given.only_counts)
            write_part(&job, of, own, of_parts, part, begin, end);
    }
}
