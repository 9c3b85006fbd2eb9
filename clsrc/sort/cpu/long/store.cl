/* From sorted words to the outputs. */
#pragma once

#include "clsrc/sort/cpu/long/load.cl"

/* One array's keys, values and indices. Any of them is absent if its `data` is null. */
typedef struct {
    row keys, values, indices;
} rows;

INLINE rows input_rows(const job_t *job, array of)
{
    const rows found = {keys_row(job, of), row_at(&job->values, input_origin(job, &job->values, of), of.length), {0}};
    return found;
}

INLINE rows output_rows(const job_t *job, array of)
{
    const rows found = {row_at(&job->keys_out, output_origin(job, &job->keys_out, of), of.length),
                        row_at(&job->values_out, output_origin(job, &job->values_out, of), of.length),
                        row_at(&job->indices_out, output_origin(job, &job->indices_out, of), of.length)};
    return found;
}

/* Runs a statement for each `i` below `count`, and may repeat the last. The counts of a ragged batch's tiny arrays
 * follow no pattern, and this mispredicts fewer branches than a plain loop. */
#define FOR_FOURS(i, count)                                                                                            \
    ROLLED                                                                                                             \
    for (uint first_of_four = 0; first_of_four < (count); first_of_four += 4)                                          \
        UNROLLED                                                                                                       \
    for (uint turn = 0, i = first_of_four; turn < 4; turn++, i = min(first_of_four + turn, (count)-1))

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
        FOR_FOURS(lane, count)                                                                                         \
            ITEM_IN(type, to, start + lane) = written.lane[lane];                                                      \
    }

DEFINE_WRITE(write_keys, KEY)

/* Arrays that overlap in place race with each other, and can leave padding among the words, so no position is trusted.
 */
#define POSITION_IN(of, word) min((uint)POSITIONS_OF(word), (of)->length - 1)

/* The keys of the first `count` words of a vector. */
INLINE keys keys_of(row_words words, uint count, const row *source)
{
    const keys key = key_of(&source->order, codes_of(words));
    if (!MAY_GATHER_KEYS || !are_floats(&source->order))
        return key;
    /* Only zeros and NaNs have lost bits, so the others need not be fetched. */
    const lane_mask is_zero = (CONVERT(LIMB, key) & (LIMB)(SIGN_BIT - 1)) == 0;
    if (count_lanes((nan_lanes(source, key) | is_zero) & first_lanes((int)count)) > 0)
        return gather_keys(source, min(CONVERT(uint, POSITIONS_OF(words)), source->length - 1));
    return key;
}

/* Defines a function that stores the indices of sorted words. Those are their positions, unless the source has some. */
#define DEFINE_STORE_INDICES(name, type)                                                                               \
    DEFINE_WRITE(name##_vector, type)                                                                                  \
    INLINE void name(const row *to, const rows *source, WORKSPACE const row_word *sorted, uint count)                  \
    {                                                                                                                  \
        if (OPERATION == OPERATION_SORT && source->indices.data)                                                       \
            for (uint i = 0; i < count; i++)                                                                           \
                ITEM_IN(type, to, i) = ITEM_IN(type, &source->indices, POSITION_IN(&source->keys, sorted[i]));         \
        else                                                                                                           \
            for (uint i = 0; i < count; i += LANES)                                                                    \
                name##_vector(to, i, count, CONVERT(type, POSITIONS_OF(load_words(sorted + i))));                      \
    }

/* Defines a function that stores the values of sorted words, each of which has so many `parts` of a type. */
#define DEFINE_STORE_VALUES(name, type)                                                                                \
    INLINE void name(const row *to, const row *from, uint parts, WORKSPACE const row_word *sorted, uint count,         \
                     WORKSPACE row_word *spare)                                                                        \
    {                                                                                                                  \
        if (&ITEM_IN(type, to, 0) != &ITEM_IN(type, from, 0)) {                                                        \
            KEPT_SMALL                                                                                                 \
            for (uint i = 0; i < count; i++) {                                                                         \
                global const type *const value = &ITEM_IN(type, from, POSITION_IN(from, sorted[i]));                   \
                KEPT_SMALL                                                                                             \
                for (uint part = 0; part < parts; part++)                                                              \
                    (&ITEM_IN(type, to, i))[part] = value[part];                                                       \
            }                                                                                                          \
            return;                                                                                                    \
        }                                                                                                              \
        typedef type __attribute__((may_alias)) spare_part;                                                            \
        ROLLED                                                                                                         \
        for (uint part = 0; part < parts; part++) {                                                                    \
            FOR_FOURS(i, count)                                                                                        \
                ((WORKSPACE spare_part *)spare)[i] = (&ITEM_IN(type, from, POSITION_IN(from, sorted[i])))[part];       \
            FOR_FOURS(i, count)                                                                                        \
                (&ITEM_IN(type, to, i))[part] = ((WORKSPACE spare_part *)spare)[i];                                    \
        }                                                                                                              \
    }

DEFINE_STORE_INDICES(store_indices, OUT_INDEX)
DEFINE_STORE_VALUES(store_values, value_part)
#if IS_GENERAL
/* Its constants name the widest indices and parts. */
DEFINE_STORE_INDICES(store_narrow_indices, uint)
DEFINE_STORE_VALUES(store_short_values, ushort)
DEFINE_STORE_VALUES(store_byte_values, uchar)
#else
#define store_narrow_indices store_indices
#define store_short_values store_values
#define store_byte_values store_values
#endif

/* Writes `count` sorted words, with all that goes with them, as the items of `target` from `at` on. Their positions
 * count in `source`. Whatever is fetched from the source passes through `spare` if the target may be the same memory.
 */
OUTLINE_IF_GENERAL void store_sorted(const job_t *job, const rows *target, uint at, const rows *source,
                                     WORKSPACE const row_word *sorted, uint count, WORKSPACE row_word *spare)
{
    const rows own_source = *source; /* which no store can change */
    source = &own_source;
    const row keys_out = part_of(target->keys, at, count);
    if (keys_out.data) {
        const bool waits =
            MAY_GATHER_KEYS && are_floats(&source->keys.order) &&
            (OPERATION == OPERATION_SORT || &ITEM_IN(KEY, &keys_out, 0) == &ITEM_IN(KEY, &source->keys, 0));
        for (uint i = 0; waits && i < count; i += LANES)
            UNALIGNED(WORKSPACE, keys, spare + i) = keys_of(load_words(sorted + i), count - i, &source->keys);
        for (uint i = 0; i < count; i += LANES)
            write_keys(&keys_out, i, count,
                       waits ? UNALIGNED(WORKSPACE, keys, spare + i)
                             : keys_of(load_words(sorted + i), count - i, &source->keys));
    }
    if (WRITES_INDICES(job)) {
        const row indices_out = part_of(target->indices, at, count);
        if (OUT_INDEX_SIZE_IN(job) == OUT_INDEX_SIZE)
            store_indices(&indices_out, source, sorted, count);
        else
            store_narrow_indices(&indices_out, source, sorted, count);
    }
    if (VALUE_PARTS_IN(job)) {
        const row values_out = part_of(target->values, at, count);
        if (PART_SIZE_IN(job) == PART_SIZE)
            store_values(&values_out, &source->values, VALUE_PARTS_IN(job), sorted, count, spare);
        else if (PART_SIZE_IN(job) == 2)
            store_short_values(&values_out, &source->values, 1, sorted, count, spare);
        else
            store_byte_values(&values_out, &source->values, 1, sorted, count, spare);
    }
}
