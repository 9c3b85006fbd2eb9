#include "gen/emit/check_language.h"

static bool refuse_in(const clrs_language *language, clrs_refusal *refusal)
{
    return clrs_refuse(refusal, "--language %s cannot express ", language->option);
}

/* --type and --name change nothing, and are allowed so that one command line can serve every language. */
static bool check_data(const clrs_gen_options *o, unsigned given, const clrs_language *language, clrs_refusal *refusal)
{
    const unsigned of_code = given & (CLRS_BIT(SKIP_NAN) | CLRS_BIT(NO_NAN) | CLRS_BIT(PAYLOAD) | CLRS_BIT(LESS) |
                                      CLRS_BIT(RUNTIME_COUNT) | CLRS_BIT(IN_VECTOR) | CLRS_BIT(LANES));
    const bool is_network = o->what == CLRS_GEN_SORT || o->what == CLRS_GEN_MEDIAN || o->what == CLRS_GEN_SELECT;
    if (is_network && !of_code && !clrs_may_lack_rank(o))
        return true;
    refuse_in(language, refusal);
    if (!is_network)
        return clrs_refuse(refusal, "%s: it holds one network; choose from sort median select",
                           clrs_what_name(o->what));
    if (of_code)
        return clrs_refuse(refusal, "--%s: it holds a network, and no code around it", clrs_first_option(of_code));
    return clrs_refuse(refusal, "a rank that is known only at run time: give --rank, or ask for sort");
}

static bool check_key(const clrs_language *language, const char *option, const clrs_key_type *key,
                      clrs_refusal *refusal)
{
    if (!key || clrs_names_of(language, key)->scalar)
        return true;
    refuse_in(language, refusal);
    clrs_refuse(refusal, "--%s %s: %s; choose from", option, key->name, language->lacks_types);
    for (unsigned i = 1; i <= CLRS_KEY_TYPES; i++)
        if (clrs_names_of(language, clrs_key_type_of(i))->scalar)
            clrs_refuse(refusal, " %s", clrs_key_type_of(i)->name);
    return false;
}

static bool check_vectors(const clrs_gen_options *o, const clrs_language *language, clrs_refusal *refusal)
{
    if (clrs_vector_lanes(o) <= language->widest_vector)
        return true;
    refuse_in(language, refusal);
    clrs_refuse(refusal, o->lanes ? "--lanes %u: " : "--in-vector of %u keys: ", o->lanes ? o->lanes : o->length);
    if (language->widest_vector)
        return clrs_refuse(refusal, "a vector in %s has at most %u lanes", language->title, language->widest_vector);
    return clrs_refuse(refusal, "%s has no vector types%s", language->title,
                       o->lanes ? "; call the function in a loop, which a compiler can vectorise" : "");
}

bool clrs_check_language(const clrs_gen_options *options, unsigned given, clrs_refusal *refusal)
{
    const clrs_language *const language = clrs_language_of(options->language);
    const clrs_key_type *const key = clrs_key_of(options);
    if (language->is_data)
        return check_data(options, given, language, refusal);
    if (options->what == CLRS_GEN_ARRAY && !language->has_arrays) {
        refuse_in(language, refusal);
        return clrs_refuse(refusal, "array: its loads and stores are those of OpenCL's address spaces");
    }
    if (!key && language->cannot_zero && clrs_may_lack_rank(options)) {
        refuse_in(language, refusal);
        return clrs_refuse(refusal,
                           "a zero of type %.80s, which select gives for a rank that does not exist: give --rank "
                           "without --runtime-count, or ask for sort",
                           options->type);
    }
    const char *const payload = options->payload;
    return check_key(language, "type", key, refusal) &&
           check_key(language, "payload", payload ? clrs_payload_type_named(language, payload) : NULL, refusal) &&
           check_vectors(options, language, refusal);
}
