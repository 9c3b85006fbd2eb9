/* Serves a request, with the whole work-group. An array's tiles are dealt to its parts in turn, so that each part sees
 * keys of every kind, whatever their order is. */
#pragma once

#include "clsrc/robust/gpu/long/state.cl"

typedef struct {
    const robust_job *job;
    array of;
    uint number, parts;

    /* Its codes of the interval that was last copied, in any order, and after `slots` of them how many there were. If
     * they did not fit, it reads its keys again instead. */
    global ucode *copy;
    uint slots;
} part;

#define FOR_EACH_TILE(start, mine)                                                                                     \
    ROLLED                                                                                                             \
    for (uint start = (mine)->number * TILE_KEYS; start < (mine)->of.length; start += (mine)->parts * TILE_KEYS)

/* The key's code in an order, and whether it is in that at all. */
INLINE bool place_in_order(const robust_job *job, bool is_folded, number_pair middle, number_pair range, KEY key,
                           ucode *code)
{
    if (!is_folded)
        return true;
    const NUMBER number = number_of(job, key);
    *code = code_of_gap(middle, number);
    return !CLIPS(job) || ((number >= range.lower) & (number <= range.upper));
}

/* The positions are evenly spread, and each is moved by a hash, against patterns in the keys. */
INLINE void take_sample(const part *mine, local search_memory *memory)
{
    local const search *const it = &memory->it;
    const uint length = mine->of.length, count = min((uint)SAMPLES, length), spacing = length / max(count, 1U);
    for (uint first = ITEM_ID; first < count; first += 4 * GROUP) {
        KEY key[4];
        uint counted = 0;
        UNROLLED
        for (uint j = 0; j < 4; j++) {
            const uint i = min(first + j * GROUP, count - 1), mixed = (i + 1) * 0x9E3779B9U;
            const uint position =
                i * spacing + i * (length % count) / count + mul_hi((mixed ^ mixed >> 15) * 0x85EBCA6BU, spacing);
            key[j] = key_at(&mine->job->common, mine->of, position);
            counted |= (uint)(is_counted(mine->job, mine->of, position, key[j]) & (first + j * GROUP < count)) << j;
        }
        UNROLLED
        for (uint j = 0; j < 4; j++) {
            ucode code = ucode_of(key[j]);
            if (counted >> j & 1 &&
                place_in_order(mine->job, NEEDS_GAPS && it->is_folded, it->middle, it->range, key[j], &code))
                memory->list[atomic_inc(&memory->list_count)] = code;
        }
    }
}

/* What to do with the codes of an interval. */
typedef struct {
    ucode low, width;
    uint shift;
    bool lists;
} sieve;

INLINE void sift(const sieve *by, ucode code, local search_memory *memory)
{
    if (by->lists)
        memory->list[atomic_inc(&memory->list_count) % LIST_KEYS] = code;
    else
        atomic_inc(&memory->bins[(uint)((code - by->low) >> by->shift)]);
}

/* Sifts a tile's items that are `inside` the interval. NVIDIA's GPUs count any number of keys in one bin at once, so
 * there the others go to a spare bin, which is quicker than a branch around each. */
INLINE void sift_tile(const sieve *by, const tile *keys, marks inside, local search_memory *memory)
{
    const bool counts_all = PTX_CAPABILITY >= 8 && !by->lists;
    if (counts_all) {
        UNROLLED
        for (uint i = 0; i < ITEMS; i++)
            atomic_inc(&memory->bins[is_marked(inside, i) ? (uint)((keys->items[i] - by->low) >> by->shift) : BINS]);
    } else if (count_marks(inside) > 0) {
        UNROLLED
        for (uint i = 0; i < ITEMS; i++)
            if (is_marked(inside, i))
                sift(by, keys->items[i], memory);
    }
}

/* The copy grows at one end, since memory is slow to take parts of cache lines that are written far apart. */
INLINE void copy_aside(const part *mine, const tile *keys, marks inside, local search_memory *memory)
{
    const uint count = count_marks(inside);
    uint next = atomic_add(&memory->copy_count, count);
    if (next + count > mine->slots)
        return;
    UNROLLED
    for (uint i = 0; i < ITEMS; i++) {
        global ucode *const slot = mine->copy + next;
#if PTX_CAPABILITY && CODE_SIZE == 4
        asm volatile("{.reg .pred p; setp.ne.u32 p, %3, 0; @p st.global.u32 [%1], %2; @p add.u32 %0, %0, 1;}"
                     : "+r"(next)
                     : "l"(slot), "r"(keys->items[i]), "r"(mark_of(inside, i))
                     : "memory");
#else
        if (is_marked(inside, i)) {
            *slot = keys->items[i];
            next++;
        }
#endif
    }
}

