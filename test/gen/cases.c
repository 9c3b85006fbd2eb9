#include "test/gen/cases.h"

#include <stdio.h>
#include <string.h>

#include "test/support/device.h"

#define TYPE(name) (1U << CLRS_##name)
#define SORT .what = CLRS_GEN_SORT
#define MEDIAN .what = CLRS_GEN_MEDIAN
#define SELECT .what = CLRS_GEN_SELECT
#define TOPK .what = CLRS_GEN_TOPK
#define ARRAY .what = CLRS_GEN_ARRAY
#define COUNTED .runtime_count = 1
#define DOWN .descending = 1
#define BY_KEY .type = PAIR, .less = "a.key < b.key"
#define BY_GREATER .less = "a > b"

enum {
    NATIVE = TYPE(F32) | TYPE(F64),
    FLOATS = NATIVE | TYPE(F16) | TYPE(BF16),
    ALL = (2 << CLRS_F64) - 2,
    MIXED = TYPE(I8) | TYPE(U64) | TYPE(F16) | TYPE(F32),
    OTHERS = TYPE(U8) | TYPE(I16) | TYPE(I32) | TYPE(F64),
    SIZES = TYPE(I8) | TYPE(BF16) | TYPE(F32) | TYPE(U64),
    SIGNED = TYPE(I8) | TYPE(I16) | TYPE(I32) | TYPE(I64),
    WORDS = TYPE(I32) | TYPE(U32) | TYPE(F32),
    LONGEST_DRAWN = 11,
    LONGEST_FOR_DRIVERS = 40,
};

