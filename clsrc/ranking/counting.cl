/* On a CPU, ranks of long arrays of one length whose keys are integers of 8 or 16 bits. A histogram gives the rank of
 * each value, so the keys are read twice and the ranks are written in sequence. */

#include "clsrc/ranking/common.cl"

#define VALUES (1u << 8 * KEY_SIZE)

typedef UNSIGNED(KEY_SIZE) key_bits;

/* An array, or one of the parts that work-groups share it in. */
typedef struct {
    global const key_bits *keys;
    index_t first_key, key_stride, first_rank, rank_stride;
    uint length;
} part;

#define KEY_IN(of, i) (of)->keys[(index_t)((of)->first_key + (i) * (of)->key_stride)]

INLINE part find_part(const job_t *job, array of, uint number, uint part_length)
{
    const uint begin = min(number * part_length, of.length);
    const index_t key_stride = job->keys.element_stride, rank_stride = job->keys_out.element_stride;
    const part found = {ITEMS_OF(key_bits, &job->keys),
                        input_origin(job, &job->keys, of) + begin * key_stride,
                        key_stride,
                        output_origin(job, &job->keys_out, of) + begin * rank_stride,
                        rank_stride,
                        min(part_length, of.length - begin)};
    return found;
}

INLINE void count_values(local uint *counts, const part *of)
{
    for (uint value = 0; value < VALUES; value++)
        counts[value] = 0;
    for (uint start = 0; start < of->length && !IS_STOPPING(); start += KEYS_BETWEEN_POLLS) {
        SCALAR_LOOP
        for (uint i = start; i < min(start + KEYS_BETWEEN_POLLS, of->length); i++)
            counts[KEY_IN(of, i)]++;
    }
}

/* Gives each value twice the rank of its first key in part `own`, from the histograms of all the array's parts. With
 * only one part, `table` holds that. Returns the keys that count. */
INLINE uint tabulate_ranks(const job_t *job, local uint *table, global const uint *histograms, uint parts, uint own,
                           uint ties)
{
    const uint least = OPTION_OR(job, is_unsigned, IS_UNSIGNED) ? 0 : VALUES / 2;
    uint below = 0, runs_below = 0;
    for (uint i = 0; i < VALUES; i++) {
        const uint value = i ^ least;
        uint count = parts == 1 ? table[value] : 0, earlier = 0;
        ROLLED
        for (uint number = 0; number < parts && parts > 1; number++) {
            earlier = number == own ? count : earlier;
            count += histograms[(size_t)number * VALUES + value];
        }
        count = is_nodata(job, (KEY)value) ? 0 : count;
        table[value] =
            count ? twice_the_run(ties, below + earlier * (ties == TIES_ORDINAL), below + count, runs_below) : 0;
        below += count;
        runs_below += count > 0;
    }
    return below;
}

INLINE void look_up_ranks(global uchar *ranks, const part *of, local uint *table, bool is_ordinal, uint ranks_as)
{
    for (uint start = 0; start < of->length && !IS_STOPPING(); start += KEYS_BETWEEN_POLLS) {
        SCALAR_LOOP
        for (uint i = start; i < min(start + KEYS_BETWEEN_POLLS, of->length); i++) {
            local uint *const entry = table + KEY_IN(of, i);
            const uint twice = *entry;
            if (is_ordinal)
                *entry = twice ? twice + 2 : 0;
            store_rank(ranks, of->first_rank + i * of->rank_stride, ranks_as, twice);
        }
    }
}

KERNEL_OF_GROUP clrs_kernel(JOB_BUFFERS BUFFER(histograms_data) ranking_numbers given)
{
    LOCAL_ARRAY(uint, table, VALUES);
    job_t job = JOB_FROM(given.job);
    take_options(&job, &given.job, (uint)given.options);
    const uint parts = (uint)divide_up(job.length, given.part_length), ties = (uint)given.ties;
    const share own = share_of(job.count * parts);
    for (index_t i = own.from; i < own.to && !IS_STOPPING(); i++) {
        const array of = find_array(&job, i / parts);
        const uint number = (uint)(i % parts);
        const part mine = find_part(&job, of, number, (uint)given.part_length);
        global uint *const histograms = (global uint *)histograms_data + (size_t)(i - number) * VALUES;
        if (given.step != RANK_PARTS)
            count_values(table, &mine);
        if (given.step == TALLY_PARTS) {
            for (uint value = 0; value < VALUES; value++)
                histograms[(size_t)number * VALUES + value] = table[value];
            continue;
        }
        const uint counted = tabulate_ranks(&job, table, histograms, parts, number, ties);
        WITH_RANKS_AS(given.ranks_as, look_up_ranks(job.keys_out.data, &mine, table, ties == TIES_ORDINAL, known_as));
        if (number == 0)
            store_count(&job, of, counted);
    }
}
