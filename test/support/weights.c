#include "test/support/weights.h"

#include <math.h>

/* Every device adds up so many weights in the same order. Longer arrays get weights whose sums are exact. */
enum { LONGEST_ROUNDED = 256 };

static double draw_weight(rng *r, clrs_type type, bool may_round, int power)
{
    if (!may_round)
        return ldexp((double)rng_between(r, 1, 4), key_is_float(type) ? power : 0);
    const double choices[] = {0.1, 0.1, 1 / 3.0, ldexp((double)rng_between(r, 1 << 20, 1 << 30), -25)};
    if (key_is_float(type))
        return ldexp(choices[rng_below(r, COUNT_OF(choices))], key_size(type) > 2 ? power : 0);
    return floor(key_value(type, key_max(type)) / (double)rng_between(r, 2, 100));
}

void draw_weights(rng *r, host_job *h)
{
    static const double bad[] = {-1, NAN, INFINITY, -0.0};
    const clrs_type type = h->job.weight_type;
    const host_buffer *buffer = &h->buffers[h->buffer_of[WEIGHTS]];
    const bool by_offsets = host_job_has(h, OFFSETS), may_be_bad = host_job_has(h, SKIPPED);
    const bool may_round = !by_offsets && h->job.length <= LONGEST_ROUNDED && rng_one_in(r, 2);
    const int least_power = type == CLRS_F64 ? -1068 : type == CLRS_F16 ? -24 : -130;
    const int powers[] = {0, 0, least_power, -least_power / 2};
    const int power = powers[rng_below(r, COUNT_OF(powers))];
    const size_t zeros_in_64 = may_be_bad && rng_one_in(r, 2) ? rng_between(r, 1, 64) : 0, length = h->job.length;
    const size_t count = by_offsets ? buffer->bytes / key_size(type) : h->job.count * length;
    for (size_t i = 0; i < count; i++) {
        double weight = rng_below(r, 64) < zeros_in_64 ? 0 : draw_weight(r, type, may_round, power);
        if (may_be_bad && rng_one_in(r, count / 3 + 9))
            weight = key_is_float(type) ? bad[rng_below(r, COUNT_OF(bad))] : fmax(key_value(type, key_min(type)), -1);
        const size_t at = by_offsets ? i * key_size(type) : host_job_locate(h, WEIGHTS, i / length, i % length);
        key_store(type, buffer->before + at, key_from(type, weight));
    }
}

bool weights_to_shares(double *weights, size_t count)
{
    for (size_t i = 1; i < count; i++)
        weights[i] += weights[i - 1];
    const double whole = count ? weights[count - 1] : 1;
    if (!isfinite(whole) || whole == 0)
        return false;
    for (size_t i = 0; i < count; i++)
        weights[i] /= whole;
    return true;
}

size_t weighted_rank(const double *shares, double q)
{
    size_t rank = 0;
    while (shares[rank] == 0 || shares[rank] < q)
        rank++;
    return rank;
}
