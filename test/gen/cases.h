/* The outputs that get tested: every form of call, over the key types, at seeded lengths. */
#pragma once

#include "clrs_gen.h"
#include "test/support/keys.h"

/* The one key type of the user's own. It is stored like a CLRS_U64 and ordered by its low half. */
#define PAIR "struct pair"

typedef struct gen_case {
    clrs_gen_options options;
    clrs_type type;
    unsigned lanes; /* 1 for scalars */
    bool is_pair;
    char name[16];
} gen_case;

/* The lanes of the vector that --in-vector takes. */
static inline unsigned vector_width(const gen_case *c)
{
    unsigned width = 2;
    while (width < c->options.length)
        width *= 2;
    return width;
}

/* The cases that a programming language can express. The caller frees the list. */
gen_case *list_cases(clrs_gen_language language, uint64_t seed, size_t *count);

/* The first line of the case's output, for the caller to give to clrs_gen_free. */
char *command_of(const gen_case *c);

/* One trial of a case is a record of 64-bit slots: two numbers, then three areas of one key or value a slot. Lane l
 * of key i is at i * lanes + l. For `array`, the areas are plain memory instead. */
enum {
    SLOT_COUNT = 0,
    SLOT_RANK = 1,
    AREA = 256,
    SLOT_IN = 16,
    SLOT_OUT = SLOT_IN + AREA,
    SLOT_EXTRA = SLOT_OUT + AREA,
    RECORD = SLOT_EXTRA + AREA,
};

/* An array's trial loads from each address space and stores to a quarter of SLOT_OUT. It then takes the steps in
 * SLOT_EXTRA, each of which is {what, index, value} and gets its result in `value`, and stores to the last quarter. */
enum { QUARTER = AREA / 4, STEPS = 40, STEP_GET = 0, STEP_SET, STEP_PUSH, STEP_CLEAR };
