/* Refuses the names of outputs and of types with which the output would not compile. */
#pragma once

#include "gen/emit/refusal.h"

/* For options whose texts have passed the checks of user_text.h. */
bool clrs_check_names(const clrs_gen_options *options, clrs_refusal *refusal);
