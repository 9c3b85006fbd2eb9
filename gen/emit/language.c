#include "gen/emit/language.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "gen/emit/languages/languages.h"

const clrs_language *clrs_language_of(clrs_gen_language language)
{
    static const clrs_language *const languages[] = {
        [CLRS_GEN_LANGUAGE_OPENCL] = &clrs_opencl, [CLRS_GEN_LANGUAGE_C] = &clrs_c,
        [CLRS_GEN_LANGUAGE_CUDA] = &clrs_cuda,     [CLRS_GEN_LANGUAGE_GLSL] = &clrs_glsl,
        [CLRS_GEN_LANGUAGE_HLSL] = &clrs_hlsl,     [CLRS_GEN_LANGUAGE_WGSL] = &clrs_wgsl,
        [CLRS_GEN_LANGUAGE_METAL] = &clrs_metal,   [CLRS_GEN_LANGUAGE_JSON] = &clrs_json,
    };
    return language < sizeof languages / sizeof languages[0] ? languages[language] : NULL;
}

const clrs_type_names *clrs_names_of(const clrs_language *language, const clrs_key_type *key)
{
    return &language->types[key - clrs_key_type_of(1)];
}

const clrs_key_type *clrs_key_type_named(const clrs_language *language, const char *name)
{
    for (unsigned i = 1; i <= CLRS_KEY_TYPES; i++) {
        const clrs_key_type *const key = clrs_key_type_of(i);
        const char *const own = clrs_names_of(language, key)->scalar;
        if (strcasecmp(name, key->name) == 0 || (key->cl_name && strcasecmp(name, key->cl_name) == 0) ||
            (own && strcmp(name, own) == 0))
            return key;
    }
    return NULL;
}

/* A payload's type may be any of the language's or the user's, so only exact names are translated, and only those that
 * the language does not have itself: C's `long` is not OpenCL's. `half` is left too, since headers often define it. */
const clrs_key_type *clrs_payload_type_named(const clrs_language *language, const char *name)
{
    const clrs_key_type *const key = clrs_key_type_named(language, name);
    if (!key || clrs_is_reserved(language, name) || strcmp(name, "half") == 0)
        return NULL;
    return strcmp(name, key->name) == 0 || (key->cl_name && strcmp(name, key->cl_name) == 0) ? key : NULL;
}

/* The pattern is a word of a list, so it ends with a space. */
static bool matches(const char *word, const char *pattern) // NOLINT(misc-no-recursion): once for each wildcard
{
    for (; *pattern != ' '; pattern++) {
        if (*pattern == '*') {
            while (!matches(word, pattern + 1))
                if (!*word++)
                    return false;
            return true;
        }
        const size_t length = *pattern == '#' ? strspn(word, "0123456789") : *word == *pattern;
        if (length == 0)
            return false;
        word += length;
    }
    return !*word;
}

bool clrs_is_listed(const char *word, const char *list)
{
    for (const char *at = list; at && at[1]; at = strchr(at + 1, ' '))
        if (matches(word, at + 1))
            return true;
    return false;
}

static bool is_in_lists(const char *word, const char *const *lists, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (clrs_is_listed(word, lists[i]))
            return true;
    return false;
}

#define IS_IN(word, lists) is_in_lists(word, lists, sizeof(lists) / sizeof *(lists))

static bool is_vector_of(const char *name, const char *scalar, size_t length)
{
    return strncmp(name, scalar, length) == 0 && clrs_is_listed(name + length, " 2 3 4 8 16 ");
}

bool clrs_is_type_of(const char *name, const char *scalar)
{
    return strcmp(name, scalar) == 0 || is_vector_of(name, scalar, strlen(scalar));
}

static bool is_key_or_vector(const clrs_language *language, const char *name)
{
    for (const clrs_type_names *type = language->types; type < language->types + CLRS_KEY_TYPES; type++)
        if ((type->scalar && strcmp(name, type->scalar) == 0) ||
            (type->vector && is_vector_of(name, type->vector, strcspn(type->vector, "$"))))
            return true;
    return clrs_is_listed(name, language->highp_types);
}

bool clrs_is_reserved(const clrs_language *language, const char *name)
{
    return is_key_or_vector(language, name) || IS_IN(name, language->reserved) || strncmp(name, "__", 2) == 0;
}

bool clrs_is_builtin_type(const clrs_language *language, const char *name)
{
    return is_key_or_vector(language, name) || IS_IN(name, language->other_types);
}

/* C keeps the names that start with an underscore and a capital for its compilers and headers. */
bool clrs_is_declared(const clrs_language *language, const char *name)
{
    return IS_IN(name, language->declared) ||
           (language->has_c_types && name[0] == '_' && isupper((unsigned char)name[1]));
}
