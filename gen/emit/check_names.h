/* Refuses the names of outputs and of types with which the output would not compile. */
#ifndef CLRS_GEN_EMIT_CHECK_NAMES_H
#define CLRS_GEN_EMIT_CHECK_NAMES_H

#include "gen/emit/refusal.h"

/* For options whose texts have passed the checks of user_text.h. */
bool clrs_check_names(const clrs_gen_options *options, clrs_refusal *refusal);

#endif
