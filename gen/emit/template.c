#include "gen/emit/template.h"

#include <assert.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static const char capitals[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";

typedef struct filler {
    clrs_text *text;
    const clrs_variables *variables;
    unsigned index; /* of the innermost @each */
} filler;

static unsigned find(const clrs_variables *variables, const char *name)
{
    const size_t length = strspn(name, capitals);
    unsigned i = 0;
    while (i < variables->count && (strncmp(variables->names[i], name, length) != 0 || variables->names[i][length]))
        i++;
    return i;
}

clrs_text *clrs_variable(clrs_variables *variables, const char *name)
{
    const unsigned i = find(variables, name);
    assert(i < CLRS_MAX_VARIABLES);
    if (i == variables->count)
        variables->names[variables->count++] = name;
    return &variables->values[i];
}

void clrs_set_flag(clrs_variables *variables, const char *name, bool value)
{
    if (value)
        CLRS_SET(variables, name, "1");
}

/* The value of the variable whose name starts `at`; "" if it is not set. */
static const char *value_of(const filler *f, const char *at)
{
    const unsigned i = find(f->variables, at);
    return i < f->variables->count && f->variables->values[i].data ? f->variables->values[i].data : "";
}

static bool holds(const filler *f, const char *condition)
{
    const bool negated = *condition == '!';
    return (*value_of(f, condition + negated) != '\0') != negated;
}

/* What follows `word` if the line starts with it, else NULL. */
static const char *after(const char *line, const char *word)
{
    return strncmp(line, word, strlen(word)) == 0 ? line + strlen(word) : NULL;
}

static void fill(filler *f, const char *pattern);

/* NOLINTNEXTLINE(misc-no-recursion): values nest as deep as the templates do, whatever the input. */
static void fill_line(filler *f, const char *line)
{
    const char *at = line;
    while (*at && *at != '\n') {
        if (*at != '$') {
            const size_t plain = strcspn(at, "$\n");
            clrs_text_add(f->text, "%.*s", (int)plain, at);
            at += plain;
        } else if (at[1] == '_') {
            clrs_text_add(f->text, "%s__", value_of(f, "NAME"));
            at += 2;
        } else {
            const size_t length = strspn(++at, capitals);
            if (length == 1 && (*at == 'I' || *at == 'X'))
                clrs_text_add(f->text, *at == 'I' ? "%u" : "%x", f->index);
            else
                fill(f, value_of(f, at));
            at += length;
        }
    }
    const bool ended = at > line && f->text->length > 0 && f->text->data[f->text->length - 1] == '\n';
    if (*at && !ended)
        clrs_text_add(f->text, "\n");
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static void fill(filler *f, const char *pattern)
{
    /* A bit for each open @if, the innermost lowest: its lines are being left out; one of its branches was taken. */
    uint32_t skipping = 0, taken = 0;
    for (const char *line = pattern; *line; line += strcspn(line, "\n"), line += *line == '\n') {
        const char *rest;
        if ((rest = after(line, "@if "))) {
            taken = taken << 1 | holds(f, rest);
            skipping = skipping << 1 | (~taken & 1);
        } else if ((rest = after(line, "@elif ")) || after(line, "@else")) {
            const bool take = !(taken & 1) && (!rest || holds(f, rest));
            taken |= take;
            skipping = (skipping & ~1U) | !take;
        } else if (after(line, "@end")) {
            taken >>= 1;
            skipping >>= 1;
        } else if (skipping || after(line, "@rem")) {
            continue;
        } else if ((rest = after(line, "@each "))) {
            const unsigned long count = strtoul(value_of(f, rest), NULL, 10);
            for (f->index = 0; f->index < count; f->index++)
                fill_line(f, rest + strspn(rest, capitals));
        } else {
            fill_line(f, line);
        }
    }
}

void clrs_fill_template(clrs_text *text, const char *pattern, clrs_variables *variables)
{
    fill(&(filler){text, variables, 0}, pattern);
    for (unsigned i = 0; i < variables->count; i++) {
        text->failed |= variables->values[i].failed;
        free(variables->values[i].data);
    }
    *variables = (clrs_variables){0};
}
