/* Refuses what the chosen language cannot express. */
#ifndef CLRS_GEN_EMIT_CHECK_LANGUAGE_H
#define CLRS_GEN_EMIT_CHECK_LANGUAGE_H

#include "gen/emit/refusal.h"

/* For options whose numbers and texts are valid. `given` is the set of those that were asked for. */
bool clrs_check_language(const clrs_gen_options *options, unsigned given, clrs_refusal *refusal);

#endif
