/* Vectors whose lanes are also reached one by one. */
#pragma once

#include "clsrc/common/word.cl"

/* A vector whose lanes can be indexed. */
#define LANES_OF(scalar)                                                                                               \
    union {                                                                                                            \
        VECTOR(scalar) all;                                                                                            \
        scalar lane[LANES];                                                                                            \
    }

/* One rank of a tile, as a word of vectors and lane by lane. */
typedef union {
    word all;
    struct {
        CODE code[LANES];
#if PAIRED
        POSITION position[LANES];
#endif
    } lane;
} word_row;
