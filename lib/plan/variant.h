/* A variant is a kernel file with values for its constants. It is all that source generation sees, and the key by which
 * a built program is found. Each new variant costs the user a build, so whatever can be an argument instead is one. */
#pragma once

#include <string.h>

#include "gen/common/text.h"
#include "lib/plan/profile.h"

/* A family lists its constants once, in a constants.inc beside its kernels, as CONSTANT(field, NAME, "meaning").
 * Including that file with CONSTANT defined as one of these two gives the fields of a struct, or the table that
 * describes them. */
#define CLRS_CONSTANT_FIELD(field, name, meaning) uint32_t field;
#define CLRS_CONSTANT_ENTRY(field, name, meaning) {#name, meaning},

/* A table of these ends with a NULL name. */
typedef struct clrs_constant {
    const char *name;
    const char *meaning;
} clrs_constant;

/* The constants that every kernel has. A family's struct of constants begins with these. */
typedef struct clrs_base_constants {
#define CONSTANT CLRS_CONSTANT_FIELD
#include "clsrc/common/constants.inc"
} clrs_base_constants;

extern const clrs_constant clrs_base_table[];

/* For keys of this type on this device: ascending, not stable, in one lane, with one work-item in a group. */
clrs_base_constants clrs_base_constants_for(clrs_type type, const clrs_profile *profile);

/* Sets the sizes of the code and the position, given whether words are `stable`. See clsrc/common/word.cl. */
void clrs_choose_word(clrs_base_constants *constants, bool stable);

/* CONVERTED_SIZE for a job's `type` and `result_type`. */
unsigned clrs_converted_size(clrs_type type, clrs_type result_type);

/* The bytes that one lane of a word takes, padding included. */
unsigned clrs_word_size(const clrs_base_constants *constants);

/* The prelude with which a GPU's kernel is CUDA C++. */
#define CLRS_CUDA_PRELUDE "clsrc/common/cuda.cuh"

enum { CLRS_MAX_TABLES = 4, CLRS_MAX_CONSTANTS = 80 };

typedef struct clrs_kernel {
    const char *file; /* that defines clrs_kernel, by its path in the project */

    /* One after another, these describe the struct of constants, from its beginning. Any fields past them are not
     * printed, and serve only `generate`. */
    const clrs_constant *tables[CLRS_MAX_TABLES];

    /* Prints the file that a kernel includes as "generated/NAME", and returns how many comparators of it a work-item
     * runs on one array. NULL if there is no such file. */
    unsigned (*generate)(clrs_text *text, const char *name, const void *constants);
} clrs_kernel;

/* Its unused constants are 0, so variants are compared and hashed by all of them. */
typedef struct clrs_variant {
    const clrs_kernel *kernel;
    union {
        clrs_base_constants base;
        uint32_t constants[CLRS_MAX_CONSTANTS];
    };
} clrs_variant;

static inline bool clrs_is_same_variant(const clrs_variant *a, const clrs_variant *b)
{
    return a->kernel == b->kernel && memcmp(a->constants, b->constants, sizeof a->constants) == 0;
}
