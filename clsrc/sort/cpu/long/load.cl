/* From keys in global memory to words, and back from words to keys and positions. */
#pragma once

#include "clsrc/common/fetch.cl"
#include "clsrc/common/statistic.cl"
#include "clsrc/sort/cpu/long/workspace.cl"
#include "clsrc/sort/cpu/order.cl"

/* The items of one array in one view: item i is number first + i * stride of `data`. */
typedef struct {
    global uchar *data;
    index_t first, stride;
    uint length;
    key_order order; /* of keys that are read */
#if PADS_ABSENT_KEYS
    absence absent; /* likewise: see select/cpu/present.cl */
#endif
} row;

#define ITEM_IN(type, of, i) (((global type *)(of)->data)[(index_t)((of)->first + (i) * (of)->stride)])

INLINE row row_at(const view *in, index_t first, uint length)
{
    const row found = {in->data, first, in->element_stride, length};
    return found;
}

INLINE row keys_row(const job_t *job, array of)
{
    row found = row_at(&job->keys, input_origin(job, &job->keys, of), of.length);
    found.order = order_of(job);
#if PADS_ABSENT_KEYS
    found.absent = absence_of(job, of);
#endif
    return found;
}

INLINE row part_of(row whole, uint start, uint length)
{
    whole.first += start * whole.stride;
    whole.length = length;
    return whole;
}

/* How far ahead of a vector its neighbours are fetched, so that memory works while the vectors are being sorted. */
#define ROW_AHEAD 2048

/* A vector whose lanes can be reached by a variable index, or as the operand of AVX-512's masked loads and stores. */
#if HAS_AVX512
typedef char all_bytes __attribute__((ext_vector_type(64)));
#define BYTE_MASK(bytes) (~0ul >> (64 - (bytes)))
#else
typedef char all_bytes;
#endif
#define LANES_OR_BYTES(type)                                                                                           \
    union {                                                                                                            \
        VECTOR(type) all;                                                                                              \
        type lane[LANES];                                                                                              \
        all_bytes bytes;                                                                                               \
    }

/* A plain vector is a whole one of adjacent items. Those from `begin` on get a loop of their own, which ends here. */
INLINE uint end_of_plain_vectors(const row *of, uint begin, uint end)
{
    return of->stride == 1 ? end - (end - begin) % LANES : begin;
}

INLINE keys read_plain_keys(const row *of, uint start)
{
    global const KEY *const first = &ITEM_IN(KEY, of, 0) + start;
    FETCH_AHEAD(first, ROW_AHEAD);
    return UNALIGNED(global, keys, first);
}

/* The keys from `start` on, which is before `end`. Lanes from `end` on are zero, and their memory is not touched. */
INLINE keys read_keys(const row *of, uint start, uint end)
{
    global const KEY *const first = &ITEM_IN(KEY, of, start);
    FETCH_AHEAD(first, ROW_AHEAD);
    const uint count = min(end - start, (uint)LANES);
#if HAS_AVX512
    if (of->stride == 1) {
        LANES_OR_BYTES(KEY) read;
        read.bytes = __builtin_ia32_loaddquqi512_mask((const all_bytes *)(size_t)first, (all_bytes)0,
                                                      BYTE_MASK(count * sizeof(KEY)));
        return read.all;
    }
#endif
    /* A vector that was stored lane by lane could be loaded only after a long wait. */
#define KEY_FOR(lane, unused) ITEM_IN(KEY, of, start + min((uint)(lane), count - 1))
    return (keys)(EACH_LANE(KEY_FOR, 0)) & CONVERT(KEY, first_lanes((int)count));
#undef KEY_FOR
}

INLINE keys gather_keys(const row *of, VECTOR(uint) positions)
{
    const LANES_OR_BYTES(uint) at = {positions};
#define KEY_FOR(number, unused) ITEM_IN(KEY, of, at.lane[number])
    return (keys)(EACH_LANE(KEY_FOR, 0));
#undef KEY_FOR
}

INLINE lane_mask nan_lanes(const row *of, keys key)
{
#if ANY_TYPE
    return CONVERT(LIMB, of->order.are_times ? key == NOT_A_TIME : is_nan(&of->order, key));
#elif IS_TIME
    return key == NOT_A_TIME;
#else
    return IS_FLOAT ? (CONVERT(LIMB, key) & (LIMB)(SIGN_BIT - 1)) > (LIMB)INFINITY_BITS : (lane_mask)0;
#endif
}

/* The bits of a limb below its code, and those that may hold a position. */
#define CODE_SHIFT (8 * (LIMB_SIZE - CODE_SIZE))
#define POSITION_MASK ((LIMB)(((LIMB)1 << 8 * (LIMB_SIZE - KEY_SIZE)) - 1))

/* Words are signed whatever the codes are, since most CPUs compare only signed vectors. */
#define SIGN_FLIP (IS_UNSIGNED ? -GREATEST_LIMB - 1 : 0)

INLINE row_words make_words(const row *of, keys key, VECTOR(uint) positions)
{
    const limbs code = (CONVERT(LIMB, code_of(&of->order, key)) << CODE_SHIFT) ^ (LIMB)SIGN_FLIP;
#if IS_PAIR
    return (row_words)(code, CONVERT(LIMB, positions));
#else
    return STABLE ? code | CONVERT(LIMB, positions) : code;
#endif
}

INLINE codes codes_of(row_words words)
{
#if IS_PAIR
    const limbs code = words.lo;
#else
    const limbs code = words;
#endif
    return CONVERT(CODE, (code ^ (LIMB)SIGN_FLIP) >> CODE_SHIFT) & KEY_MASK;
}

/* These serve a vector of words and a single one alike. */
#if IS_PAIR
#define POSITIONS_OF(words) ((words).hi)
#else
#define POSITIONS_OF(words) ((words)&POSITION_MASK)
#endif

/* Puts the words of keys [begin, end) at the start of `to`, and pads the last vector. Returns how many are NaNs. */
OUTLINE_IF_GENERAL uint load_row(WORKSPACE row_word *to, const row *of_row, uint begin, uint end)
{
    const row own = *of_row, *const of = &own;
    limbs nans = 0;
    uint start = begin;
    for (const uint plain_end = end_of_plain_vectors(of, begin, end); start < plain_end; start += LANES, to += LANES) {
        const keys next = read_plain_keys(of, start);
        nans -= nan_lanes(of, next);
        store_words(to, make_words(of, next, LANE_NUMBERS(uint) + start));
    }
    for (; start < end; start += LANES, to += LANES) {
        const keys next = read_keys(of, start, end);
        nans -= nan_lanes(of, next);
        store_words(to, pad_after(make_words(of, next, LANE_NUMBERS(uint) + start), (int)(end - start)));
    }
    return sum_of_lanes(nans);
}
