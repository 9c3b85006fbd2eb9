#include "gen/emit/template.h"

#include <assert.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_ARGUMENTS = 3 };

#define CAPITALS "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
static const char capitals[] = CAPITALS, word_characters[] = CAPITALS "abcdefghijklmnopqrstuvwxyz0123456789";

typedef struct arguments {
    unsigned count;
    clrs_text values[MAX_ARGUMENTS];
} arguments;

/* Where a template is being filled in. It is passed by value, so a nested value can have its own. */
typedef struct filler {
    clrs_text *text;
    clrs_variables *variables;
    clrs_template_fault *fault;
    const arguments *arguments;
    unsigned index; /* of the innermost @each */
} filler;

/* A name ends at the first character that is not a capital, so it can be used where it stands in a template. */
static bool same_name(const char *a, const char *b)
{
    return *a == *b && strspn(a, capitals) == strspn(b, capitals) && strncmp(a, b, strspn(a, capitals)) == 0;
}

static unsigned find_variable(const clrs_variables *variables, const char *name)
{
    unsigned i = 0;
    while (i < variables->count && !same_name(variables->names[i], name))
        i++;
    return i;
}

void clrs_add_definitions(clrs_variables *variables, const clrs_definition *table)
{
    assert(variables->table_count < CLRS_MAX_DEFINITION_TABLES);
    variables->tables[variables->table_count++] = table;
}

clrs_text *clrs_variable(clrs_variables *variables, const char *name)
{
    const unsigned i = find_variable(variables, name);
    assert(i < CLRS_MAX_VARIABLES);
    if (i == variables->count)
        variables->names[variables->count++] = name;
    return &variables->values[i];
}

void clrs_set_flag(clrs_variables *variables, const char *name, bool value)
{
    CLRS_SET(variables, name, "%s", value ? "1" : "");
}

/* Notes the fault, if it is the first, with the word that starts at `word`. */
static void report(filler f, char mark, const char *word, const char *problem)
{
    if (!*f.fault->message)
        snprintf(f.fault->message, sizeof f.fault->message, "%c%.*s %s", mark, (int)strspn(word, word_characters), word,
                 problem);
}

static const char *contents(const clrs_text *text)
{
    return text->data ? text->data : "";
}

static const char *value_of(filler f, const char *name)
{
    const unsigned i = find_variable(f.variables, name);
    if (i < f.variables->count)
        return contents(&f.variables->values[i]);
    for (unsigned table = f.variables->table_count; table-- > 0;)
        for (const clrs_definition *row = f.variables->tables[table]; row->name; row++)
            if (same_name(row->name, name))
                return row->value;
    report(f, '$', name, "has no value");
    return "";
}

static bool holds(filler f, const char *condition)
{
    const bool negated = *condition == '!';
    return (*value_of(f, condition + negated) != '\0') != negated;
}

static bool is_parameter(char c)
{
    return c >= '1' && c <= '0' + MAX_ARGUMENTS;
}

static bool takes_arguments(const char *value)
{
    while ((value = strchr(value, '$')))
        if (is_parameter(*++value))
            return true;
    return false;
}

static const char *line_end(const char *at)
{
    return at + strcspn(at, "\n");
}

/* What follows the directive `word` and its space, if the line starts with it; else NULL. */
static const char *after(const char *line, const char *word)
{
    const size_t length = strlen(word);
    if (strncmp(line, word, length) != 0 || !strchr(" \n", line[length]))
        return NULL;
    return line + length + (line[length] == ' ');
}

/* NOLINTBEGIN(misc-no-recursion): values nest only as deep as the templates do, whatever the user's input is. */
static void fill(filler f, const char *pattern);
static void fill_span(filler f, const char *at, const char *end);

/* Fills in each argument of the list whose bracket is at `at`, and returns what follows the list. */
static const char *read_arguments(filler f, const char *name, const char *at, arguments *list)
{
    const char *start = ++at;
    for (unsigned depth = 0; *at && *at != '\n' && list->count < MAX_ARGUMENTS; at++) {
        if (depth > 0 || (*at != ',' && *at != ')')) {
            depth = *at == '(' ? depth + 1 : *at == ')' ? depth - 1 : depth;
            continue;
        }
        filler argument = f;
        argument.text = &list->values[list->count++];
        fill_span(argument, start + strspn(start, " "), at);
        if (*at == ')')
            return at + 1;
        start = at + 1;
    }
    report(f, '$', name, "has too many arguments, or no closing bracket");
    return at;
}

static void free_arguments(filler f, arguments *list)
{
    for (unsigned i = 0; i < list->count; i++) {
        f.text->failed |= list->values[i].failed;
        free(list->values[i].data);
    }
}

static void print_component(filler f)
{
    const char *word = value_of(f, "COMPONENTS");
    for (unsigned i = 0; i < f.index && strchr(word, ' '); i++)
        word = strchr(word, ' ') + 1;
    clrs_text_add(f.text, "%.*s", (int)strcspn(word, " "), word);
}

/* Fills in what follows a $, and returns the text after it. */
static const char *fill_name(filler f, const char *name)
{
    if (is_parameter(*name)) {
        if ((unsigned)(*name - '1') < f.arguments->count)
            clrs_text_add(f.text, "%s", contents(&f.arguments->values[*name - '1']));
        else
            report(f, '$', name, "was given no argument");
        return name + 1;
    }
    const char *next = *name == '_' ? name + 1 : name + strspn(name, capitals);
    if (same_name(name, "I")) {
        clrs_text_add(f.text, "%u", f.index);
    } else if (same_name(name, "X")) {
        print_component(f);
    } else {
        const char *const value = value_of(f, *name == '_' ? "PREFIX" : name);
        arguments list = {0};
        if (*next == '(' && takes_arguments(value))
            next = read_arguments(f, name, next, &list);
        f.arguments = &list;
        fill(f, value);
        free_arguments(f, &list);
    }
    return next;
}

