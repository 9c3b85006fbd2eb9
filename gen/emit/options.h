/* The generator's options: their names, and which of them make sense together. */
#pragma once

#include "gen/emit/language.h"

/* In the order in which an output's first line gives them. */
typedef enum clrs_option {
    CLRS_OPTION_LANGUAGE,
    CLRS_OPTION_TYPE,
    CLRS_OPTION_LENGTH,
    CLRS_OPTION_NETWORK,
    CLRS_OPTION_DESCENDING,
    CLRS_OPTION_RANK,
    CLRS_OPTION_MEDIAN,
    CLRS_OPTION_SKIP_NAN,
    CLRS_OPTION_NO_NAN,
    CLRS_OPTION_PAYLOAD,
    CLRS_OPTION_RUNTIME_COUNT,
    CLRS_OPTION_IN_VECTOR,
    CLRS_OPTION_LANES,
    CLRS_OPTION_LESS,
    CLRS_OPTION_ALIGN,
    CLRS_OPTION_NAME,
    CLRS_OPTIONS,
} clrs_option;

/* A set of options has this bit for each. */
#define CLRS_BIT(option) (1U << CLRS_OPTION_##option)

typedef enum clrs_option_kind {
    CLRS_TAKES_NOTHING,
    CLRS_TAKES_NUMBER,
    CLRS_TAKES_CHOICE,
    CLRS_TAKES_TEXT
} clrs_option_kind;

typedef struct clrs_option_info {
    const char *name;
    size_t offset; /* of its field: a pointer for text, else a uint32_t */
    clrs_option_kind kind;
    unsigned whats;                        /* a bit for each clrs_gen_what that takes it */
    const char *(*choice)(uint32_t value); /* the name of each choice from 0, then NULL */
} clrs_option_info;

const clrs_option_info *clrs_option_info_of(clrs_option option);

/* "sort", ...; NULL if there is no such thing. */
const char *clrs_what_name(clrs_gen_what what);

/* The name of the first option of a set that is not empty. */
const char *clrs_first_option(unsigned options);

/* The key type that --type names. NULL if there is no --type, or if it is one of the user's own. */
const clrs_key_type *clrs_key_of(const clrs_gen_options *options);

/* The lanes of the vector that --lanes or --in-vector asks for, or 0. */
unsigned clrs_vector_lanes(const clrs_gen_options *options);

/* Whether this is a select that can be asked at run time for a rank that does not exist. */
bool clrs_may_lack_rank(const clrs_gen_options *options);

/* The set of options that are not zero. */
unsigned clrs_options_given(const clrs_gen_options *options);

/* The command that makes this output, spelt the same however it was asked for. */
void clrs_print_command(clrs_text *text, const clrs_gen_options *options);
