/* What the keys of each array look like. Both C and arrange.cl read this. */
#pragma once

typedef enum key_pattern {
    PATTERN_RANDOM,
    PATTERN_SORTED,
    PATTERN_REVERSED,
    PATTERN_EQUAL,
    PATTERN_FEW_VALUES, /* eight, in random order */
    PATTERN_CROWDED,    /* neighbouring floats, but for one in 64 that is far away */
    PATTERN_BELL,       /* nearly a normal distribution about 0, as of logits */
    PATTERN_NESTED,   /* two crowds side by side, and a few keys at every scale around them: the worst for histograms */
    PATTERN_MEASURED, /* a bell about 100 with a deviation of 5, but for one in 100 that is up to 1,000 greater */
    PATTERN_PHOTO,    /* only for filters, and from a file */
    PATTERNS,
} key_pattern;
