/* Load, network, store: what a work-group of the staged shape does with its pieces. */

#define IN_ITEMS (ARRAYS * WIRES)
#define OUT_ITEMS (ARRAYS * RANKS)
#define OUT_WORD(i) wire[(i) / RANKS * WIRES + FIRST_RANK + (i) % RANKS]

#if KERNEL != KERNEL_SHORT
#define WORD_PITCH (WIRES * (uint)sizeof(word) + 16)
#define CHUNK_WORDS (16 / (uint)sizeof(word))

typedef union {
    uint parts[4];
    word words[CHUNK_WORDS];
} word_chunk;

/* Shows this work-item's words to the others. */
INLINE void publish(const word *wire, stage room)
{
    SYNC();
    UNROLLED
    for (uint i = 0; i < RANKS; i += CHUNK_WORDS) {
        word_chunk chunk;
        UNROLLED
        for (uint j = 0; j < CHUNK_WORDS; j++)
            chunk.words[j] = wire[i + j];
        write_unit(room.tile + ITEM_ID * WORD_PITCH + i * sizeof(word), chunk.parts, 16);
    }
    SYNC();
}

/* One layer of comparators between this piece and number `member ^ mask` of its array, wire to wire or `mirrored`.
 * A piece past the array's end would be all padding, so the layer would change nothing. */
INLINE void compare_pieces(word *wire, const piece *mine, stage room, uint mask, bool mirrored)
{
    publish(wire, room);
    const uint partner = mine->member ^ mask;
    if (partner >= mine->team)
        return;
    local const uchar *const row = room.tile + (ITEM_ID - mine->member + partner) * WORD_PITCH;
    const bool keeps_lesser = mine->member < partner;
    UNROLLED
    for (uint i = 0; i < RANKS; i += CHUNK_WORDS) {
        word_chunk chunk;
        read_unit(chunk.parts, row + i * sizeof(word), 16);
        UNROLLED
        for (uint j = 0; j < CHUNK_WORDS; j++) {
            word *const own = &wire[mirrored ? RANKS - 1 - (i + j) : i + j];
            const word other = chunk.words[j];
            const bool takes = PRECEDES(other, *own) == keeps_lesser;
            own->code = takes ? other.code : own->code;
#if PAIRED
            own->position = takes ? other.position : own->position;
#endif
        }
    }
}

/* Bitonic merges of each array's sorted pieces. `largest_team` is the same in all of the group. In a tournament
 * only the first RANKS are wanted, so each round keeps just those of two pieces, and the first piece ends with them. */
INLINE void merge_pieces(word *wire, const piece *mine, stage room, uint largest_team)
{
    for (uint run = 1; run < largest_team; run *= 2) {
        compare_pieces(wire, mine, room, TOURNAMENT ? run : 2 * run - 1, true);
        for (uint distance = run / 2; distance > 0 && !TOURNAMENT; distance /= 2)
            compare_pieces(wire, mine, room, distance, false);
        bitonic_network(wire);
    }
}
#endif

