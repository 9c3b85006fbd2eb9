/* The tables of spellings and of templates that clrs-gen and kernel_floats.c share. */
#pragma once

#include "gen/emit/template.h"

/* How C spells what the templates need, with the meaning of each name. The table of a language overrides what that
 * language spells another way. */
extern const clrs_definition clrs_c_spellings[];

/* What OpenCL C spells another way. */
extern const clrs_definition clrs_opencl_spellings[];

/* $FLOATORDER and $FLOATMEAN: float_order.in and float_mean.in. */
extern const clrs_definition clrs_float_templates[];
