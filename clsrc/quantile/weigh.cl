/* The ranks of weighted quantiles, once a stable sort has left each key's position in its slot.
 *
 * The slots become running sums of the weights, within each piece. Where an array has several pieces, their last slots
 * are summed in the same way, and so on up, until the array's last slot has its whole weight. A search then descends
 * through those levels. A CPU's array is one piece, so its sums are those of NumPy to the last bit. */
#include "clsrc/common/fetch.cl"
#include "clsrc/quantile/doubles.cl"
#include "clsrc/quantile/pieces.cl"

/* Marks a sum that no later term of its piece adds to. The level above overwrites the piece's total, and rounds
 * otherwise, so this is what keeps a search from running on to keys that weigh nothing. */
#define COMPLETE ((ulong)1 << 63)

/* As a double. It is infinite if it spoils the array: a negative one always does, and NaN if its key counts. */
INLINE ulong weight_from(ulong bits, const sorted_numbers *given, bool counts)
{
    const uint fraction_bits = (uint)given->weight_fraction_bits;
    const ulong sign = fraction_bits == WEIGHTS_UNSIGNED ? 0 : (ulong)1 << (8 * given->weight_size - 1);
    if (fraction_bits <= WEIGHTS_UNSIGNED)
        return bits & sign ? DOUBLE_INFINITY : counts ? make_double(bits, SCALE_OF_ONE, true) : 0;

    const ulong magnitude = bits & (sign - 1), infinity = (sign - 1) >> fraction_bits << fraction_bits;
    if ((bits > sign && magnitude <= infinity) || (counts && magnitude >= infinity))
        return DOUBLE_INFINITY;
    if (fraction_bits == DOUBLE_FRACTION_BITS || !counts)
        return counts ? magnitude : 0;
    const int least_power = 1 - (int)fraction_bits - (int)(infinity >> fraction_bits >> 1);
    const int scale = scale_of_float(magnitude, fraction_bits) + least_power + SCALE_OF_ONE;
    return make_double(digits_of_float(magnitude, fraction_bits), scale, true);
}

/* The terms of one running sum, each of which stands for 2^bits keys from `start` on, and lies in their last slot. */
typedef struct {
    global ulong *slots;
    uint length, start, bits, count;
} terms;

INLINE terms terms_from(global ulong *slots, uint length, uint start, uint bits, uint piece_bits)
{
    const terms found = {slots, length, start, bits, min(((length - start - 1) >> bits) + 1, 1U << piece_bits)};
    return found;
}

INLINE global ulong *term(const terms *of, uint i)
{
    return of->slots + min(of->start + ((i + 1) << of->bits), of->length) - 1;
}

/* Terms are loaded so many at a time, so that the loads overlap, and a GPU uses a cache line before it loses it. */
#define AT_ONCE 8
#define FOR_THOSE(i)                                                                                                   \
    UNROLLED                                                                                                           \
    for (uint i = 0; i < AT_ONCE; i++)

/* Of an array's keys in one piece. */
typedef struct {
    uint left_out;
    bool has_nan;
} tally;

/* Turns the positions of the ranks from `first` on into weights. Those past the piece's end repeat its last. */
INLINE void fetch_weights(const job_t *job, const sorted_numbers *given, const piece *now, uint first, ulong *items,
                          tally *keys_seen)
{
    global const KEY *const sorted = ITEMS_OF(KEY, &job->keys) + first_slot(job, now->of);
    const index_t base = input_origin(job, &job->weights, now->of);
    bool counts[AT_ONCE];
    FOR_THOSE(i) {
        const uint position = (uint)min(items[i], (ulong)now->of.length - 1); /* anything, if arrays overlap */
        const KEY key = sorted[min(first + i, now->end - 1)];
        const bool is_nan = is_nan_key(job, key), is_inside = first + i < now->end;
        counts[i] = !is_absent(job, now->of, position, key) && !(is_nan && SKIPS_NANS(job));
        items[i] =
            read_bits(job->weights.data, base + position * job->weights.element_stride, (uint)given->weight_size);
        keys_seen->left_out += is_inside && !counts[i];
        keys_seen->has_nan |= is_nan && counts[i];
    }
    FOR_THOSE(i)
        items[i] = weight_from(items[i], given, counts[i]);
}

#if TARGET == TARGET_CPU
#define FETCHED_AHEAD 32

INLINE void ask_for_weights(const job_t *job, const sorted_numbers *given, array of, const terms *all, uint first)
{
    const index_t base = input_origin(job, &job->weights, of);
    for (uint i = first; i < min(first + AT_ONCE, all->count); i++)
        FETCH_AHEAD(job->weights.data,
                    (base + (index_t)*term(all, i) * job->weights.element_stride) * given->weight_size);
}
#endif

