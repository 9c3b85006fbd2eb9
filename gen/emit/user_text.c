#include "gen/emit/user_text.h"

#include <string.h>

#define DIGITS "0123456789"
#define WORD "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_" DIGITS

enum { MAX_LESS = 2000 };

static bool starts_identifier(const char *at)
{
    return strspn(at, WORD) > 0 && strspn(at, DIGITS) == 0;
}

const char *clrs_name_fault(const char *name)
{
    if (strlen(name) > CLRS_MAX_NAME)
        return "it is longer than 200 characters";
    if (!starts_identifier(name) || name[strspn(name, WORD)])
        return "an identifier has only letters, digits and _, and does not start with a digit";
    return NULL;
}

const char *clrs_type_name_fault(const char *name, bool may_be_pointer)
{
    if (strlen(name) > CLRS_MAX_NAME)
        return "it is longer than 200 characters";
    const char *at = name;
    while (starts_identifier(at)) {
        at += strspn(at, WORD);
        at += strspn(at, " ");
    }
    if (at == name || at[may_be_pointer ? strspn(at, "*") : 0])
        return "give a name such as uint, float4 or 'struct hit', and a typedef for anything else";
    return NULL;
}

/* The length of the word or the single character that starts `at`. */
static size_t token_length(const char *at)
{
    const size_t length = strspn(at, WORD);
    return length ? length : 1;
}

/* Whether the token at `at` is `a` or `b`, and not a member of that name. */
static bool is_operand(const char *less, const char *at)
{
    if ((*at != 'a' && *at != 'b') || token_length(at) != 1)
        return false;
    while (at > less && at[-1] == ' ')
        at--;
    return !(at > less && at[-1] == '.') && !(at > less + 1 && at[-2] == '-' && at[-1] == '>');
}

const char *clrs_less_fault(const char *less)
{
    if (strlen(less) > MAX_LESS)
        return "it is longer than 2000 characters";
    if (less[strspn(less, WORD " ()[].,+-*/%<>=!&|^~?:")])
        return "an expression is one line of names, numbers, operators and brackets; put anything else in a function";
    static const char *const marks[] = {"/*", "*/", "//", "??", "<%", "%>", "%:", "<:", ":>"};
    for (size_t i = 0; i < sizeof marks / sizeof marks[0]; i++)
        if (strstr(less, marks[i]))
            return "an expression holds no comment mark, digraph or trigraph";

    char closers[MAX_LESS];
    size_t depth = 0;
    unsigned operands = 0;
    for (const char *at = less; *at; at += token_length(at)) {
        if (*at == '(' || *at == '[')
            closers[depth++] = *at == '(' ? ')' : ']';
        else if ((*at == ')' || *at == ']') && (depth == 0 || closers[--depth] != *at))
            return "its brackets do not match";
        else if (is_operand(less, at))
            operands |= 1U << (*at - 'a');
    }
    if (depth > 0)
        return "its brackets do not match";
    return operands == 3 ? NULL : "it must use both a and b, as in 'a.depth < b.depth'";
}

void clrs_print_less(clrs_text *text, const char *less)
{
    for (const char *at = less; *at; at += token_length(at))
        clrs_text_add(text, "%s%.*s", is_operand(less, at) ? "clrs_" : "", (int)token_length(at), at);
}
