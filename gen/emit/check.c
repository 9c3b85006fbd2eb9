#include "gen/emit/check.h"

#include "gen/emit/check_language.h"
#include "gen/emit/check_names.h"
#include "gen/emit/user_text.h"
#include "gen/network/network.h"

static bool check_presence(const clrs_gen_options *o, unsigned given, clrs_refusal *refusal)
{
    unsigned taken = 0;
    for (clrs_option i = 0; i < CLRS_OPTIONS; i++)
        taken |= (clrs_option_info_of(i)->whats >> o->what & 1) << i;
    if (given & ~taken) {
        clrs_refuse(refusal, "%s has no use for --%s; it takes", clrs_what_name(o->what),
                    clrs_first_option(given & ~taken));
        for (; taken; taken &= taken - 1)
            clrs_refuse(refusal, " --%s", clrs_first_option(taken));
        return false;
    }
    const unsigned needed = CLRS_BIT(LENGTH) | (clrs_language_of(o->language)->is_data ? 0 : CLRS_BIT(TYPE));
    const unsigned missing = taken & needed & ~given;
    if (missing) {
        clrs_refuse(refusal, "%s needs --%s", clrs_what_name(o->what), clrs_first_option(missing));
        return clrs_refuse_value(refusal, (clrs_option)__builtin_ctz(missing));
    }
    return true;
}

static bool check_numbers(const clrs_gen_options *o, unsigned given, const clrs_key_type *key, clrs_refusal *refusal)
{
    const struct {
        clrs_option option;
        uint32_t value;
        bool valid;
    } numbers[] = {
        {CLRS_OPTION_LENGTH, o->length, o->length >= 1 && o->length <= CLRS_NET_CAPACITY},
        {CLRS_OPTION_NETWORK, o->network, o->network < CLRS_NET_KINDS},
        {CLRS_OPTION_MEDIAN, o->median, o->median <= CLRS_GEN_MEDIAN_UPPER},
        {CLRS_OPTION_RANK, o->rank, o->rank < o->length},
        {CLRS_OPTION_LANES, o->lanes, (o->lanes >= 2 && o->lanes <= 4) || o->lanes == 8 || o->lanes == 16},
        {CLRS_OPTION_ALIGN, o->align, key && o->align >= key->size && !(o->align & (o->align - 1))},
    };
    for (size_t i = 0; i < sizeof numbers / sizeof numbers[0]; i++)
        if (given >> numbers[i].option & 1 && !numbers[i].valid) {
            clrs_refuse(refusal, "--%s cannot be %u", clrs_option_info_of(numbers[i].option)->name, numbers[i].value);
            return clrs_refuse_value(refusal, numbers[i].option);
        }
    if (o->rank && !o->has_rank)
        return clrs_refuse(refusal, "rank is %u, but has_rank is not set", o->rank);
    if (o->in_vector && o->length > 16)
        return clrs_refuse(refusal, "--in-vector takes a --length of 1 to 16, not %u", o->length);
    return true;
}

static bool check_text(const char *option, const char *text, const char *fault, clrs_refusal *refusal)
{
    return !fault || clrs_refuse(refusal, "--%s cannot be '%.80s': %s", option, text, fault);
}

static bool check_texts(const clrs_gen_options *o, const clrs_key_type *key, clrs_refusal *refusal)
{
    if (o->type && !key && !o->less) {
        clrs_refuse(refusal, "--type cannot be '%.80s' without --less", o->type);
        return clrs_refuse_value(refusal, CLRS_OPTION_TYPE);
    }
    return (!o->type || check_text("type", o->type, clrs_type_name_fault(o->type, false), refusal)) &&
           (!o->name || check_text("name", o->name, clrs_name_fault(o->name), refusal)) &&
           (!o->payload || check_text("payload", o->payload, clrs_type_name_fault(o->payload, true), refusal)) &&
           (!o->less || check_text("less", o->less, clrs_less_fault(o->less), refusal));
}

static bool check_together(const clrs_gen_options *o, unsigned given, const clrs_key_type *key, clrs_refusal *refusal)
{
    static const struct {
        unsigned pair;
        const char *reason;
    } conflicts[] = {
        {CLRS_BIT(SKIP_NAN) | CLRS_BIT(NO_NAN), "there would be no NaN to skip"},
        {CLRS_BIT(NO_NAN) | CLRS_BIT(LESS), "the expression alone decides the order"},
        {CLRS_BIT(IN_VECTOR) | CLRS_BIT(LANES), "a vector holds either one array or one key of several"},
        {CLRS_BIT(PAYLOAD) | CLRS_BIT(LANES), "each lane would move the payload its own way"},
    };
    for (size_t i = 0; i < sizeof conflicts / sizeof conflicts[0]; i++) {
        const unsigned pair = conflicts[i].pair;
        if ((given & pair) == pair)
            return clrs_refuse(refusal, "choose one of --%s and --%s: %s", clrs_first_option(pair),
                               clrs_first_option(pair & (pair - 1)), conflicts[i].reason);
    }

    const bool is_float = key && key->kind == CLRS_KEY_FLOAT;
    if (o->skip_nan && !is_float)
        return clrs_refuse(refusal, "--skip-nan takes --type f16, bf16, f32 or f64, not %s", o->type);
    if (o->no_nan && !(is_float && key->size >= 4))
        return clrs_refuse(refusal, "--no-nan takes --type f32 or f64, not %s", o->type);
    const unsigned vectors = given & (CLRS_BIT(IN_VECTOR) | CLRS_BIT(LANES));
    if (vectors && !key) {
        clrs_refuse(refusal, "--%s cannot make a vector of %s", clrs_first_option(vectors), o->type);
        return clrs_refuse_value(refusal, CLRS_OPTION_TYPE);
    }
    return true;
}

static bool check_default_name(const clrs_gen_options *o, unsigned given, clrs_refusal *refusal)
{
    const unsigned unnamed =
        given & ~(CLRS_BIT(LANGUAGE) | CLRS_BIT(TYPE) | CLRS_BIT(LENGTH) | CLRS_BIT(NETWORK) | CLRS_BIT(DESCENDING));
    if (!unnamed || o->name || o->what == CLRS_GEN_DIAGRAM || clrs_language_of(o->language)->is_data)
        return true;
    return clrs_refuse(refusal,
                       "--%s needs --name: a default name covers only --type, --length, --network and --descending",
                       clrs_first_option(unnamed));
}

bool clrs_check_options(const clrs_gen_options *options, unsigned given, clrs_refusal *refusal)
{
    if (!clrs_what_name(options->what)) {
        clrs_refuse(refusal, "say what to generate");
        return clrs_refuse_what(refusal);
    }
    if (!clrs_language_of(options->language)) {
        clrs_refuse(refusal, "--language cannot be %u", options->language);
        return clrs_refuse_value(refusal, CLRS_OPTION_LANGUAGE);
    }
    const clrs_key_type *const key = clrs_key_of(options);
    return check_presence(options, given, refusal) && check_texts(options, key, refusal) &&
           check_numbers(options, given, key, refusal) && clrs_check_language(options, given, refusal) &&
           clrs_check_names(options, refusal) && check_together(options, given, key, refusal) &&
           check_default_name(options, given, refusal);
}
