/* What the printer needs to know of a language. The tables are in gen/emit/languages/. */
#pragma once

#include "clrs_gen.h"
#include "gen/common/key_type.h"
#include "gen/emit/spelling.h"

/* The names of one key type. 16-bit floats have those of u16, since they are passed as their bits. */
typedef struct clrs_type_names {
    const char *scalar; /* NULL if the language lacks the type */
    const char *vector; /* a template, with $1 for the number of lanes */
} clrs_type_names;

/* A list of words has a space on either side of each. In a word, # stands for a number and * for any characters. */
typedef struct clrs_language {
    const char *option; /* "glsl" */
    const char *title;  /* "GLSL" */

    /* What differs from clrs_c_spellings, which says what each name means. The second table overrides the first. */
    const clrs_definition *spellings[2];

    clrs_type_names types[CLRS_KEY_TYPES]; /* in the order of clrs_key_type_of */
    const char *lacks_types;               /* why some are missing */
    unsigned widest_vector;                /* in lanes; 0 if there are no vectors */

    /* Lists of the words that cannot name an output, beside those of `types`. */
    const char *other_types[2]; /* the built-in types, which may be a payload's */
    const char *reserved[3];    /* the keywords */
    const char *declared[4];    /* the macros, variables and functions that an output cannot hide or overload */
    const char *highp_types;    /* the list of types that lose precision unless they are declared highp */

    bool is_data;        /* it describes a network, and has no functions */
    bool computes_lanes; /* one operation serves all lanes; else a function is called for each lane in turn */
    bool has_c_types;    /* a type may be named by several words, as in 'struct hit' */
    bool has_pointers;   /* a payload may be one */
    bool has_arrays;     /* `array` can be written in it */
    bool cannot_zero;    /* there is no way to write a zero of any type */
    bool plain_names;    /* names with a double underscore are an error, and so are those that start with gl_ */
} clrs_language;

/* NULL if there is no such language. */
const clrs_language *clrs_language_of(clrs_gen_language language);

const clrs_type_names *clrs_names_of(const clrs_language *language, const clrs_key_type *key);

/* The key type with this short name or OpenCL name, in any letter case, or with this name in `language`; else NULL. */
const clrs_key_type *clrs_key_type_named(const clrs_language *language, const char *name);

/* The key type that a payload of this name stands for, or NULL if the name is to be printed as it is. */
const clrs_key_type *clrs_payload_type_named(const clrs_language *language, const char *name);

/* Whether the name is one of the language's keywords or key types. */
bool clrs_is_reserved(const clrs_language *language, const char *name);

bool clrs_is_builtin_type(const clrs_language *language, const char *name);

/* Whether the language's compiler or standard headers declare a macro, a variable or a function of that name. */
bool clrs_is_declared(const clrs_language *language, const char *name);

/* `list` may be NULL. */
bool clrs_is_listed(const char *word, const char *list);

/* Whether `name` is OpenCL's `scalar` or one of its vectors. */
bool clrs_is_type_of(const char *name, const char *scalar);
