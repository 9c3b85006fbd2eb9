#include "lib/plan/sort/kernels.h"

#include "gen/network/print.h"

const clrs_constant clrs_sort_table[] = {
#define CONSTANT CLRS_CONSTANT_ENTRY
#include "clsrc/sort/constants.inc"
    {NULL, NULL},
};

/* ---- generated/networks.cl, for clsrc/sort/network.cl ---- */

/* The wires whose keys are read after the network. */
static uint64_t wanted_ranks(const clrs_sort_constants *constants)
{
    const unsigned lower = (constants->wires - 1) / 2, upper = constants->wires / 2;
    if (constants->job.operation == OPERATION_REARRANGE)
        return 0;
    if (constants->job.finds_middle && !constants->is_medium)
        return clrs_net_ranks(0, upper + 1);
    if (constants->job.operation == OPERATION_QUANTILE)
        return clrs_net_ranks(0, constants->wires);
    if (constants->job.operation != OPERATION_MEDIAN || constants->is_medium)
        return clrs_net_ranks(constants->first_rank, constants->ranks);
    if (clrs_may_lack_numbers(constants))
        return upper ? clrs_net_ranks(upper - 1, 2) : clrs_net_ranks(0, 1);
    return (constants->base.median == MEDIAN_UPPER ? 0 : clrs_net_ranks(lower, 1)) |
           (constants->base.median == MEDIAN_LOWER ? 0 : clrs_net_ranks(upper, 1));
}

static unsigned print_double_network(clrs_text *text, unsigned wires)
{
    const unsigned rest = wires - CLRS_NET_MAX_WIRES;
    unsigned size = rest;
    clrs_net net;
    clrs_net_sort(&net, CLRS_NET_BEST, CLRS_NET_MAX_WIRES);
    size += clrs_print_network_function(text, "sort_first", "word", "", &net);
    clrs_net_sort(&net, CLRS_NET_BEST, rest);
    size += clrs_print_network_function(text, "sort_rest", "word", "", &net);
    clrs_net_bitonic(&net, CLRS_NET_MAX_WIRES);
    size += clrs_print_network_function(text, "merge_first", "word", "", &net);
    clrs_net_bitonic(&net, rest);
    return size + clrs_print_network_function(text, "merge_rest", "word", "", &net);
}

/* Returns the size of the one that a work-item runs on its array. */
static unsigned print_networks(clrs_text *text, const clrs_sort_constants *constants)
{
    if (constants->wires > CLRS_NET_MAX_WIRES)
        return print_double_network(text, constants->wires);
    clrs_net net;
    if (constants->is_medium) {
        clrs_net_bitonic(&net, constants->ranks);
        clrs_print_network_function(text, "bitonic_network", "word", "", &net);
        clrs_net_sort(&net, CLRS_NET_BEST, constants->wires / 2);
        clrs_print_network_function(text, "half_network", "word", "", &net);
    }
    clrs_net_select(&net, (clrs_net_kind)constants->network, constants->wires, wanted_ranks(constants));
    return clrs_print_network_function(text, "network", "word", "", &net);
}

static unsigned generate(clrs_text *text, const char *name, const void *constants)
{
    (void)name;
    return print_networks(text, constants);
}

#define KERNEL(file)                                                                                                   \
    {                                                                                                                  \
        file, {clrs_base_table, clrs_job_table, clrs_sort_table}, generate                                             \
    }

static const clrs_kernel kernels[][2] = {
    [TARGET_GPU] = {KERNEL("clsrc/sort/gpu/short/short.cl")},
    [TARGET_CPU] = {KERNEL("clsrc/sort/cpu/short/short.cl"), KERNEL("clsrc/sort/cpu/short/medium.cl")},
};

unsigned clrs_add_sort_variant(clrs_plan *plan, const clrs_sort_constants *constants)
{
    return clrs_add_variant(plan, &kernels[constants->base.target][constants->is_medium], constants, sizeof *constants);
}
