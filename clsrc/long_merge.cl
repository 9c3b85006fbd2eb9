/* One tile of a merge pass through global memory, in either shape. */

/* One array's keys, with their values and indices: `offset` is where it begins. */
typedef struct {
    view keys, values, indices;
} side;

#define ELEMENT(type, in, i) (ITEMS_OF(type, in)[(in)->offset + (i) * (in)->element_stride])

enum { MOVES_KEYS = 1, MOVES_VALUES = 2, MOVES_INDICES = 4, MOVES_ALL = 7 };

INLINE void move_element(const side *to, uint at, const side *from, uint i, uint moves)
{
    if (moves & MOVES_KEYS)
        ELEMENT(KEY, &to->keys, at) = ELEMENT(KEY, &from->keys, i);
    if (HAS_INDICES && moves & MOVES_INDICES)
        ELEMENT(uint, &to->indices, at) = ELEMENT(uint, &from->indices, i);
    for (uint pass = 0; moves & MOVES_VALUES && pass < CELLS; pass++)
        (&ELEMENT(cell, &to->values, at))[pass] = (&ELEMENT(cell, &from->values, i))[pass];
}

INLINE CODE code_at(const side *in, uint i)
{
    return FIRST_LANE(encode((keys)ELEMENT(KEY, &in->keys, i)));
}

/* Sets `split` to how many of the first `outputs` of a stable merge come from the left run. Whatever the keys are,
 * it takes no more from either run than it has. */
#define FIND_SPLIT(split, outputs, left_length, LEFT, right_length, RIGHT)                                             \
    do {                                                                                                               \
        (split) = sub_sat(outputs, right_length);                                                                      \
        for (uint end = min(outputs, left_length); (split) < end;) {                                                   \
            const uint middle = (split) + (end - (split)) / 2;                                                         \
            if (LEFT(middle) <= RIGHT((outputs)-1 - middle))                                                           \
                (split) = middle + 1;                                                                                  \
            else                                                                                                       \
                end = middle;                                                                                          \
        }                                                                                                              \
    } while (0)

/* These share memory with the words of the tile sort. */
typedef CODE __attribute__((may_alias)) shared_code;
typedef ushort __attribute__((may_alias)) shared_slot;

/* Two spare slots in every 32 keep the work-items' writes in different banks. */
#define SLOT_AT(output) ((output) + (output) / 32 * 2)

/* Writes tile number `tile` of `to`, where `from` holds sorted runs of `run` keys and `to` gets runs twice as long.
 * Arrays that overlap in place race with each other, so nothing here relies on the runs being sorted. */
INLINE void merge_tile(const side *to, const side *from, uint length, uint run, uint tile, local uchar *memory,
                       local uint *splits)
{
    local shared_code *const code = (local shared_code *)memory;
    local shared_slot *const sources = (local shared_slot *)(code + CAPACITY);
    const uint id = (uint)get_local_id(0);

    const uint left = tile * CAPACITY / (2 * run) * (2 * run), left_length = min(run, length - left);
    const uint right = left + left_length, right_length = min(run, length - right);
    const uint before = tile * CAPACITY - left, outputs = min(left_length + right_length - before, (uint)CAPACITY);
#define LEFT_IN_RUN(i) code_at(from, left + (i))
#define RIGHT_IN_RUN(i) code_at(from, right + (i))
    SYNC();
    for (uint edge = id; edge < 2; edge += GROUP) {
        uint split;
        FIND_SPLIT(split, before + edge * outputs, left_length, LEFT_IN_RUN, right_length, RIGHT_IN_RUN);
        splits[edge] = split;
    }
    SYNC();

    /* The tile's keys from the left run take its first slots, and those from the right run the rest. */
    const uint left_before = splits[0], right_before = before - left_before;
    const uint lefts = clamp(sub_sat(splits[1], left_before), sub_sat(outputs, right_length - right_before), outputs);
#define SOURCE_OF(slot) ((slot) < lefts ? left + left_before + (slot) : right + right_before + (slot)-lefts)
    for (uint slot = id; slot < outputs; slot += GROUP)
        code[slot] = code_at(from, SOURCE_OF(slot));
    SYNC();

#define LEFT_IN_TILE(i) code[i]
#define RIGHT_IN_TILE(i) code[lefts + (i)]
    const uint first = min(id * (CAPACITY / GROUP), outputs), last = min(first + CAPACITY / GROUP, outputs);
    uint i;
    FIND_SPLIT(i, first, lefts, LEFT_IN_TILE, outputs - lefts, RIGHT_IN_TILE);
    for (uint output = first, j = lefts + first - i; output < last; output++) {
        const uint takes_left = (j == outputs) | ((i < lefts) & (code[i] <= code[min(j, outputs - 1)]));
        sources[SLOT_AT(output)] = (ushort)(takes_left ? i : j);
        i += takes_left;
        j += 1 - takes_left;
    }
    SYNC();

    for (uint output = id; output < outputs; output += GROUP)
        move_element(to, tile * CAPACITY + output, from, SOURCE_OF(sources[SLOT_AT(output)]), MOVES_ALL);
}
