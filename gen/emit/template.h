/* Fills in templates: the *.in files, and the spellings in the table of a language.
 *
 *     $WORD                  the value of that name, which is all capitals. A value is a template too.
 *     $WORD(x, y)            the same, where the value uses $1 and $2: they stand for the arguments
 *     $_                     short for $PREFIX, which starts the names that an output keeps to itself
 *
 * These start a line:
 *
 *     @if WORD, @elif WORD   keeps the lines up to @elif, @else or @end if the value is not empty (!WORD: if it is)
 *     @each WORD text        repeats the text as often as the value says. $I counts from 0, and $X is the word of
 *                            $COMPONENTS at that place.
 *     @define WORD text      gives the name a value
 *     @macro WORD(i, j) text the same, for code that is used many times. Where $PREPROCESSOR is not empty, it prints
 *                            a #define with those parameters, makes $WORD(x, y) a call of it, and adds an #undef to
 *                            $UNDEFINE. Without `text`, the value is the lines up to @endmacro.
 *     @rem text              a comment on the template
 *
 * A name that has no value is an error, in a condition too, so that a misspelt one cannot silently drop code.
 * A line that ends with a value gets no newline if the value ends with one. Users' text holds no $ or @. */
#pragma once

#include "gen/common/text.h"

enum { CLRS_MAX_VARIABLES = 96, CLRS_MAX_DEFINITION_TABLES = 6 };

/* A row of a table of fixed values. A table ends with {0}. */
typedef struct clrs_definition {
    const char *name;
    const char *value;
} clrs_definition;

/* The names that a template can use. Starts as {0}. As with a text, running out of memory is reported at the end. */
typedef struct clrs_variables {
    unsigned count;
    const char *names[CLRS_MAX_VARIABLES];
    clrs_text values[CLRS_MAX_VARIABLES];
    unsigned table_count;
    const clrs_definition *tables[CLRS_MAX_DEFINITION_TABLES];
} clrs_variables;

/* Adds fixed values. A later table overrides an earlier one, and a variable overrides them all. */
void clrs_add_definitions(clrs_variables *variables, const clrs_definition *table);

/* The value to append to, empty at first. `name` must outlive `variables`. */
clrs_text *clrs_variable(clrs_variables *variables, const char *name);

#define CLRS_SET(variables, name, ...) clrs_text_add(clrs_variable(variables, name), __VA_ARGS__)

/* A variable for conditions: "1" or empty. */
void clrs_set_flag(clrs_variables *variables, const char *name, bool value);

/* The first mistake in a template, as in "$TYPO has no value". Empty if there is none. */
typedef struct clrs_template_fault {
    char message[96];
} clrs_template_fault;

/* Appends the filled template to `text`, and frees the variables. A fault also marks `text` as failed. */
clrs_template_fault clrs_fill_template(clrs_text *text, const char *pattern, clrs_variables *variables);
