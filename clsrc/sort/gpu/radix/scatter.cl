/* One pass of a radix sort: moves an array's elements into the stable order of one digit.
 *
 * A work-group sorts a tile by that digit in local memory, so that it writes the keys with each digit as one run.
 * Values and indices follow the keys through local memory. */
#include "clsrc/sort/gpu/radix/look_back.cl"
#include "clsrc/sort/gpu/radix/rank.cl"

#define SLICE (TILE / GROUP)

/* For KERNEL_WITHIN: as many work-groups as local memory allows, but a stable sort holds twice as much. */
#define REGISTERS (STABLE ? 128 : 80)

typedef struct {
    local UCODE *sorted;  /* the tile */
    local uint *counters; /* DIGITS for each warp */
    local uint *offsets;  /* for each digit: what to add to a slot of `sorted` to get a place in the array */
    local uint *sums;
} scatter_memory;

typedef struct {
    rows in, out;       /* of the whole array */
    uint pass, is_last; /* only the last writes keys, and not codes, and indices of their full width */
    uint start, length; /* of the tile */
    volatile global uint *shown;
} tile_pass;

/* A warp takes neighbouring keys, and deals them out. This is where in the tile a work-item's first one stands. */
#define FIRST_DEALT (ITEM_ID / WARP * WARP * SLICE + LANE)

#define ITEM_AT(type, start, of, i) ((global type *)(start))[(distance_t)((i) * (of).stride)]

/* Items past the tile's end are `filler`. */
#define LOAD_ITEMS(type, items, from, now, filler)                                                                     \
    do {                                                                                                               \
        global uchar *const own = start_of(row_from(from, (now)->start + FIRST_DEALT), sizeof(type));                  \
        if ((now)->length == TILE) {                                                                                   \
            UNROLLED                                                                                                   \
            for (uint i = 0; i < SLICE; i++)                                                                           \
                (items)[i] = ITEM_AT(type, own, from, i * WARP);                                                       \
        } else {                                                                                                       \
            UNROLLED                                                                                                   \
            for (uint i = 0; i < SLICE; i++) {                                                                         \
                (items)[i] = HIDDEN_IF_BYTE((type)(filler));                                                           \
                if ((int)(i * WARP) < (int)((now)->length - FIRST_DEALT))                                              \
                    (items)[i] = ITEM_AT(type, own, from, i * WARP);                                                   \
            }                                                                                                          \
        }                                                                                                              \
    } while (0)

/* Padding has the greatest code, so it takes the last slots. */
INLINE void load_codes(UCODE *code, const tile_pass *now)
{
    LOAD_ITEMS(key_bits, code, now->in.keys, now, now->pass == 0 ? key_of(ALL_KEY_BITS) : ALL_KEY_BITS);
    if (now->pass == 0) {
        UNROLLED
        for (uint i = 0; i < SLICE; i++)
            code[i] = unsigned_code(code[i]);
    }
}

/* Whether this work-item's slot number `i` of the sorted tile holds an element. A test would keep each store's reads
 * from overlapping the next one's, so full tiles have code of their own, in which `is_full` is a constant. */
INLINE bool is_filled(const tile_pass *now, uint i, bool is_full)
{
    return is_full || (int)(i * GROUP) < (int)(now->length - ITEM_ID);
}

/* A stable sort remembers a `route` for each of a work-item's items. Its low half is the slot to which the item goes,
 * and its high half the digit of the slot that the work-item stores in its turn. */
INLINE void store_keys(uint *route, const tile_pass *now, scatter_memory memory, bool is_full, bool is_last)
{
    global uchar *const start = start_of(now->out.keys, KEY_SIZE);
    UNROLLED
    for (uint i = 0; i < SLICE; i++) {
        const UCODE code = (memory.sorted + ITEM_ID)[i * GROUP];
        const uint digit = digit_of(code, now->pass), place = memory.offsets[digit] + ITEM_ID + i * GROUP;
        if (STABLE)
            route[i] |= digit << 16;
        if ((HAS_KEYS_OUT || !is_last) && is_filled(now, i, is_full))
            ITEM_AT(key_bits, start, now->out.keys, place) = (key_bits)(is_last ? key_of(code) : code);
    }
}

#if STABLE
INLINE void number_items(uint *items, uint start)
{
    UNROLLED
    for (uint i = 0; i < SLICE; i++)
        items[i] = start + FIRST_DEALT + i * WARP;
}

/* They have 32 bits until the last pass. */
INLINE void load_indices(uint *items, const tile_pass *now)
{
    if (now->pass > 0)
        LOAD_ITEMS(uint, items, now->in.indices, now, 0);
    else
        number_items(items, now->start);
}

