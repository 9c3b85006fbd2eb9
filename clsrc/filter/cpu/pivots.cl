/* Finds the wanted ranks in a sorted patch for windows that are boxes or balls, after Weiss (2025).
 *
 * Each window has a pivot, which is a word of 32 ranks, and counts its keys below that. Sixteen neighbouring windows
 * slide together, so a vector compares a pixel of each one's edge with its pivot. The pivot then moves to the word with
 * the wanted rank. Which ranks of a word the window holds follows from their pixels' coordinates, again in vectors. */
#pragma once
#include "clsrc/filter/cpu/lane_bits.cl"
#include "clsrc/filter/cpu/sort_pixels.cl"

#define STRIP 16 /* windows */

/* Few CPUs compare unsigned vectors, so words are numbered from here. Missing pixels come after all words. */
#define FIRST_WORD (-0x8000)
#define WORD_OF_MISSING(reason) (0x7FFD + (reason))

typedef struct {
    global const short *words;                   /* of each pixel's rank */
    global const ushort *coordinates[PIVOT_AXES]; /* of each rank's pixel */
    ushort16 sides[PIVOT_AXES];                  /* of the window */
    ushort16 squared_radius;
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
    made.squared_radius = all->squared_radius;
    made.is_ball = all->squared_radius > 0;
    made.is_solid = layout->window_axes > 2;
    UNROLLED
    for (uint i = 0; i < PIVOT_AXES; i++) {
        made.coordinates[i] = coordinates[i] = take_bytes(&memory, count * sizeof(short));
        made.sides[i] = layout->pixels[i] - layout->outputs[i] + 1;
    }

    ROLLED
    for (size_t pixel = 0; p->missing && pixel < count; pixel++)
        words[pixel] = WORD_OF_MISSING(p->missing[pixel]);
    SCALAR_LOOP
    for (size_t rank = 0; rank < p->ranks; rank++)
        words[p->sorted[rank].y] = FIRST_WORD + rank / 32;

    const uint by_width = UINT_MAX / width, by_height = UINT_MAX / height;
    ROLLED
    for (size_t rank = 0; rank < p->ranks; rank += 16) {
        uint16 rest = (uint16)(UNALIGNED(uint16, p->sorted + rank).odd, UNALIGNED(uint16, p->sorted + rank + 8).odd);
        UNALIGNED(ushort16, coordinates[0] + rank) = divide_lanes(&rest, width, by_width);
        UNALIGNED(ushort16, coordinates[1] + rank) = made.is_solid ? divide_lanes(&rest, height, by_height) : convert_ushort16(rest);
        if (made.is_solid)
            UNALIGNED(ushort16, coordinates[2] + rank) = convert_ushort16(rest);
    }
    /* No window holds the rest of the last word. */
    UNALIGNED(ushort16, coordinates[0] + p->ranks) = UNALIGNED(ushort16, coordinates[0] + p->ranks + 16) = 0xFFFF;
    return made;
}

/* A bit for each rank of a word that is held by the window whose box begins at these coordinates. */
INLINE uint members_of(const pivot_patch *v, const ushort16 corner[PIVOT_AXES], size_t word)
{
    uint bits = 0;
    UNROLLED
    for (uint part = 0; part < 32; part += 16) {
        short16 is_outside = 0;
        ushort16 squares = 0;
        UNROLLED
        for (uint i = 0; i < PIVOT_AXES; i++) {
            if (i == 2 && !v->is_solid)
                break;
            const ushort16 within = UNALIGNED(ushort16, v->coordinates[i] + 32 * word + part) - corner[i];
            const ushort16 from_center = within - (v->sides[i] >> (ushort)1);
            is_outside |= within >= v->sides[i];
            squares += from_center * from_center;
        }
        const short16 is_inside = v->is_ball ? ~is_outside & (squares <= v->squared_radius) : ~is_outside;
        bits |= lane_bits(convert_char16(is_inside)) << part;
    }
    return bits;
}

/* How many of the listed pixels have words below each window's pivot. */
INLINE int16 count_below(global const short *words, global const uint *listed, size_t count, short16 pivots)
{
    int16 below = 0;
    for (size_t from = 0; from < count; from += MOST_PIVOT_SIDE) {
        short16 some = 0;
        _Pragma("unroll 4")
        for (size_t i = from; i < min(from + MOST_PIVOT_SIDE, count); i++)
            some -= UNALIGNED(short16, words + listed[i]) < pivots;
        below += convert_int16(some);
    }
    return below;
}

/* Counts of each window's keys. */
typedef struct {
    int16 below_pivot, numbers, present;
} strip_counts;

