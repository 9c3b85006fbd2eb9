/* Refuses options that are wrong, or make no sense together. */
#pragma once

#include "gen/emit/refusal.h"

/* `given` is the set of options that were asked for. `options` cannot tell that, since a command line may ask for an
 * option with its default value. */
bool clrs_check_options(const clrs_gen_options *options, unsigned given, clrs_refusal *refusal);