static void fill_span(filler f, const char *at, const char *end)
{
    while (at < end) {
        const char *const mark = memchr(at, '$', (size_t)(end - at));
        clrs_text_add(f.text, "%.*s", (int)((mark ? mark : end) - at), at);
        at = mark ? fill_name(f, mark + 1) : end;
    }
}

static void fill_line(filler f, const char *line)
{
    const char *const end = line_end(line);
    fill_span(f, line, end);
    const bool has_newline = end > line && f.text->length > 0 && f.text->data[f.text->length - 1] == '\n';
    if (*end && !has_newline)
        clrs_text_add(f.text, "\n");
}

/* Makes the text from `value` to `end` the value of `name`, in place of any other. */
static clrs_text *define(filler f, const char *name, const char *value, const char *end)
{
    clrs_text *const variable = clrs_variable(f.variables, name);
    variable->length = 0;
    clrs_text_add(variable, "%.*s", (int)(end - value), value);
    return variable;
}

/* Prints the macro whose name and parameters are at `head` as a #define, and makes its value a call of that. */
static void print_define(filler f, const char *head)
{
    const int name_length = (int)strspn(head, capitals);
    arguments parameters = {0};
    const char *const head_end = read_arguments(f, head, head + name_length, &parameters);
    clrs_text body = {0};
    fill((filler){&body, f.variables, f.fault, &parameters, 0}, value_of(f, head));

    clrs_text_add(f.text, "#define ");
    fill(f, "$_");
    clrs_text_add(f.text, "%.*s ", (int)(head_end - head), head);
    for (const char *line = contents(&body); *line; line = line_end(line) + (*line_end(line) == '\n'))
        clrs_text_add(f.text, "%.*s%s", (int)(line_end(line) - line), line, *line_end(line) ? " \\\n" : "\n");
    f.text->failed |= body.failed;
    free(body.data);

    clrs_text *const call = define(f, head, head, head);
    clrs_text_add(call, "$_%.*s(", name_length, head);
    for (unsigned i = 1; i <= parameters.count; i++)
        clrs_text_add(call, "$%u%s", i, i < parameters.count ? ", " : ")");
    CLRS_SET(f.variables, "UNDEFINE", "#undef $_%.*s\n", name_length, head);
    free_arguments(f, &parameters);
}

/* Returns the last line of the macro. */
static const char *define_macro(filler f, const char *head)
{
    const char *const head_end = head + strcspn(head, ")\n");
    const bool has_head = *head_end == ')', is_block = has_head && head_end[1] == '\n';
    const char *const end = is_block ? strstr(head, "\n@endmacro") : line_end(head);
    if (!has_head || !end) {
        report(f, '$', head, "is a macro with no parameters or no end");
        return head;
    }
    define(f, head, head_end + 1 + strspn(head_end + 1, " \n"), end);
    if (holds(f, "PREPROCESSOR"))
        print_define(f, head);
    return end + is_block;
}

/* Does what a line says that is not part of a condition. Returns the last line that it used. */
static const char *obey(filler f, const char *line)
{
    const char *rest;
    if ((rest = after(line, "@each"))) {
        const unsigned long count = strtoul(value_of(f, rest), NULL, 10);
        for (f.index = 0; f.index < count; f.index++)
            fill_line(f, rest + strspn(rest, capitals));
    } else if ((rest = after(line, "@define"))) {
        const char *const name_end = rest + strspn(rest, capitals);
        define(f, rest, name_end + (*name_end == ' '), line_end(line));
    } else if ((rest = after(line, "@macro"))) {
        return define_macro(f, rest);
    } else if (*line != '@') {
        fill_line(f, line);
    } else if (!after(line, "@rem")) {
        report(f, '@', line + 1, "is no directive");
    }
    return line;
}

static void fill(filler f, const char *pattern)
{
    /* Each has a bit for each open @if, with the innermost lowest. `skipping` says that its lines are being left out,
     * and `settled` that none of its later branches may be taken. */
    uint32_t skipping = 0, settled = 0;
    for (const char *line = pattern; *line; line = line_end(line) + (*line_end(line) == '\n')) {
        const char *condition = after(line, "@if");
        if (condition) {
            settled = settled << 1 | (skipping != 0);
            skipping <<= 1;
        }
        if (condition || (condition = after(line, "@elif")) || after(line, "@else")) {
            const bool take = !(settled & 1) && (!condition || holds(f, condition));
            settled |= take;
            skipping = (skipping & ~1U) | !take;
        } else if (after(line, "@end")) {
            settled >>= 1;
            skipping >>= 1;
        } else if (!skipping) {
            line = obey(f, line);
        }
    }
}
/* NOLINTEND(misc-no-recursion) */

clrs_template_fault clrs_fill_template(clrs_text *text, const char *pattern, clrs_variables *variables)
{
    clrs_template_fault fault = {0};
    fill((filler){text, variables, &fault, &(arguments){0}, 0}, pattern);
    bool out_of_memory = text->failed;
    for (unsigned i = 0; i < variables->count; i++) {
        out_of_memory |= variables->values[i].failed;
        free(variables->values[i].data);
    }
    *variables = (clrs_variables){0};
    text->failed = out_of_memory || *fault.message;
    /* A value that lost a part for lack of memory can cause faults that the template does not have. */
    return out_of_memory ? (clrs_template_fault){0} : fault;
}
