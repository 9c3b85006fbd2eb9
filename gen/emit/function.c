/* The variables of sort, median, select and topk. */
#include <inttypes.h>
#include <string.h>

#include "gen/emit/emit.h"
#include "gen/emit/templates/templates.h"
#include "gen/emit/user_text.h"
#include "gen/network/print.h"

/* The parts that the templates put together. */
static const clrs_definition parts[] = {
    {"BODY", clrs_template_function},
    {"ORDER", clrs_template_order},
    {"COMPARISON", clrs_template_comparison},
    {"MINMAX", clrs_template_min_max},
    {"LOAD", clrs_template_load},
    {"NETWORK", clrs_template_network},
    {"LANEBYLANE", clrs_template_lane_by_lane},
    {0},
};

/* The rank of the lower or the upper median, whichever is wanted. A mean takes the next one too. */
static unsigned median_rank(const clrs_gen_options *o)
{
    return (o->length - (o->median != CLRS_GEN_MEDIAN_UPPER)) / 2;
}

static bool takes_mean(const clrs_gen_options *o)
{
    const bool may_be_even = o->length % 2 == 0 || (o->length > 1 && (o->runtime_count || o->skip_nan));
    return o->median == CLRS_GEN_MEDIAN_MEAN && may_be_even;
}

void clrs_describe_network(clrs_variables *v, const clrs_gen_options *options)
{
    static const char *const comparators[] = {
        [CLRS_KEEP_MIN] = "MIN", [CLRS_KEEP_MAX] = "MAX", [CLRS_KEEP_BOTH] = "CE"};
    const bool is_median = options->what == CLRS_GEN_MEDIAN;
    const unsigned first = is_median ? median_rank(options) : options->rank;
    const unsigned count = is_median ? 1U + takes_mean(options) : options->has_rank ? 1 : options->length;
    clrs_net net;
    clrs_net_select_range(&net, (clrs_net_kind)options->network, options->length, first, count);
    clrs_print_network_size(clrs_variable(v, "SIZE"), &net);

    clrs_text *const text = clrs_variable(v, "COMPARATORS");
    for (const clrs_comparator *c = net.comparators; c < net.comparators + net.size; c++) {
        const char *const separator = c == net.comparators ? "" : c[-1].layer == c->layer ? "$INLAYER" : "$NEXTLAYER";
        clrs_text_add(text, "%s$%s(%d, %d)", separator, comparators[c->keep], c->low, c->high);
    }
}

/* The numbers that gen/emit/templates/float_order.in and float_mean.in describe. Integers use only $MAGNITUDE. */
static void describe_bits(clrs_variables *v, const clrs_key_type *key)
{
    const uint64_t sign = UINT64_C(1) << (8 * key->size - 1), fraction = (UINT64_C(1) << key->fraction_bits) - 1;
    const uint64_t inf = sign - 1 - fraction;
    CLRS_SET(v, "MAGNITUDE", "%#" PRIx64, sign - 1);
    CLRS_SET(v, "SIGN", "%#" PRIx64 "u", sign);
    CLRS_SET(v, "FRACTION", "%#" PRIx64, fraction);
    CLRS_SET(v, "INF", "%#" PRIx64, inf);
    CLRS_SET(v, "NAN", "%#" PRIx64, inf | (fraction + 1) / 2);
    CLRS_SET(v, "FRACTIONBITS", "%u", key->fraction_bits);
    CLRS_SET(v, "TOPBIT", "%u", 8 * key->size - 1);
    CLRS_SET(v, "HALVINGS", "%d", __builtin_ctz(8 * key->size));
}