/* For values of several parts, the items are their positions in the tile. */
INLINE void load_values(uint *items, const tile_pass *now)
{
    if (VALUE_PARTS == 1)
        LOAD_ITEMS(value_part, items, now->in.values, now, 0);
    else if (VALUE_PARTS > 0)
        number_items(items, 0);
}

INLINE void sort_items(const uint *items, const uint *route, scatter_memory memory)
{
    SYNC();
    UNROLLED
    for (uint i = 0; i < SLICE; i++)
        ((local uint *)memory.sorted)[route[i] & 0xFFFF] = items[i];
    SYNC();
}

#define STORE_SLOTS(type, to, route, now, memory, is_full)                                                             \
    UNROLLED                                                                                                           \
    for (uint i = 0; i < SLICE; i++) {                                                                                 \
        const uint item = ((local uint *)(memory).sorted + ITEM_ID)[i * GROUP];                                        \
        const uint place = (memory).offsets[(route)[i] >> 16] + ITEM_ID + i * GROUP;                                   \
        if (is_filled(now, i, is_full))                                                                                \
            ITEM_AT(type, start, to, place) = (type)item;                                                              \
    }

#define STORE_ITEMS(type, to, route, now, memory)                                                                      \
    do {                                                                                                               \
        global uchar *const start = start_of(to, sizeof(type));                                                        \
        if ((now)->length == TILE) {                                                                                   \
            STORE_SLOTS(type, to, route, now, memory, true)                                                            \
        } else {                                                                                                       \
            STORE_SLOTS(type, to, route, now, memory, false)                                                           \
        }                                                                                                              \
    } while (0)

#if VALUE_PARTS > 1
#define PARTS_AT_ONCE 8

/* Wide values go straight from memory to memory, with neighbouring work-items on neighbouring parts. Local memory holds
 * each slot's position in the tile, and now gets its digit too. */
INLINE void gather_values(const uint *route, const tile_pass *now, scatter_memory memory)
{
    local uint *const sources = (local uint *)memory.sorted;
    UNROLLED
    for (uint i = 0; i < SLICE; i++)
        (sources + ITEM_ID)[i * GROUP] |= route[i] & 0xFFFF0000U;
    SYNC();
    const row from = row_from(now->in.values, now->start);
    const uint all = now->length * VALUE_PARTS;
    ROLLED
    for (uint first = ITEM_ID; first < all; first += PARTS_AT_ONCE * GROUP) {
        uint parts[PARTS_AT_ONCE], places[PARTS_AT_ONCE];
        UNROLLED
        for (uint i = 0; i < PARTS_AT_ONCE; i++) {
            const uint part = min(first + i * GROUP, all - 1), slot = part / VALUE_PARTS, source = sources[slot];
            parts[i] = ELEMENT(uint, from, source & 0xFFFF)[part % VALUE_PARTS];
            places[i] = memory.offsets[source >> 16] + slot;
        }
        UNROLLED
        for (uint i = 0; i < PARTS_AT_ONCE; i++)
            if (first + i * GROUP < all)
                ELEMENT(uint, now->out.values, places[i])[(first + i * GROUP) % VALUE_PARTS] = parts[i];
    }
}
#endif

/* `items` holds the indices, or else the values. Those are loaded while the indices are stored. */
INLINE void follow_keys(uint *items, const uint *route, const tile_pass *now, scatter_memory memory)
{
    if (HAS_INDICES) {
        sort_items(items, route, memory);
        load_values(items, now);
        if (OUT_INDEX_SIZE > 4 && now->is_last)
            STORE_ITEMS(OUT_INDEX, now->out.indices, route, now, memory);
        else
            STORE_ITEMS(uint, now->out.indices, route, now, memory);
    }
#if VALUE_PARTS > 0
    sort_items(items, route, memory);
#endif
#if VALUE_PARTS == 1
    STORE_ITEMS(value_part, now->out.values, route, now, memory);
#elif VALUE_PARTS > 1
    gather_values(route, now, memory);
#endif
}
#endif

/* How many of the tile's keys have this work-item's digit. */
INLINE uint count_digits(const UCODE *code, uint pass, scatter_memory memory)
{
    UNROLLED
    for (uint i = 0; i < SLICE; i++)
        atomic_inc(memory.counters + ITEM_ID / WARP * DIGITS + digit_of(code[i], pass));
    SYNC();
    uint count = 0;
    UNROLLED
    for (uint warp = 0; warp < WARPS; warp++)
        count += memory.counters[warp * DIGITS + ITEM_ID];
    return count;
}

/* Turns the warps' counts of this work-item's digit into their first slots. */
INLINE void deal_slots(uint slot, scatter_memory memory)
{
    UNROLLED
    for (uint warp = 0; warp < WARPS; warp++) {
        const uint count = memory.counters[warp * DIGITS + ITEM_ID];
        memory.counters[warp * DIGITS + ITEM_ID] = slot;
        slot += count;
    }
    SYNC();
}

