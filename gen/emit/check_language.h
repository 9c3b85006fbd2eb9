/* Refuses what the chosen language cannot express. */
#pragma once

#include "gen/emit/refusal.h"

/* For options whose numbers and texts are valid. `given` is the set of those that were asked for. */
bool clrs_check_language(const clrs_gen_options *options, unsigned given, clrs_refusal *refusal);
