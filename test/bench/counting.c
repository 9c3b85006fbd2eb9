#include "test/bench/counting.h"

#include <string.h>

/* How to turn a key into an unsigned number with the job's order. */
typedef struct order {
    clrs_type type;
    size_t size;
    uint64_t sign, flip_positive, flip_negative;
} order;

static order order_of(const clrs_job *job)
{
    const size_t size = key_size(job->type);
    const uint64_t sign = key_min(job->type) ? UINT64_C(1) << (8 * size - 1) : 0;
    const uint64_t direction = job->descending ? UINT64_MAX : 0;
    return (order){job->type, size, sign, sign ^ direction,
                   (key_is_float(job->type) ? 2 * sign - 1 : sign) ^ direction};
}

static uint64_t number_at(const order *by, const unsigned char *keys, size_t i)
{
    const uint64_t key = key_load(by->type, keys + i * by->size);
    return key ^ (key & by->sign ? by->flip_negative : by->flip_positive);
}

static const unsigned char *contents(const host_job *h, role which)
{
    return h->buffers[h->buffer_of[which]].after;
}

/* The rank that a stable sort would give this number at this position. */
static size_t rank_of(const host_job *h, const order *by, uint64_t number, size_t position)
{
    const unsigned char *const keys = contents(h, KEYS);
    size_t rank = 0;
    for (size_t i = 0; i < h->job.length; i++) {
        const uint64_t other = number_at(by, keys, i);
        rank += other < number || (other == number && i < position);
    }
    return rank;
}

static bool is_lower_median(const host_job *h, const order *by)
{
    const uint64_t median = number_at(by, contents(h, KEYS_OUT), 0);
    const size_t rank = (h->job.length - 1) / 2;
    return rank_of(h, by, median, 0) <= rank && rank < rank_of(h, by, median, h->job.length);
}

/* If k keys of the array ascend and the last has rank k - 1, they are the first k. */
static bool is_top(const host_job *h, const order *by, size_t k)
{
    const clrs_type index_type = h->job.index_type ? h->job.index_type : CLRS_U32;
    const size_t index_size = key_size(index_type);
    uint64_t last = 0, last_index = 0;
    for (size_t i = 0; i < k; i++) {
        const uint64_t index = key_load(index_type, contents(h, INDICES_OUT) + i * index_size);
        if (index >= h->job.length)
            return false;
        const uint64_t number = number_at(by, contents(h, KEYS), index);
        if ((host_job_has(h, KEYS_OUT) && number_at(by, contents(h, KEYS_OUT), i) != number) ||
            (i > 0 && (number < last || (number == last && index <= last_index))))
            return false;
        last = number;
        last_index = index;
    }
    return rank_of(h, by, last, last_index) == k - 1;
}

static uint64_t scrambled(uint64_t number)
{
    rng r = {number};
    return rng_next(&r);
}

/* Keys that ascend, and whose scrambled bits have the input's sum, are the input's but for a chance in 2^64. */
static bool is_sorted(const host_job *h, const order *by)
{
    const unsigned char *const keys = contents(h, KEYS), *const sorted = contents(h, KEYS_OUT);
    uint64_t last = 0, difference = 0;
    for (size_t i = 0; i < h->job.length; i++) {
        const uint64_t number = number_at(by, sorted, i);
        if (number < last)
            return false;
        difference += scrambled(number) - scrambled(number_at(by, keys, i));
        last = number;
    }
    return difference == 0;
}

bool counting_can_check(const host_job *h)
{
    const bool sorts = h->operation == CLRS_SORT || h->operation == CLRS_ARGSORT;
    const bool is_known = sorts ? !host_job_has(h, VALUES)
                          : h->operation == CLRS_SELECT
                              ? h->job.rank == 0 && host_job_has(h, INDICES_OUT)
                              : h->operation == CLRS_MEDIAN && h->job.median == CLRS_MEDIAN_LOWER;
    return is_known && !host_job_has(h, MASK) && !h->job.nodata && h->job.count == 1 &&
           h->job.keys.layout == CLRS_PACKED && !host_job_has(h, OFFSETS);
}

bool counting_check(const host_job *h, FILE *report)
{
    const order by = order_of(&h->job);
    const bool ok = h->operation == CLRS_MEDIAN    ? is_lower_median(h, &by)
                    : host_job_has(h, INDICES_OUT) ? is_top(h, &by, h->job.k ? h->job.k : h->job.length)
                                                   : is_sorted(h, &by);
    if (!ok)
        fprintf(report, "the output does not have the ranks that were asked for\n");
    return ok;
}
