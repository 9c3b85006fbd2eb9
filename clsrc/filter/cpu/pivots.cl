/* Finds the wanted ranks in a sorted patch for windows that are boxes or balls, after Weiss (2025).
 *
 * Each window has a pivot, which is the start of a word of 32 ranks, and counts its keys below that. Sixteen
 * neighbouring windows slide together, so a vector compares a pixel of each one's edge with its pivot. The pivot then
 * moves to the word with the wanted rank. Which ranks of a word the window holds follows from their pixels'
 * coordinates, again in vectors. */
#pragma once
#include "clsrc/filter/cpu/lane_bits.cl"
#include "clsrc/filter/cpu/sort_pixels.cl"

#define STRIP 16 /* windows */

/* Few CPUs compare unsigned vectors, so what is compared counts from here. */
#define LEAST_SHORT (-0x8000)

/* Missing pixels come after all words. */
#define WORD_OF_MISSING(reason) (0x7FFD + (reason))

typedef struct {
    global const short *words;                                      /* of each pixel's rank */
    global const short *coordinates[PIVOT_AXES];                    /* of each rank's pixel */
    short16 sides[PIVOT_AXES], centers[PIVOT_AXES], squared_radius; /* of the window; each plus LEAST_SHORT */
    bool is_ball, is_solid;
} pivot_patch;

/* Replaces each number by its quotient, and returns the remainders. */
INLINE ushort16 divide_lanes(uint16 *numbers, uint divisor, uint reciprocal)
{
    const uint16 estimate = mul_hi(*numbers, (uint16)reciprocal), rest = *numbers - estimate * divisor;
    *numbers = rest >= divisor ? estimate + 1u : estimate;
    return convert_ushort16(rest >= divisor ? rest - divisor : rest);
}

/* Takes the memory of `spare`. */
INLINE pivot_patch list_coordinates(global const cpu_layout *all, const ranked_patch *p)
{
    global const patch_layout *const layout = &all->patch;
    const uint count = layout->pixel_count, width = layout->pixels[0], height = layout->pixels[1];
    global uchar *memory = (global uchar *)p->spare;
    global short *restrict const words = take_bytes(&memory, count * sizeof(short));
    global ushort *coordinates[PIVOT_AXES];
    pivot_patch made;
    made.words = words;
    made.squared_radius = (short)(LEAST_SHORT + all->squared_radius);
    made.is_ball = all->squared_radius > 0;
    made.is_solid = layout->window_axes > 2;
    UNROLLED
    for (uint i = 0; i < PIVOT_AXES; i++) {
        const int side = layout->pixels[i] - layout->outputs[i] + 1;
        coordinates[i] = take_bytes(&memory, count * sizeof(short));
        made.coordinates[i] = (global const short *)coordinates[i];
        made.sides[i] = (short)(LEAST_SHORT + side);
        made.centers[i] = (short)(LEAST_SHORT + side / 2);
    }

    ROLLED
    for (size_t pixel = 0; p->missing && pixel < count; pixel++)
        words[pixel] = WORD_OF_MISSING(p->missing[pixel]);
    SCALAR_LOOP
    for (size_t rank = 0; rank < p->ranks; rank++)
        words[p->sorted[rank].y] = LEAST_SHORT + rank / 32;

    const uint by_width = UINT_MAX / width, by_height = UINT_MAX / height;
    ROLLED
    for (size_t rank = 0; rank < p->ranks; rank += 16) {
        uint16 rest = (uint16)(UNALIGNED(uint16, p->sorted + rank).odd, UNALIGNED(uint16, p->sorted + rank + 8).odd);
        UNALIGNED(ushort16, coordinates[0] + rank) = divide_lanes(&rest, width, by_width);
        UNALIGNED(ushort16, coordinates[1] + rank) =
            made.is_solid ? divide_lanes(&rest, height, by_height) : convert_ushort16(rest);
        if (made.is_solid)
            UNALIGNED(ushort16, coordinates[2] + rank) = convert_ushort16(rest);
    }
    /* A search reads up to two words past either end, which no window must hold. */
    UNROLLED
    for (uint i = 0; i < 64; i += 16)
        UNALIGNED(ushort16, coordinates[0] - 64 + i) = UNALIGNED(ushort16, coordinates[0] + p->ranks + i) = 0xFFFF;
    return made;
}

