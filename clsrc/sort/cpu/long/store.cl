/* From sorted words to the outputs. */
#pragma once

#include "clsrc/sort/cpu/long/load.cl"

/* One array's keys, values and indices. Any of them is absent if its `data` is null. */
typedef struct {
    row keys, values, indices;
} rows;

INLINE rows input_rows(const job_t *job, array of)
{
    const rows found = {row_at(&job->keys, input_origin(job, &job->keys, of), of.length),
                        row_at(&job->values, input_origin(job, &job->values, of), of.length),
                        {0}};
    return found;
}

INLINE rows output_rows(const job_t *job, array of)
{
    const rows found = {row_at(&job->keys_out, output_origin(job, &job->keys_out, of), of.length),
                        row_at(&job->values_out, output_origin(job, &job->values_out, of), of.length),
                        row_at(&job->indices_out, output_origin(job, &job->indices_out, of), of.length)};
    return found;
}

#if HAS_AVX512
#define WRITE_FEW(first, stride, bytes, size)                                                                          \
    if (stride == 1 && sizeof written.all <= 64) {                                                                     \
        __builtin_ia32_storedquqi512_mask((all_bytes *)(size_t)first, bytes, BYTE_MASK(size));                         \
        return;                                                                                                        \
    }
#else
#define WRITE_FEW(first, stride, bytes, size)
#endif

/* Defines a function that writes a vector's lanes to the items from `start` on, as far as `end`. */
#define DEFINE_WRITE(name, type)                                                                                       \
    INLINE void name(const row *to, uint start, uint end, VECTOR(type) items)                                          \
    {                                                                                                                  \
        global type *const first = &ITEM_IN(type, to, start);                                                          \
        FETCH_AHEAD(first, ROW_AHEAD);                                                                                 \
        if (to->stride == 1 && start + LANES <= end) {                                                                 \
            UNALIGNED(global, VECTOR(type), first) = items;                                                            \
            return;                                                                                                    \
        }                                                                                                              \
        const uint count = min(end - start, (uint)LANES);                                                              \
        const LANES_OR_BYTES(type) written = {items};                                                                  \
        WRITE_FEW(first, to->stride, written.bytes, count * sizeof(type))                                              \
        ROLLED                                                                                                         \
        for (uint lane = 0; lane < count; lane++)                                                                      \
            ITEM_IN(type, to, start + lane) = written.lane[lane];                                                      \
    }

DEFINE_WRITE(write_keys, KEY)
DEFINE_WRITE(write_indices, OUT_INDEX)

/* Arrays that overlap in place race with each other, and can leave padding among the words, so no position is trusted.
 */
#define POSITION_IN(of, word) min((uint)POSITIONS_OF(word), (of)->length - 1)

/* The keys of the first `count` words of a vector. */
INLINE keys keys_of(row_words words, uint count, const row *source)
{
    const codes code = codes_of(words);
#if GATHERS_KEYS
    /* Only zeros and NaNs have lost bits, so the others need not be fetched. */
    const codes ascending = COMPLEMENTS ? code ^ KEY_MASK : NEGATES ? -code : code;
    const keys key = CONVERT(KEY, (ascending < 0 ? -ascending | AT_TOP(SIGN_BIT) : ascending) >> (CODE)SHIFT);
    const lane_mask is_lost = (nan_lanes(key) | (CONVERT(LIMB, key) == 0)) & first_lanes((int)count);
    if (count_lanes(is_lost) > 0)
        return gather_keys(source, min(CONVERT(uint, POSITIONS_OF(words)), source->length - 1));
    return key;
#else
    return decode(code);
#endif
}

typedef value_part __attribute__((may_alias)) spare_part;

INLINE void store_values(const row *to, const row *from, WORKSPACE const row_word *sorted, uint count,
                         WORKSPACE spare_part *spare)
{
    if (&ITEM_IN(value_part, to, 0) != &ITEM_IN(value_part, from, 0)) {
        for (uint i = 0; i < count; i++) {
            global const value_part *const value = &ITEM_IN(value_part, from, POSITION_IN(from, sorted[i]));
            UNROLLED
            for (uint part = 0; part < VALUE_PARTS; part++)
                (&ITEM_IN(value_part, to, i))[part] = value[part];
        }
        return;
    }
    ROLLED
    for (uint part = 0; part < VALUE_PARTS; part++) {
        for (uint i = 0; i < count; i++)
            spare[i] = (&ITEM_IN(value_part, from, POSITION_IN(from, sorted[i])))[part];
        for (uint i = 0; i < count; i++)
            (&ITEM_IN(value_part, to, i))[part] = spare[i];
    }
}

/* Writes `count` sorted words, with all that goes with them, as the items of `target` from `at` on. Their positions
 * count in `source`, and are themselves the indices unless `source` has some. Whatever is fetched from the source
 * passes through `spare` if the target may be the same memory. */
INLINE void store_sorted(const rows *target, uint at, const rows *source, WORKSPACE const row_word *sorted, uint count,
                         WORKSPACE row_word *spare)
{
    const row keys_out = part_of(target->keys, at, count);
    if (keys_out.data) {
        const bool waits = GATHERS_KEYS && (OPERATION == OPERATION_SORT ||
                                            &ITEM_IN(KEY, &keys_out, 0) == &ITEM_IN(KEY, &source->keys, 0));
        for (uint i = 0; waits && i < count; i += LANES)
            UNALIGNED(WORKSPACE, keys, spare + i) = keys_of(load_words(sorted + i), count - i, &source->keys);
        for (uint i = 0; i < count; i += LANES)
            write_keys(&keys_out, i, count,
                       waits ? UNALIGNED(WORKSPACE, keys, spare + i)
                             : keys_of(load_words(sorted + i), count - i, &source->keys));
    }
#if HAS_INDICES
    const row indices_out = part_of(target->indices, at, count);
    if (source->indices.data)
        for (uint i = 0; i < count; i++)
            ITEM_IN(OUT_INDEX, &indices_out, i) =
                ITEM_IN(OUT_INDEX, &source->indices, POSITION_IN(&source->keys, sorted[i]));
    else
        for (uint i = 0; i < count; i += LANES)
            write_indices(&indices_out, i, count, CONVERT(OUT_INDEX, POSITIONS_OF(load_words(sorted + i))));
#endif
#if VALUE_PARTS
    const row values_out = part_of(target->values, at, count);
    store_values(&values_out, &source->values, sorted, count, (WORKSPACE spare_part *)spare);
#endif
}
