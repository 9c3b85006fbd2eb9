/* A program that holds the outputs of some cases, and calls them as a user's kernel would. */
#pragma once

#include "gen/common/text.h"
#include "test/gen/cases.h"

/* Every output twice, after macros of the names that users are fond of. */
void print_outputs(clrs_text *text, const gen_case *cases, size_t count);

/* `kernel void NAME(global ulong *records, constant ulong *constants)`, for work-groups of one. Work-item w runs case
 * c on record w * count + c. */
void print_kernel(clrs_text *text, const char *name, const gen_case *cases, size_t count);
