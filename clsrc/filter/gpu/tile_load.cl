/* A GPU's work-group loads its patch's pixels in local memory, which encodes each key and applies the border once. */
#pragma once
#include "clsrc/filter/filter.cl"
#include "clsrc/filter/tile/patch.cl"

#define HALF_X (PATCH_X / HALVES)
#define VECTORS_IN_ROW (PITCH / 4)
#define VECTORS (LOADED_ROWS * VECTORS_IN_ROW)

/* A word holds one code, or the top 16 bits of two. Four words of a row are a vector. */
typedef CODE local_word;
typedef PASTE(CODE, 4) vector;
typedef PASTE(KEY, 4) four_keys;

INLINE local_word word_of(KEY left, KEY right)
{
#if HALVES == 2
    return (CODE)((UCODE)encode(left) >> 16) | encode(right);
#else
    return encode(left);
#endif
}

INLINE KEY pixel_in(local_word word, uint half_)
{
    return PIXEL_OF_CODE(HALVES == 2 && half_ == 0 ? (CODE)((UCODE)word << 16) : word);
}

/* `halves` has a bit for each half of the word that is to be the greatest pixel. */
INLINE local_word with_greatest(local_word word, uint halves)
{
#if HALVES == 2
    const uint bits = (halves & 1 ? 0xFFFFu : 0) | (halves & 2 ? 0xFFFF0000u : 0);
    return (word & ~bits) | (((UCODE)PADDING >> 16 | PADDING) & bits);
#else
    return PADDING;
#endif
}

#if HALVES == 1
#define MIN_OF(a, b) (a < b ? a : b)
#define MAX_OF(a, b) (a < b ? b : a)
#elif PTX_CAPABILITY >= 9
#if IS_UNSIGNED
#define PAIR_OPERANDS ".u16x2 %0, %1, %2;"
#else
#define PAIR_OPERANDS ".s16x2 %0, %1, %2;"
#endif
INLINE local_word MIN_OF(local_word a, local_word b)
{
    __asm__("min" PAIR_OPERANDS : "=r"(a) : "r"(a), "r"(b));
    return a;
}

INLINE local_word MAX_OF(local_word a, local_word b)
{
    __asm__("max" PAIR_OPERANDS : "=r"(a) : "r"(a), "r"(b));
    return a;
}
#elif IS_UNSIGNED
#define MIN_OF(a, b) as_uint(min(as_ushort2(a), as_ushort2(b)))
#define MAX_OF(a, b) as_uint(max(as_ushort2(a), as_ushort2(b)))
#else
#define MIN_OF(a, b) as_int(min(as_short2(a), as_short2(b)))
#define MAX_OF(a, b) as_int(max(as_short2(a), as_short2(b)))
#endif

/* `greatest` follows the loaded words, which tells whether there is a NaN among them. */
INLINE vector vector_of(four_keys left, four_keys right, local_word *greatest)
{
    const local_word a = word_of(left.s0, right.s0), b = word_of(left.s1, right.s1);
    const local_word c = word_of(left.s2, right.s2), d = word_of(left.s3, right.s3);
    const local_word ab = MAX_OF(a, b), cd = MAX_OF(c, d), all_four = MAX_OF(ab, cd), before = *greatest;
    *greatest = MAX_OF(before, all_four);
    return MAKE(vector)(a, b, c, d);
}

/* For a patch whose loaded pixels are all inside the input, in contiguous rows. All the loads are under way at once. */
INLINE void load_inside(global const KEY *first, const grid_numbers *grid, bool is_aligned, local vector *vectors,
                        local_word *greatest)
{
    four_keys loaded[(VECTORS + GROUP - 1) / GROUP][HALVES];
    UNROLLED
    for (uint i = 0; i < (VECTORS + GROUP - 1) / GROUP; i++) {
        const uint at = min(ITEM_ID + i * GROUP, (uint)VECTORS - 1);
        const uint row = at / VECTORS_IN_ROW, y = LOADED_Z == 1 ? row : row % LOADED_Y;
        global const KEY *const keys_at =
            first + (distance_t)(at % VECTORS_IN_ROW * 4 + (LOADED_ROWS == 1 ? 0 : y * grid->axes[1].in_stride) +
                                 (LOADED_Z == 1 ? 0 : row / LOADED_Y * grid->axes[2].in_stride));
        UNROLLED
        for (uint h = 0; h < HALVES; h++)
            loaded[i][h] =
                is_aligned ? *(global const four_keys *)(keys_at + h * HALF_X) : vload4(0, keys_at + h * HALF_X);
    }
    UNROLLED
    for (uint i = 0; i < (VECTORS + GROUP - 1) / GROUP; i++)
        if ((i + 1) * GROUP <= VECTORS || ITEM_ID + i * GROUP < VECTORS)
            vectors[ITEM_ID + i * GROUP] = vector_of(loaded[i][0], loaded[i][HALVES - 1], greatest);
}