INLINE void count_keys(strip_counts *counts, const ranked_patch *p, global const short *words, global const uint *listed,
                       uint count, short16 pivots, int change)
{
    counts->below_pivot += change * count_below(words, listed, count, pivots);
    if (p->missing)
        counts->numbers += change * count_below(words, listed, count, WORD_OF_MISSING(IS_NAN));
    if (p->reasons == (IS_NAN | IS_ABSENT))
        counts->present += change * count_below(words, listed, count, WORD_OF_MISSING(IS_ABSENT));
}

/* One window's pivot, with the members of its word. */
typedef struct {
    uint word, below, members;
} pivot;

/* The patch's rank of the key that has `rank` in the window. `allowance` falls by one for each word that is crossed. */
INLINE uint move_pivot(const pivot_patch *v, const ushort16 corner[PIVOT_AXES], pivot *at, uint rank, int *allowance)
{
    for (; at->below > rank; --*allowance) {
        at->members = members_of(v, corner, --at->word);
        at->below -= popcount(at->members);
    }
    for (; at->below + popcount(at->members) <= rank; --*allowance) {
        at->below += popcount(at->members);
        at->members = members_of(v, corner, ++at->word);
    }
    return 32 * at->word + nth_one(at->members, rank - at->below);
}

/* Filters the windows of a strip, which begins with the given line and has so many `lanes`. Their pivots start at
 * `*first_word`, which is left at one that suits the next strip. False if `allowance` runs out. */
INLINE bool slide_strip(const filter *f, global const cpu_layout *all, const patch *b, const ranked_patch *p,
                        const pivot_patch *v, uint line, uint lanes, uint *first_word, int *allowance)
{
    global const patch_layout *const layout = &all->patch;
    const uint count = layout->key_count, edge = layout->edge_count, sliding = v->is_solid ? 2 : 1;
    uint first_pixel;
    place out;
    if (!locate_line(f, layout, b, line, &first_pixel, &out))
        return true;
    global const short *words = v->words + first_pixel;
    union {
        short16 all;
        short lane[STRIP];
    } pivots = {(short)(FIRST_WORD + *first_word)};
    union {
        strip_counts all;
        struct {
            uint below_pivot[STRIP], numbers[STRIP], present[STRIP];
        } lane;
    } counts = {{0, 0, 0}};
    last_wanted wanted = wanted_of_whole(f, count);
    count_keys(&counts.all, p, words, LISTS_OF(all), count, pivots.all, 1);

    for (uint along = 0;; words += layout->step, out = move_output(f, out, sliding, 1)) {
        ushort16 corner[PIVOT_AXES] = {(ushort)(line % layout->outputs[0]),
                                       (ushort)(v->is_solid ? line / layout->outputs[0] : along), (ushort)along};
        ROLLED
        for (uint lane = 0; lane < lanes; lane++, corner[0] += (ushort)1) {
            if (p->missing) {
                const uint numbers = counts.lane.numbers[lane];
                const uint present = p->reasons == IS_NAN ? count : p->reasons == IS_ABSENT ? numbers : counts.lane.present[lane];
                const missing_count missing = {present - numbers, count - present};
                update_wanted(f, count, missing, &wanted);
            }
            pivot at = {pivots.lane[lane] - FIRST_WORD, counts.lane.below_pivot[lane]};
            at.members = members_of(v, corner, at.word);
            KEY lower = 0, upper = 0;
            ROLLED
            for (uint i = 0; i < wanted.ranks.count; i++) {
                upper = pixel_of_rank(p, move_pivot(v, corner, &at, wanted.ranks.rank + i, allowance));
                lower = i == 0 ? upper : lower;
            }
            pivots.lane[lane] = FIRST_WORD + at.word;
            counts.lane.below_pivot[lane] = at.below;
            store_window(f, move_output(f, out, 0, lane), &wanted.ranks, lower, upper);
        }
        if (along == 0)
            *first_word = pivots.lane[lanes - 1] - FIRST_WORD;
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
    enum { LEAST_WORDS = 16, MOST_ALLOWED = 1 << 28 };
    global const patch_layout *const layout = &all->patch;
    const pivot_patch v = list_coordinates(all, p);
    const uint outputs = layout->lines * layout->outputs[layout->window_axes - 1];
    const uint each = min(layout->edge_count + LEAST_WORDS, MOST_ALLOWED / outputs);
    int allowance = outputs * each + p->ranks;
    uint first_word = p->ranks / 64;
    for (uint first = 0; first < layout->lines; first += layout->outputs[0])
        for (uint x = 0; x < b->outputs[0] && !IS_STOPPING(); x += STRIP)
            if (!slide_strip(f, all, b, p, &v, first + x, min(b->outputs[0] - x, (uint)STRIP), &first_word, &allowance))
                return false;
    return true;
}