INLINE void clear_counters(scatter_memory memory)
{
    UNROLLED
    for (uint i = 0; i < DIGITS / WARP; i++)
        (memory.counters + ITEM_ID)[i * GROUP] = 0;
}

/* `place` is where the tile's keys with this work-item's digit begin, unless it has to look back for that. */
INLINE void scatter_tile(const tile_pass *now, uint place, scatter_memory memory)
{
    const uint tile = now->start / TILE;
    UCODE code[SLICE];
    load_codes(code, now);
    const uint count = count_digits(code, now->pass, memory);
    if (LOOKS_BACK && tile > 0)
        show(now->shown, tile, now->pass, SHOWS_COUNT, count);
    const uint first_slot = total_up_to_digit(count, memory.sums) - count;
    deal_slots(first_slot, memory);

    uint route[SLICE];
    const uint pass = now->pass * OPAQUE_ONE; /* or the digits would be kept from the count, in registers */
    UNROLLED
    for (uint i = 0; i < SLICE; i++) {
        route[i] = take_slot(digit_of(code[i], pass), memory.counters + ITEM_ID / WARP * DIGITS);
        memory.sorted[route[i]] = code[i];
    }
#if STABLE
    uint items[SLICE];
    if (HAS_INDICES)
        load_indices(items, now);
    else
        load_values(items, now);
#endif

    if (LOOKS_BACK) {
        place = tile > 0 ? look_back(now->shown, tile, now->pass) : place;
        show(now->shown, tile, now->pass, SHOWS_END, place + count);
    }
    memory.offsets[ITEM_ID] = place - first_slot;
    SYNC();
    if (now->length < TILE)
        store_keys(route, now, memory, false, now->is_last);
    else if (now->is_last)
        store_keys(route, now, memory, true, true);
    else
        store_keys(route, now, memory, true, false);
#if STABLE
    follow_keys(items, route, now, memory);
#endif
}

/* Where the array's keys with this work-item's digit begin, given how many it has. */
INLINE uint first_place(uint total, scatter_memory memory)
{
    const uint place = total_up_to_digit(total, memory.sums) - total;
    END_SYNCED_BRANCH();
    return place;
}

/* The keys before a tile that have this work-item's digit, from the rows that count.cl has left. */
INLINE uint count_before(global const uint *counts, uint tile, uint tiles_in_part)
{
    const uint first_of_part = tile - tile % tiles_in_part;
    return (first_of_part > 0 ? counts[(first_of_part - 1) * DIGITS] : 0) +
           (tile > first_of_part ? counts[(tile - 1) * DIGITS] : 0);
}

KERNEL_WITHIN(REGISTERS) clrs_kernel(JOB_BUFFERS RADIX_BUFFERS radix_numbers given)
{
    LOCAL_VARIABLE UCODE sorted[TILE];
    LOCAL_VARIABLE uint counters[WARPS * DIGITS], offsets[DIGITS], sums[SUMS_WORDS(GROUP, WARP)];
    const scatter_memory memory = {sorted, counters, offsets, sums};
    const job_t job = JOB_FROM(given.job);
    const ping_pong scratch = PING_PONG_FROM(given.first_array);
    global uint *const counts = (global uint *)counts_data;
    const uint pass = (uint)given.pass, passes = (uint)given.passes;

    LOCAL_VARIABLE uint taken;
    if (ITEM_ID == 0)
        taken = LOOKS_BACK ? atomic_inc(counts + given.launch) : (uint)get_group_id(0);
    clear_counters(memory);
    SYNC();
    const part mine = find_part(&job, &given, taken);
    if (mine.from == mine.to)
        return;
    tile_pass now = {rows_before(pass, passes, &job, &scratch, mine.of),
                     rows_with_steps_left(passes - 1 - pass, &job, &scratch, mine.of),
                     pass,
                     pass + 1 == passes,
                     mine.from,
                     mine.to - mine.from};
#if LOOKS_BACK
    now.shown = counts + (TOTALS_ROW(job.count, KEY_SIZE) + mine.of.number * given.parts) * DIGITS + ITEM_ID;
    uint place = 0;
    if (mine.number == 0)
        place = first_place(counts[(TOTALS_ROW(mine.of.number, KEY_SIZE) + pass) * DIGITS + ITEM_ID], memory);
#else
    global const uint *const own = counts + (index_t)(taken - mine.number) * DIGITS + ITEM_ID;
    const uint before = count_before(own, mine.number, (uint)given.counted_tiles);
    const uint place = before + first_place(own[(tiles_for(mine.of.length) - 1) * DIGITS], memory);
#endif
    scatter_tile(&now, place, memory);
    END_SYNCED_BRANCH();
}