/* For any other patch. A work-item keeps to one column of vectors, so that it applies the border along x only once, and
 * takes several rows at a time, so that it seldom waits for a load. */
INLINE void load_anywhere(global const KEY *in, const grid_numbers *grid, const patch *b, local vector *vectors,
                          local_word *greatest)
{
    enum {
        ACROSS = VECTORS_IN_ROW < GROUP ? VECTORS_IN_ROW : GROUP,
        DOWN = GROUP / ACROSS,
        AT_A_TIME = LOADED_ROWS <= DOWN ? 1 : 4 / HALVES,
    };
    ROLLED
    for (uint column = ITEM_ID % ACROSS; column < VECTORS_IN_ROW && ITEM_ID < ACROSS * DOWN; column += ACROSS) {
        index_t x[HALVES][4];
        UNROLLED
        for (uint i = 0; i < HALVES * 4; i++)
            x[i / 4][i % 4] = find_column(grid, b, column * 4 + i / 4 * HALF_X + i % 4);
        ROLLED
        for (uint row = ITEM_ID / ACROSS; row < LOADED_ROWS; row += AT_A_TIME * DOWN) {
            index_t row_at[AT_A_TIME];
            four_keys loaded[AT_A_TIME][HALVES];
            UNROLLED
            for (uint i = 0; i < AT_A_TIME; i++)
                row_at[i] = row + i * DOWN < LOADED_ROWS ? find_row(grid, b, row + i * DOWN) : NOWHERE;
            UNROLLED
            for (uint i = 0; i < AT_A_TIME * HALVES; i++) {
                const index_t at = row_at[i / HALVES], *const xs = x[i % HALVES];
                loaded[i / HALVES][i % HALVES] =
                    MAKE(four_keys)(key_at(in, grid, at, xs[0]), key_at(in, grid, at, xs[1]),
                                    key_at(in, grid, at, xs[2]), key_at(in, grid, at, xs[3]));
            }
            UNROLLED
            for (uint i = 0; i < AT_A_TIME; i++)
                if (row + i * DOWN < LOADED_ROWS)
                    vectors[(row + i * DOWN) * VECTORS_IN_ROW + column] =
                        vector_of(loaded[i][0], loaded[i][HALVES - 1], greatest);
        }
    }
}

/* Returns whether this work-item loaded a NaN. */
INLINE bool load_patch(global const KEY *in, const grid_numbers *grid, const patch *b, local vector *vectors)
{
    const axis_numbers *const axes = grid->axes;
    const index_t x = b->x * CHANNELS - LEAD;
    local_word greatest = 0;
    if (axes[0].in_stride == 1 && is_inside(x, (HALVES - 1) * HALF_X + PITCH, axes[0].inputs * CHANNELS) &&
        is_inside(b->y, LOADED_Y, axes[1].inputs) && is_inside(b->z, LOADED_Z, axes[2].inputs)) {
        global const KEY *const first = in + (b->in_at + x + b->y * axes[1].in_stride + b->z * axes[2].in_stride);
        if (HALF_X % 4 == 0 &&
            ((uint)(size_t)first / KEY_SIZE | (uint)axes[1].in_stride | (uint)axes[2].in_stride) % 4 == 0)
            load_inside(first, grid, true, vectors, &greatest);
        else
            load_inside(first, grid, false, vectors, &greatest);
    } else {
        load_anywhere(in, grid, b, vectors, &greatest);
    }
    return COUNTS_NANS && (pixel_in(greatest, 0) > LAST_NUMBER_PIXEL || pixel_in(greatest, 1) > LAST_NUMBER_PIXEL);
}