/* A length of 0 is drawn for each type, and so are the lanes, rank and alignment where they are 1. */
static const struct {
    unsigned types;
    clrs_gen_options options;
} forms[] = {
    {ALL, {SORT}},
    {MIXED, {SORT, DOWN, COUNTED}},
    {OTHERS, {SORT, COUNTED}},
    {TYPE(I32), {SORT, .length = 128}},
    {TYPE(U8), {SORT, .length = 15, .network = CLRS_GEN_NETWORK_SHELL, DOWN}},
    {TYPE(F32), {SORT, .network = CLRS_GEN_NETWORK_BUBBLE}},
    {TYPE(I16), {SORT, .network = CLRS_GEN_NETWORK_ODD_EVEN}},
    {TYPE(U32), {SORT, .network = CLRS_GEN_NETWORK_BATCHER, .payload = "uchar"}},
    {MIXED | TYPE(F64), {SORT, .payload = "uint"}},
    {OTHERS | TYPE(BF16), {SORT, .payload = "float4", DOWN, COUNTED}},
    {TYPE(F32), {SORT, .payload = PAIR, COUNTED}},
    {TYPE(F32), {SORT, .length = 1, .payload = "double", COUNTED}},
    {TYPE(F32), {SORT, .length = 15, .in_vector = 1}},
    {OTHERS, {SORT, .in_vector = 1, COUNTED}},
    {TYPE(F32), {SORT, .length = 8, .in_vector = 1, .payload = "uint"}},
    {TYPE(F16), {SORT, .length = 1, .in_vector = 1}},
    {MIXED, {SORT, .lanes = 1}},
    {OTHERS, {SORT, .lanes = 1, DOWN, COUNTED}},
    {NATIVE, {SORT, .no_nan = 1, COUNTED}},
    {NATIVE, {SORT, .no_nan = 1, .payload = "uint", DOWN}},
    {TYPE(F32), {SORT, .no_nan = 1, .lanes = 4, DOWN, COUNTED}},
    {TYPE(I16) | TYPE(F32), {SORT, BY_GREATER}},
    {TYPE(I8) | TYPE(F64), {SORT, BY_GREATER, .lanes = 1, COUNTED}},
    {TYPE(U32), {SORT, BY_GREATER, .in_vector = 1, DOWN}},
    {TYPE(I8), {SORT, .less = "a >= b", .payload = "uint"}},
    {TYPE(U64), {SORT, BY_KEY}},
    {TYPE(U64), {SORT, BY_KEY, .payload = "uint", DOWN, COUNTED}},

    {ALL, {MEDIAN, .length = 2}},
    {MIXED, {MEDIAN, .length = 9}},
    {TYPE(F32), {MEDIAN, .length = 1, .skip_nan = 1, COUNTED}},
    {TYPE(U8), {MEDIAN, .length = 25, .lanes = 4}},
    {TYPE(F32), {MEDIAN, .length = 81}},
    {TYPE(U32), {MEDIAN, .length = 32, .median = CLRS_GEN_MEDIAN_LOWER, COUNTED}},
    {MIXED, {MEDIAN, .length = 6, COUNTED}},
    {OTHERS, {MEDIAN, .length = 7, COUNTED}},
    {OTHERS, {MEDIAN, .median = CLRS_GEN_MEDIAN_LOWER}},
    {TYPE(I16) | TYPE(F32), {MEDIAN, .length = 4, .median = CLRS_GEN_MEDIAN_UPPER}},
    {MIXED, {MEDIAN, .median = CLRS_GEN_MEDIAN_UPPER, COUNTED}},
    {FLOATS, {MEDIAN, .skip_nan = 1}},
    {FLOATS, {MEDIAN, .skip_nan = 1, .lanes = 1, COUNTED}},
    {TYPE(F32), {MEDIAN, .length = 8, .skip_nan = 1, .median = CLRS_GEN_MEDIAN_UPPER}},
    {TYPE(F16), {MEDIAN, .length = 9, .skip_nan = 1, .median = CLRS_GEN_MEDIAN_UPPER, COUNTED}},
    {TYPE(BF16), {MEDIAN, .skip_nan = 1, .median = CLRS_GEN_MEDIAN_LOWER}},
    {MIXED, {MEDIAN, .lanes = 1, COUNTED}},
    {NATIVE, {MEDIAN, .no_nan = 1, COUNTED}},

    {MIXED, {SELECT}},
    {OTHERS, {SELECT, DOWN, COUNTED}},
    {OTHERS, {SELECT, .has_rank = 1}},
    {MIXED, {SELECT, .has_rank = 1, DOWN, COUNTED}},
    {TYPE(I32), {SELECT, .length = 9, .has_rank = 1, DOWN, .lanes = 1}},
    {TYPE(U16) | TYPE(BF16), {SELECT, .lanes = 1, COUNTED}},
    {TYPE(F32), {SELECT, .no_nan = 1}},
    {TYPE(F32), {SELECT, .no_nan = 1, DOWN, COUNTED}},
    {TYPE(F32), {SELECT, BY_GREATER, .has_rank = 1, COUNTED}},
    {TYPE(U64), {SELECT, BY_KEY, COUNTED}},

    {OTHERS, {TOPK}},
    {MIXED, {TOPK, .payload = "uint", DOWN}},
    {TYPE(F32), {TOPK, .length = 32, .payload = "uint"}},
    {TYPE(F32), {TOPK, .length = 1, .no_nan = 1, .payload = PAIR}},
    {TYPE(U8), {TOPK, .less = "b <= a", .payload = "uint"}},
    {TYPE(U64), {TOPK, BY_KEY, .payload = "float4"}},

    {SIZES | TYPE(F64), {ARRAY}},
    {SIZES | TYPE(I16), {ARRAY, .align = 1}},
    {TYPE(U8) | TYPE(I16) | TYPE(I32), {ARRAY, .length = 31, .align = 16}},
    {TYPE(U8), {ARRAY, .length = 128, .align = 2}},
    {TYPE(I8), {ARRAY, .length = 1, .align = 64}},
    {TYPE(U64), {ARRAY, .length = 17, .align = 16}},
};

/* What each language has, by the manual. */
typedef struct limits {
    unsigned types;
    unsigned widest_vector;
} limits;

static const limits limits_of[] = {
    [CLRS_GEN_LANGUAGE_OPENCL] = {ALL, 16},
    [CLRS_GEN_LANGUAGE_C] = {ALL, 0},
    [CLRS_GEN_LANGUAGE_CUDA] = {ALL, 4},
    [CLRS_GEN_LANGUAGE_GLSL] = {WORDS, 4},
    [CLRS_GEN_LANGUAGE_HLSL] = {WORDS, 4},
    [CLRS_GEN_LANGUAGE_WGSL] = {WORDS, 4},
    [CLRS_GEN_LANGUAGE_METAL] = {ALL & ~TYPE(F64), 4},
};