/* The lanes from `rank` on whose pixels the window holds. `corner` is where its box begins, plus LEAST_SHORT. */
INLINE short16 are_members(const pivot_patch *v, const ushort16 corner[PIVOT_AXES], int rank, bool is_solid,
                           bool is_ball)
{
    short16 is_inside = -1;
    ushort16 squares = (ushort)LEAST_SHORT;
    UNROLLED
    for (uint i = 0; i < PIVOT_AXES; i++)
        if (i < 2 || is_solid) {
            const ushort16 within = UNALIGNED(ushort16, v->coordinates[i] + rank) - corner[i];
            const ushort16 from_center = within - as_ushort16(v->centers[i]);
            is_inside &= as_short16(within) < v->sides[i];
            squares += from_center * from_center;
        }
    return is_ball ? is_inside & (as_short16(squares) <= v->squared_radius) : is_inside;
}

/* The same as bits, for a word and the next. */
INLINE uint2 members_of(const pivot_patch *v, const ushort16 corner[PIVOT_AXES], int word)
{
#define WORD_AT(rank, solid, ball)                                                                                     \
    lane_bits_of_two(are_members(v, corner, rank, solid, ball), are_members(v, corner, rank + 16, solid, ball))
#define TWO_WORDS(solid, ball) (uint2)(WORD_AT(32 * word, solid, ball), WORD_AT(32 * word + 32, solid, ball))
    if (v->is_solid)
        return v->is_ball ? TWO_WORDS(true, true) : TWO_WORDS(true, false);
    return v->is_ball ? TWO_WORDS(false, true) : TWO_WORDS(false, false);
}

/* How many of the listed pixels have words below each window's pivot. */
INLINE int16 count_below(global const short *words, global const uint *listed, size_t count, short16 pivots)
{
    int16 below = 0;
    for (size_t from = 0; from < count; from += MOST_PIVOT_SIDE) {
        short16 some = 0;
        _Pragma("unroll 4") for (size_t i = from; i < min(from + MOST_PIVOT_SIDE, count); i++) some -=
            UNALIGNED(short16, words + listed[i]) < pivots;
        below += convert_int16(some);
    }
    return below;
}

/* Counts of each window's keys. */
typedef struct {
    int16 below_pivot, numbers, present;
} strip_counts;

INLINE void count_keys(strip_counts *counts, const ranked_patch *p, global const short *words,
                       global const uint *listed, uint count, short16 pivots, int change)
{
    counts->below_pivot += change * count_below(words, listed, count, pivots);
    if (p->missing)
        counts->numbers += change * count_below(words, listed, count, WORD_OF_MISSING(IS_NAN));
    if (p->reasons == (IS_NAN | IS_ABSENT))
        counts->present += change * count_below(words, listed, count, WORD_OF_MISSING(IS_ABSENT));
}

typedef struct {
    int word;
    uint below;
} pivot;

/* The patch's rank of the key that has `rank` in the window. The pivot ends as near to it as it can, so that the next
 * is nearly always within two words, and no branch depends on the direction. `allowance` falls with each two words. */
INLINE uint move_pivot(const pivot_patch *v, const ushort16 corner[PIVOT_AXES], pivot *at, uint rank, int *allowance)
{
    const int down = -(int)(at->below > rank);
    uint left = down ? at->below - 1 - rank : rank - at->below; /* keys to pass before the wanted one */
    int word = at->word + 2 * down;
    uint2 members;
    uint ones;
    for (;; word += 2 + 4 * down, left -= ones, --*allowance) {
        members = members_of(v, corner, word);
        ones = popcount(members.x) + popcount(members.y);
        if (left < ones)
            break;
    }
    const uint among_two = down ? ones - 1 - left : left, is_second = among_two >= popcount(members.x);
    const uint bits = is_second ? members.y : members.x, among_one = among_two - (is_second ? popcount(members.x) : 0);
    const uint found = 32 * (word + is_second) + nth_one(bits, among_one);
    at->word = (found + 16) / 32;
    at->below = rank - among_one + (popcount(bits) & -(found / 16 % 2));
    return found;
}

/* Filters the windows of a strip, whose first line is at (x, y) of the patch. Their pivots start at
 * `*first_word`, which is left at one that suits the next strip. False if `allowance` runs out. */