/* `is_folded` is a constant, so that each order has its own loop. */
INLINE void sift_keys(const part *mine, const sieve *by, bool is_folded, tally *found, local search_memory *memory)
{
    const robust_job *const job = mine->job;
    const number_pair middle = memory->it.middle, range = memory->it.range;
    const source from = source_of(&job->common, mine->of);
    const bool makes_copy = memory->it.makes_copy;
    ucode greatest = 0;
    FOR_EACH_TILE(start, mine)
    {
        tile keys;
        load_tile(&keys, &from, start, mine->of.length);
        const marks masked = mark_masked(job, mine->of, &keys);
        marks inside = {0};
        FOR_EACH_ITEM(&keys, i) {
            const KEY key = decode(code_of(keys.items[i]));
            const bool counts = counts_in_tile(job, masked, i, key) &
                                place_in_order(job, is_folded, middle, range, key, &keys.items[i]);
            found->below += counts & (keys.items[i] < by->low);
            mark_if(counts & (keys.items[i] - by->low <= by->width), &inside, i);
            if (!is_folded && counts) {
                found->count++;
                greatest = max(greatest, keys.items[i]);
                if (NEEDS_SUMS)
                    widen_tally(found, number_of(job, key), number_of(job, key));
            }
        }
        sift_tile(by, &keys, inside, memory);
        if (makes_copy)
            copy_aside(mine, &keys, inside, memory);
    }
    found->spoilers |= IS_FLOAT && PROPAGATES_NANS(job) && greatest > LAST_NUMBER_UCODE;
}

INLINE void sift_copy(const part *mine, const sieve *by, uint copied, local search_memory *memory)
{
    enum { AT_ONCE = 16 };
    ROLLED
    for (uint first = ITEM_ID; first < copied; first += AT_ONCE * GROUP) {
        global const ucode *const own = mine->copy + first;
        ucode code[AT_ONCE];
        UNROLLED
        for (uint i = 0; i < AT_ONCE; i++)
            code[i] = i * GROUP < copied - first ? own[i * GROUP] : by->low - 1;
        UNROLLED
        for (uint i = 0; i < AT_ONCE; i++)
            if ((code[i] - by->low <= by->width) & (i * GROUP < copied - first))
                sift(by, code[i], memory);
    }
}

INLINE void sift_part(const part *mine, tally *found, local search_memory *memory)
{
    local const search *const it = &memory->it;
    const sieve by = {it->asked.low, it->asked.high - it->asked.low, shift_of(it->asked), it->request == REQUEST_LIST};
    const uint copied = it->reads_copy ? (uint)mine->copy[mine->slots] : UINT_MAX;
    if (copied <= mine->slots)
        sift_copy(mine, &by, copied, memory);
    else if (NEEDS_GAPS && it->is_folded)
        sift_keys(mine, &by, true, found, memory);
    else
        sift_keys(mine, &by, false, found, memory);
}

/* Kahan's summation: `lost` is what rounding has taken from the sum so far. */
INLINE void add_exactly(REAL *sum, REAL *lost, REAL term)
{
    const REAL whole = term + *lost, next = *sum + whole;
    *lost = whole - (next - *sum);
    *sum = next;
}

INLINE void sum_part(const part *mine, tally *found, local const search *it)
{
    const robust_job *const job = mine->job;
    const number_pair range = it->range;
    const bool has_ends = OPERATION != OPERATION_TRIMMED_MEAN;
    terms of = it->terms;
    of.is_weighted = OPERATION == OPERATION_BIWEIGHT;
    const source from = source_of(&job->common, mine->of);
    sums total = {0, 0}, lost = {0, 0};
    FOR_EACH_TILE(start, mine)
    {
        tile keys;
        load_tile(&keys, &from, start, mine->of.length);
        const marks masked = mark_masked(job, mine->of, &keys);
        sums in_tile = {0, 0};
        FOR_EACH_ITEM(&keys, i) {
            const KEY key = decode(code_of(keys.items[i]));
            const NUMBER number = number_of(job, key);
            const bool counts = counts_in_tile(job, masked, i, key);
            const bool is_below = has_ends ? number < range.lower : number <= range.lower;
            const sums term = term_of(&of, number);
            found->below += counts & is_below;
            if (counts & !is_below & (has_ends ? number <= range.upper : number < range.upper)) {
                found->count++;
                widen_tally(found, number, number);
                add_sums(&in_tile, term);
            }
        }
        add_exactly(&total.first, &lost.first, in_tile.first);
        add_exactly(&total.second, &lost.second, in_tile.second);
    }
    add_sums(&found->total, total);
}