/* Makes a form, which is written for OpenCL, fit its language. Returns its types there: none if it cannot fit. */
static unsigned fit_language(clrs_gen_options *o, unsigned types)
{
    const limits has = limits_of[o->language];
    const bool is_opencl = o->language == CLRS_GEN_LANGUAGE_OPENCL, is_shader = has.types == WORDS;
    /* Drivers take many seconds to compile the longest sort. */
    if ((is_opencl || is_shader) && o->what == CLRS_GEN_SORT && o->length > LONGEST_FOR_DRIVERS)
        o->length = LONGEST_FOR_DRIVERS;
    if (is_opencl)
        return types;
    if (o->what == CLRS_GEN_ARRAY || ((o->lanes || o->in_vector) && !has.widest_vector))
        return 0;
    const char *const pair = is_shader ? "pair" : PAIR;
    if (o->payload && (strcmp(o->payload, PAIR) == 0 || strcmp(o->payload, "float4") == 0))
        o->payload = pair;
    else if (o->payload && (is_shader || strcmp(o->payload, "double") == 0))
        o->payload = "uint";

    if (o->type) {
        o->type = pair;
        /* GLSL has no zero to give for a rank that does not exist. */
        if (o->language == CLRS_GEN_LANGUAGE_GLSL && o->what == CLRS_GEN_SELECT)
            o->has_rank = 1, o->runtime_count = 0;
        return types;
    }
    if (!is_shader)
        return types & has.types;
    return (types & SIGNED ? TYPE(I32) : 0) | (types & FLOATS ? TYPE(F32) : 0) |
           (types & ~(unsigned)(SIGNED | FLOATS) ? TYPE(U32) : 0);
}

static gen_case draw_case(clrs_gen_options o, clrs_type type, rng *r)
{
    static const uint32_t lanes[] = {2, 3, 4, 8, 16};
    const unsigned widest = limits_of[o.language].widest_vector;
    const bool is_pair = o.type != NULL;
    const size_t size = key_size(type);
    o.struct_size = sizeof o;
    o.type = is_pair ? o.type : key_name(type);
    /* CUDA 13 deprecates its vectors of four 64-bit numbers. */
    const bool deprecated = o.language == CLRS_GEN_LANGUAGE_CUDA && size == 8;
    if (o.lanes == 1)
        o.lanes = lanes[rng_below(r, deprecated ? 2 : size == 8 || widest == 4 ? 3 : COUNT_OF(lanes))];
    if (o.length == 0) /* few enough keys for a GPU's registers */
        o.length = (uint32_t)rng_between(r, 2, o.lanes > 4 ? 4 : o.lanes ? 6 : LONGEST_DRAWN);
    if (o.in_vector && o.length > (deprecated ? 2 : widest))
        o.length = deprecated ? 2 : (uint32_t)rng_between(r, 2, widest);
    if (o.has_rank)
        o.rank = (uint32_t)rng_below(r, o.length);
    if (o.align == 1)
        o.align = (uint32_t)(size << rng_between(r, 1, 3));
    return (gen_case){.options = o, .type = type, .lanes = o.lanes ? o.lanes : 1, .is_pair = is_pair};
}

gen_case *list_cases(clrs_gen_language language, uint64_t seed, size_t *count)
{
    gen_case *const cases = must_calloc(COUNT_OF(forms) * CLRS_F64, sizeof *cases);
    rng r = {seed};
    *count = 0;
    for (size_t form = 0; form < COUNT_OF(forms); form++) {
        clrs_gen_options options = forms[form].options;
        options.language = language;
        const unsigned types = fit_language(&options, forms[form].types);
        for (clrs_type type = CLRS_I8; type <= CLRS_F64; type++)
            if (types >> type & 1) {
                gen_case *const c = &cases[*count];
                *c = draw_case(options, type, &r);
                snprintf(c->name, sizeof c->name, "made%u", (unsigned)(*count)++);
                c->options.name = c->name;
            }
    }
    return cases;
}

char *command_of(const gen_case *c)
{
    char *source;
    if (clrs_gen_source(&c->options, &source) != CLRS_GEN_OK)
        die("%s", clrs_gen_last_error());
    source[strcspn(source, "\n")] = '\0';
    return source;
}