/* At the lowest level the terms are still positions, and the keys are tallied. */
INLINE void sum_terms(const job_t *job, const sorted_numbers *given, const piece *now, const terms *all,
                      tally *keys_seen)
{
    ulong sum = 0, items[AT_ONCE];
    uint last_that_adds = 0, unpolled = 0;
    for (uint first = 0; first < all->count && !stops_before(&unpolled, AT_ONCE); first += AT_ONCE) {
        FOR_THOSE(i)
            items[i] = *term(all, min(first + i, all->count - 1)) & ~COMPLETE;
#if TARGET == TARGET_CPU
        ask_for_weights(job, given, now->of, all, first + FETCHED_AHEAD);
#endif
        if (all->bits == 0)
            fetch_weights(job, given, now, now->start + first, items, keys_seen);
        FOR_THOSE(i) {
            const ulong next = first + i < all->count ? add_doubles(sum, items[i]) : sum;
            last_that_adds = next > sum ? first + i : last_that_adds;
            items[i] = sum = next;
        }
        FOR_THOSE(i)
            if (first + i < all->count)
                *term(all, first + i) = items[i];
    }
    for (uint i = last_that_adds; i < all->count; i++)
        *term(all, i) = sum | COMPLETE;
}

INLINE void sum_weights(const job_t *job, const sorted_numbers *given, global uint *tallies, global ulong *all_slots)
{
    const uint bits = (uint)given->level_bits, piece_bits = (uint)given->piece_bits;
    uint unpolled = 0;
    FOR_OWN_ITEMS(item, count_pieces(job, given, tallies)) {
        const piece now = find_piece(job, given, tallies, item);
        if (stops_before(&unpolled, now.end - now.start + 1))
            return;
        if (now.start == now.end || (now.start >> piece_bits) % (1U << bits) != 0)
            continue;
        const terms all = terms_from(all_slots + first_slot(job, now.of), now.of.length, now.start, bits, piece_bits);
        tally keys_seen = {0, false};
        sum_terms(job, given, &now, &all, &keys_seen);
        if (keys_seen.left_out > 0)
            atomic_add(tallies + TALLIES_AT(now.of.number), keys_seen.left_out);
        if (keys_seen.has_nan)
            atomic_inc(tallies + TALLIES_AT(now.of.number) + 1);
    }
}

/* The first rank at which the running weight is above `least`, which is below the whole. */
INLINE uint search_sums(global ulong *slots, uint length, uint piece_bits, ulong least)
{
    uint start = 0;
    ulong before = 0;
    for (int bits = (int)((31 - clz((length - 1) | 1)) / piece_bits * piece_bits); bits >= 0; bits -= (int)piece_bits) {
        const terms all = terms_from(slots, length, start, (uint)bits, piece_bits);
        uint low = 0;
        for (uint high = all.count - 1; low < high;) {
            const uint middle = (low + high) / 2;
            const ulong sum = *term(&all, middle);
            const bool is_above = sum >= COMPLETE || (before > 0 ? add_doubles(before, sum) : sum) > least;
            high = is_above ? middle : high;
            low = is_above ? low : middle + 1;
        }
        if (low > 0 && bits > 0)
            before = add_doubles(before, *term(&all, low - 1));
        start += low << bits;
    }
    return start;
}

/* Writes UINT_MAX for a quantile that an array lacks. */
INLINE void find_ranks(const job_t *job, const sorted_numbers *given, global const uint *tallies,
                       global ulong *all_slots, global uint *ranks)
{
    const uint team = (uint)given->team;
    uint unpolled = 0;
    FOR_OWN_ITEMS(item, job->count * team) {
        const array of = find_array(job, item / team);
        const uint member = (uint)(item % team);
        const uint counted = of.length - tallies[TALLIES_AT(of.number)];
        const bool has_nan = tallies[TALLIES_AT(of.number) + 1] > 0;
        global ulong *const slots = all_slots + first_slot(job, of);
        const ulong whole = of.length > 0 ? slots[of.length - 1] & ~COMPLETE : 0;
        const bool is_bad = whole >= DOUBLE_INFINITY || (whole == 0 && counted > 0);
        if (member == 0 && of.present)
            store_count(job, of, counted);
        if (member == 0 && is_bad && job->skipped)
            atomic_inc(job->skipped);
        for (uint j = member; j < job->k; j += team) {
            if (stops_before(&unpolled, 32))
                return;
            global const least_share *const share = (global const least_share *)job->table + j;
            const ulong digits = upsample(share->digits_high, share->digits_low);
            ranks[of.number * job->k + j] = is_bad || whole == 0 || has_nan
                                                ? UINT_MAX
                                                : search_sums(slots, of.length, (uint)given->piece_bits,
                                                              part_of_double(whole, digits, (int)share->scale));
        }
    }
}

KERNEL_OF_GROUP clrs_kernel(JOB_BUFFERS SORTED_BUFFERS sorted_numbers given)
{
    job_t job = JOB_FROM(given.job);
    take_options(&job, &given.job, (uint)given.options);
    global uint *const tallies = (global uint *)tallies_data;
    if (given.step == STEP_SUM_WEIGHTS)
        sum_weights(&job, &given, tallies, (global ulong *)slots_data);
    else if (given.step == STEP_FIND_RANKS)
        find_ranks(&job, &given, tallies, (global ulong *)slots_data, (global uint *)ranks_data);
    else
        list_pieces(&job, &given, tallies);
}
