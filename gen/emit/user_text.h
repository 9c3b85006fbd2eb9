/* The user's own text that goes into an output: names, type names and the expression of --less. What passes here
 * stays on one line, and cannot end a comment, a quoted word of the shell or the statement that it is put in. */
#pragma once

#include "gen/common/text.h"

enum { CLRS_MAX_NAME = 200 };

/* Each says what is wrong with the text, or gives NULL if nothing is. */
const char *clrs_name_fault(const char *name);
const char *clrs_type_name_fault(const char *name, bool may_be_pointer);
const char *clrs_less_fault(const char *less);

/* `less` with its operands renamed to clrs_a and clrs_b, out of reach of the user's macros. */
void clrs_print_less(clrs_text *text, const char *less);