static void describe_order(clrs_variables *v, const clrs_gen_options *o, const clrs_key_type *key)
{
    const bool is_float = key && key->kind == CLRS_KEY_FLOAT;
    /* Floats are ordered by integer codes, unless the user has chosen the device's comparison or their own. */
    const bool coded = is_float && !o->no_nan && !o->less;
    /* A minimum and a maximum cannot follow the user's order, or tell which of two keys that tie came first. */
    const bool compares = o->less || o->payload || o->what == CLRS_GEN_TOPK;
    clrs_set_flag(v, "FLOAT", is_float);
    clrs_set_flag(v, "CUSTOM", !key);
    clrs_set_flag(v, "ISSIGNED", key && key->kind != CLRS_KEY_UNSIGNED);
    clrs_set_flag(v, "NONAN", o->no_nan);
    clrs_set_flag(v, "CODED", coded);
    clrs_set_flag(v, "COMPARES", compares);
    clrs_set_flag(v, "KEEPSBITS", coded && !compares);
    clrs_set_flag(v, "KEEPSTIES", coded && compares);
    clrs_set_flag(v, "STABLE", o->payload && o->length > 1);
    clrs_print_less(clrs_variable(v, "LESS"), o->less ? o->less : "");
    clrs_set_flag(v, "MAYADMITTIES", o->less && (strstr(o->less, "<=") || strstr(o->less, ">=")));
    if (key)
        describe_bits(v, key);
}

static void describe_median(clrs_variables *v, const clrs_gen_options *o)
{
    const bool upper = o->median == CLRS_GEN_MEDIAN_UPPER;
    CLRS_SET(v, "OPERATION", "%s", clrs_template_median);
    CLRS_SET(v, "RANK", "%u", median_rank(o));
    clrs_set_flag(v, "MEAN", takes_mean(o));
    clrs_set_flag(v, "SKIPNAN", o->skip_nan);

    /* With i keys in place of i + 1, the rank of the lower median is one less if i is even, and that of the upper
     * median if i is odd. In just those cases slot i is padded with the lowest key, which moves the median back onto
     * its wire. Skipped NaNs are replaced by the same sequence of pads, starting with that of the last slot. */
    CLRS_SET(v, "FIRSTPAD", (o->length - 1) % 2 == upper ? "$LOWEST" : "$HIGHEST");
    if (o->skip_nan)
        CLRS_SET(v, "PAD", "$HIGHEST"); /* the code of a NaN, so it is skipped like one */
    else
        CLRS_SET(v, "PAD", "$CHOOSE($I %% 2 == %d, $LOWEST, $HIGHEST)", upper);
}

static void describe_sort_or_select(clrs_variables *v, const clrs_gen_options *o)
{
    CLRS_SET(v, "OPERATION", "%s", o->what == CLRS_GEN_SORT ? clrs_template_sort : clrs_template_select);
    CLRS_SET(v, "PAD", o->descending ? "$LOWEST" : "$HIGHEST");
    clrs_text *const rank = clrs_variable(v, "RANK");
    if (o->has_rank)
        clrs_text_add(rank, "%u", o->rank);
    clrs_set_flag(v, "MAYLACKRANK", clrs_may_lack_rank(o));
    clrs_set_flag(v, "INVECTOR", o->in_vector);
}

void clrs_describe_function(clrs_variables *v, const clrs_gen_options *options, const clrs_key_type *key)
{
    clrs_add_definitions(v, parts);
    clrs_add_definitions(v, clrs_float_templates);
    clrs_set_flag(v, "SORTS", options->what == CLRS_GEN_SORT);
    clrs_set_flag(v, "COUNTED", options->runtime_count);
    clrs_set_flag(v, "PADSWITHKEYS", options->runtime_count && options->no_nan);
    clrs_set_flag(v, "PADSLOW", options->what == CLRS_GEN_MEDIAN || options->descending);
    clrs_set_flag(v, "PADSHIGH", !options->descending);
    describe_order(v, options, key);
    if (options->what == CLRS_GEN_TOPK) {
        CLRS_SET(v, "OPERATION", "%s", clrs_template_topk);
        return;
    }
    if (options->what == CLRS_GEN_MEDIAN)
        describe_median(v, options);
    else
        describe_sort_or_select(v, options);
    clrs_describe_network(v, options);
}
