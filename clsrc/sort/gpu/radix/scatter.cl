/* One pass of a radix sort: moves an array's elements into the stable order of one digit.
 *
 * A work-group sorts a tile by that digit in local memory, so that it writes the keys with each digit as one run. */
#include "clsrc/sort/gpu/radix/follow.cl"
#include "clsrc/sort/gpu/radix/look_back.cl"

/* For KERNEL_WITHIN: as many work-groups as local memory allows, but a stable sort holds twice as much. */
#define REGISTERS (STABLE ? 128 : 80)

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