INLINE bool slide_strip(const filter *f, global const cpu_layout *all, const patch *b, const ranked_patch *p,
                        const pivot_patch *v, uint x, uint y, uint *first_word, int *allowance)
{
    global const patch_layout *const layout = &all->patch;
    const uint count = layout->key_count, edge = layout->edge_count, sliding = v->is_solid ? 2 : 1;
    const uint lanes = min(b->outputs[0] - x, (uint)STRIP);
    uint first_pixel;
    place out;
    if (!locate_line(f, layout, b, y * layout->outputs[0] + x, &first_pixel, &out))
        return true;
    global const short *words = v->words + first_pixel;
    union {
        short16 all;
        short lane[STRIP];
    } pivots = {(short)(LEAST_SHORT + *first_word)};
    union {
        strip_counts all;
        struct {
            uint below_pivot[STRIP], numbers[STRIP], present[STRIP];
        } lane;
    } counts = {{0, 0, 0}};
    ranked_batch *const batch = p->batch;
    last_wanted wanted = {{0, 0}, p->whole};
    count_keys(&counts.all, p, words, LISTS_OF(all), count, pivots.all, 1);

    for (uint along = 0;; words += layout->step, out = move_output(f, out, sliding, 1)) {
        ushort16 corner[PIVOT_AXES] = {(ushort)(LEAST_SHORT + x), (ushort)(LEAST_SHORT + (v->is_solid ? y : along)),
                                       (ushort)(LEAST_SHORT + along)};
        ROLLED
        for (uint lane = 0; lane < lanes; lane++, corner[0] += (ushort)1) {
            if (p->missing) {
                const uint numbers = counts.lane.numbers[lane];
                const uint present = p->reasons == IS_NAN      ? count
                                     : p->reasons == IS_ABSENT ? numbers
                                                               : counts.lane.present[lane];
                const missing_count missing = {present - numbers, count - present};
                update_wanted(f, count, missing, &wanted);
            }
            pivot at = {pivots.lane[lane] - LEAST_SHORT, counts.lane.below_pivot[lane]};
            uint lower = 0, upper = 0;
            ROLLED
            for (uint i = 0; i < wanted.ranks.count; i++) {
                upper = move_pivot(v, corner, &at, wanted.ranks.rank + i, allowance);
                lower = i == 0 ? upper : lower;
            }
            pivots.lane[lane] = LEAST_SHORT + at.word;
            counts.lane.below_pivot[lane] = at.below;
            batch->lower[lane] = lower;
            batch->upper[lane] = upper;
            if (p->has_gaps)
                NOTE_WANTED(&batch->windows, lane, wanted.ranks);
        }
        output_line to = line_from(f, out, 0);
        store_ranks(f, &to, lanes, p);
        if (along == 0)
            *first_word = pivots.lane[lanes - 1] - LEAST_SHORT;
        if (*allowance < 0 || ++along == b->outputs[sliding])
            return *allowance >= 0;
        count_keys(&counts.all, p, words, LISTS_OF(all) + count, edge, pivots.all, -1);
        count_keys(&counts.all, p, words, LISTS_OF(all) + count + edge, edge, pivots.all, 1);
    }
}

/* A pivot may have to cross most of the patch at every step, as in stripes beside a grey area. So this gives up, and
 * returns false, when it has taken about as long as a bitset would. */
INLINE bool filter_by_pivots(const filter *f, global const cpu_layout *all, const patch *b, const ranked_patch *p)
{
    enum { LEAST_STEPS = 12, MOST_ALLOWED = 1 << 28 };
    global const patch_layout *const layout = &all->patch;
    const pivot_patch v = list_coordinates(all, p);
    const uint outputs = layout->lines * layout->outputs[layout->window_axes - 1];
    const uint each = min(layout->edge_count / 2 + LEAST_STEPS, MOST_ALLOWED / outputs);
    int allowance = outputs * each + p->ranks;
    uint first_word = p->ranks / 64;
    for (uint y = 0; y < layout->lines / layout->outputs[0]; y++)
        for (uint x = 0; x < b->outputs[0] && !IS_STOPPING(); x += STRIP)
            if (!slide_strip(f, all, b, p, &v, x, y, &first_word, &allowance))
                return false;
    return true;
}
