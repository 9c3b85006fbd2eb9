#include "gen/emit/check_names.h"

#include <stdio.h>
#include <string.h>

#include "gen/emit/user_text.h"

static const char qualifiers[] = " const volatile global local constant private generic __global __local __constant"
                                 " __private __generic ";
static const char tags[] = " struct union enum class ";

/* Whether the output may not define the name. */
static bool is_taken(const clrs_language *language, const char *name)
{
    return clrs_is_builtin_type(language, name) || clrs_is_reserved(language, name) || clrs_is_declared(language, name);
}

/* The words of a C type, but for qualifiers and tags. */
typedef struct specifiers {
    unsigned signs, shorts, longs, others;
    char other[CLRS_MAX_NAME + 1];
} specifiers;

static bool name_one_type(const specifiers *s)
{
    if (s->signs > 1 || s->shorts > 1 || s->longs > 2 || s->others > 1 || (s->shorts && s->longs))
        return false;
    if (s->signs + s->shorts + s->longs == 0)
        return s->others == 1;
    if (!s->others || strcmp(s->other, "int") == 0 || *s->other == '_')
        return true;
    if (strcmp(s->other, "double") == 0)
        return s->longs == 1 && !s->signs;
    return strcmp(s->other, "char") == 0 && !s->shorts && !s->longs;
}

/* Says what is wrong with a type of the C family, or gives NULL if nothing is. */
static const char *c_type_fault(const clrs_language *language, const char *type)
{
    static const char no_type[] = "that is not the name of a type";
    specifiers found = {0};
    bool follows_tag = false;
    for (const char *at = type; *at && *at != '*'; at += strspn(at, " ")) {
        char word[CLRS_MAX_NAME + 1];
        snprintf(word, sizeof word, "%.*s", (int)strcspn(at, " *"), at);
        at += strlen(word);
        const bool is_keyword = clrs_is_reserved(language, word);
        if (follows_tag) {
            if (is_keyword && *word != '_')
                return no_type;
            follows_tag = false;
        } else if (is_keyword && clrs_is_listed(word, qualifiers)) {
            if (!strchr(type, '*'))
                return "the code copies and assigns such values, so leave out const, volatile and any address space";
        } else if (is_keyword && clrs_is_listed(word, tags)) {
            follows_tag = true;
            found.others++;
        } else if (clrs_is_listed(word, " signed unsigned ")) {
            found.signs++;
        } else if (strcmp(word, "short") == 0) {
            found.shorts++;
        } else if (strcmp(word, "long") == 0) {
            found.longs++;
        } else if (*word != '_' && !clrs_is_builtin_type(language, word) && is_taken(language, word)) {
            return no_type;
        } else if (strcmp(word, "_Complex") != 0) {
            found.others++;
            memcpy(found.other, word, sizeof word);
        }
    }
    if (strcmp(found.other, "void") == 0 && !strchr(type, '*'))
        return no_type;
    return !follows_tag && name_one_type(&found) ? NULL : no_type;
}

static bool check_type(const clrs_language *language, const char *option, const char *type, clrs_refusal *refusal)
{
    if (!language->has_c_types && strpbrk(type, " *"))
        return clrs_refuse(refusal, "--%s cannot be '%.80s': a type in %s is named by one word, and is no pointer",
                           option, type, language->title);
    if (!language->has_pointers && strchr(type, '*'))
        return clrs_refuse(refusal, "--%s cannot be '%.80s': in %s, give a pointer's type a name with typedef", option,
                           type, language->title);
    const char *fault = NULL;
    if (language->has_c_types)
        fault = c_type_fault(language, type);
    else if (!clrs_is_builtin_type(language, type) && is_taken(language, type))
        fault = "that is not the name of a type";
    return !fault || clrs_refuse(refusal, "--%s cannot be '%.80s' in %s: %s", option, type, language->title, fault);
}

static bool check_name(const clrs_gen_options *o, const clrs_language *language, clrs_refusal *refusal)
{
    const char *const name = o->name;
    if (is_taken(language, name))
        return clrs_refuse(refusal, "--name cannot be '%.80s': %s has its own use for that name", name,
                           language->title);
    if ((!clrs_key_of(o) && strcmp(name, o->type) == 0) || (o->payload && strcmp(name, o->payload) == 0))
        return clrs_refuse(refusal, "--name cannot be '%.80s': that is the name of a type that it takes", name);
    /* The names of an output's own functions go on with an underscore. */
    if (language->plain_names && (strstr(name, "__") || name[strlen(name) - 1] == '_' || strncmp(name, "gl_", 3) == 0 ||
                                  strncmp(name, "GL_", 3) == 0))
        return clrs_refuse(refusal, "--name cannot be '%.80s': in %s it may not hold __, end with _ or start with gl_",
                           name, language->title);
    return true;
}

bool clrs_check_names(const clrs_gen_options *options, clrs_refusal *refusal)
{
    const clrs_language *const language = clrs_language_of(options->language);
    if (language->is_data || !options->type)
        return true;
    const bool has_own_payload = options->payload && !clrs_payload_type_named(language, options->payload);
    return (clrs_key_of(options) || check_type(language, "type", options->type, refusal)) &&
           (!has_own_payload || check_type(language, "payload", options->payload, refusal)) &&
           (!options->name || check_name(options, language, refusal));
}
