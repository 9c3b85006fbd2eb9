/* Prints a network as OpenCL C. */
#pragma once

#include "gen/common/text.h"
#include "gen/network/network.h"

/* One layer a line, indented for a function's body. A comparator is `PREFIXCE(low, high);`, or `PREFIXMIN` or
 * `PREFIXMAX` where only wire `low` or only wire `high` is used later. The caller defines those three macros. */
void clrs_print_network(clrs_text *text, const clrs_net *net, const char *prefix);

/* "25 comparators, depth 7" */
void clrs_print_network_size(clrs_text *text, const clrs_net *net);

/* A kernel's function `name(type *wire)`, with these declarations of its `variables`. Returns the network's size. */
unsigned clrs_print_network_function(clrs_text *text, const char *name, const char *type, const char *variables,
                                     const clrs_net *net);
