/* From checked options to text. C works out what varies, the templates of gen/emit/templates/ say the rest, and the
 * table of a language spells it. */
#pragma once

#include "gen/emit/options.h"

/* Appends the output. A fault is a mistake of the generator's own, never of the options. */
clrs_template_fault clrs_emit(clrs_text *text, const clrs_gen_options *options);

/* Each sets $BODY and the variables that only its templates use. `key` is NULL for a type of the user's own. */
void clrs_describe_function(clrs_variables *v, const clrs_gen_options *options, const clrs_key_type *key);
void clrs_describe_array(clrs_variables *v, const clrs_gen_options *options, const clrs_key_type *key);

/* Sets $COMPARATORS and $SIZE, for the network that a sort, median or select needs. */
void clrs_describe_network(clrs_variables *v, const clrs_gen_options *options);