#if OUTPUT == OUTPUT_MEDIAN && KERNEL != KERNEL_SHORT
INLINE void store_median(const job_t *job, const piece *mine, stage room, const word *wire)
{
    publish(wire, room);
    if (mine->member > 0 || !mine->of.present)
        return;
#define PUBLISHED_CODE(rank) ((local const CODE *)(room.tile + (ITEM_ID + (rank) / WIRES) * WORD_PITCH))[(rank) % WIRES]
    KEY median;
    FIND_MEDIAN(median, mine->of.length, PUBLISHED_CODE);
    ITEMS_OF(KEY, &job->keys_out)[output_origin(job, &job->keys_out, mine->of)] = median;
}
#elif OUTPUT != OUTPUT_MEDIAN
/* `row` is what loading the keys returned. */
INLINE void store_ranks(const job_t *job, const piece *mine, stage room, const word *wire, local const uchar *row)
{
#if STORES_KEYS
    KEY sorted[OUT_ITEMS];
#if GATHERS_KEYS
    if (KERNEL != KERNEL_SHORT || KEYS_ACCESS == ACCESS_DIRECT)
        row = keys_fetch(job, &job->keys, mine, room);
#endif
    UNROLLED
    for (uint i = 0; i < OUT_ITEMS; i++)
#if GATHERS_KEYS
        sorted[i] = *keys_pick(row, mine, position_of(OUT_WORD(i)));
#else
        sorted[i] = decode(OUT_WORD(i).code);
#endif
    keys_out_store(job, &job->keys_out, mine, room, sorted);
#endif

#if HAS_INDICES
    uint indices[OUT_ITEMS];
    UNROLLED
    for (uint i = 0; i < OUT_ITEMS; i++)
        indices[i] = position_of(OUT_WORD(i)) - i / RANKS * WIRES + first_index(mine->of);
    indices_out_store(job, &job->indices_out, mine, room, indices);
#endif

#if CELLS
    for (uint pass = 0; pass < CELLS; pass++) {
        const view in = cell_view(job->values, pass), out = cell_view(job->values_out, pass);
        row = values_fetch(job, &in, mine, room);
        cell cells[OUT_ITEMS];
        UNROLLED
        for (uint i = 0; i < OUT_ITEMS; i++)
            COPY_CELL(cells[i], *values_pick(row, mine, position_of(OUT_WORD(i))));
        values_out_store(job, &out, mine, room, cells);
    }
#endif

    if (OUTPUT == OUTPUT_RANKS)
        fill_missing_ranks(job, mine->of, mine->member, mine->team);
}
#endif

INLINE void sort_pieces(const job_t *job, const piece *mine, stage room, uint largest_team)
{
    KEY loaded[IN_ITEMS];
    local const uchar *const row = keys_load(job, &job->keys, mine, room, loaded);

    const bool padded = !EXACT && KEYS_ACCESS != ACCESS_PACKED;
    const uint held = columns_before(mine->of.length, mine->start, WIRES);
    word wire[IN_ITEMS];
    UNROLLED
    for (uint i = 0; i < IN_ITEMS; i++)
        wire[i] = make_word(padded && i >= held ? PADDING : encode(loaded[i]), mine->start + i);

#if OUTPUT == OUTPUT_MEDIAN && KERNEL == KERNEL_SHORT
    KEY medians[ARRAYS];
    UNROLLED
    for (uint i = 0; i < ARRAYS; i++)
        medians[i] = median_of_wires(wire + i * WIRES, EXACT ? WIRES : held);
    keys_out_store(job, &job->keys_out, mine, room, medians);
#else
    UNROLLED
    for (uint i = 0; i < ARRAYS; i++)
        network(wire + i * WIRES);
#if KERNEL != KERNEL_SHORT
    merge_pieces(wire, mine, room, largest_team);
#endif
#if OUTPUT == OUTPUT_MEDIAN
    store_median(job, mine, room, wire);
#else
    store_ranks(job, mine, room, wire, row);
#endif
#endif
}

#if KERNEL == KERNEL_LONG
#define DECLARE_ROOM DECLARE_STAGE
#define MERGE_MEMORY(room) (room).tile
typedef stage room_t;

/* Sorts array number `tile` of a job whose arrays are the tiles of `length` keys. */
INLINE void sort_tiles(const job_t *job, stage room, uint tile, uint length)
{
    const array of = {tile, 0, columns_before(length, tile * CAPACITY, CAPACITY), true};
    const uint team = (uint)divide_up(of.length, WIRES);
    const piece member = {of, ITEM_ID * WIRES, team, ITEM_ID}, idle = {without_keys(of), 0, 1, 0};
    const piece mine = ITEM_ID < team ? member : idle;
    sort_pieces(job, &mine, room, team);
}
#endif
