/* The twelve types of numbers, and times, which only the library takes. */
#pragma once

enum { CLRS_KEY_TYPES = 12 };

typedef enum clrs_key_kind { CLRS_KEY_SIGNED, CLRS_KEY_UNSIGNED, CLRS_KEY_FLOAT, CLRS_KEY_TIME } clrs_key_kind;

typedef struct clrs_key_type {
    const char *name;    /* "f32" */
    const char *cl_name; /* "float"; NULL where OpenCL C has no such type */
    unsigned size;       /* in bytes */
    clrs_key_kind kind;
    unsigned fraction_bits; /* floats: the stored bits of the significand */
} clrs_key_type;

/* `type` is a clrs_type, 1 to CLRS_KEY_TYPES, or the next for times. NULL for any other number. */
const clrs_key_type *clrs_key_type_of(unsigned type);

/* The signed or unsigned integer type of 1, 2, 4 or 8 bytes. */
const clrs_key_type *clrs_integer_type(unsigned size, clrs_key_kind kind);

/* OpenCL C's signed integer of 1, 2, 4 or 8 bytes. A "u" before it names the unsigned one. */
const char *clrs_integer_name(unsigned size);
