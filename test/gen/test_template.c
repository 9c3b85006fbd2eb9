/* The notation of gen/emit/template.h. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

#include "gen/emit/template.h"

typedef struct example {
    const char *pattern, *expected;
} example;

static const clrs_definition first[] = {
    {"YES", "1"},        {"NO", ""},
    {"TWO", "2"},        {"PAIR", "<$1|$2>"},
    {"LINE", "line\n"},  {"PREPROCESSOR", "1"},
    {"PREFIX", "p_"},    {"COMPONENTS", "x y"},
    {"WHICH", "first"},  {"SET", "table"},
    {"BROKEN", "$TYPO"}, {0},
};
static const clrs_definition second[] = {{"WHICH", "second"}, {0}};

static char *filled(const char *pattern, clrs_template_fault *fault)
{
    clrs_variables variables = {0};
    clrs_add_definitions(&variables, first);
    clrs_add_definitions(&variables, second);
    CLRS_SET(&variables, "SET", "variable");
    clrs_text text = {0};
    *fault = clrs_fill_template(&text, pattern, &variables);
    return clrs_text_finish(&text);
}

static void templates_are_filled_in(void **state)
{
    (void)state;
    static const example examples[] = {
        {"$WHICH $SET $TWOu $_x $TWO(x)", "second variable 2u p_x 2(x)"},
        {"$PAIR(f(a, b), $PAIR($TWO, c))", "<f(a, b)|<2|c>>"},
        {"$LINE\n\n$TWO\n", "line\n\n2\n"},
        {"@if NO\na\n@elif !NO\nb\n@elif YES\nc\n@else\nd\n@end\n", "b\n"},
        {"@if NO\n@if YES\na\n@else\nb\n@end\n@else\nc\n@end\n@rem d\n", "c\n"},
        {"@each TWO $PAIR($I, $X)\n", " <0|x>\n <1|y>\n"},
        {"@define TWO one\n@define TWO [$1]\n$TWO(x)", "[x]"},
        {"@macro M(i, j) $1 + $2\n$M(3, 4)\n$UNDEFINE", "#define p_M(i, j) i + j\np_M(3, 4)\n#undef p_M\n"},
        {"@macro M(i)\n  {\n@each TWO $1$I\n}\n@endmacro\n$M(3)", "#define p_M(i) { \\\n i0 \\\n i1 \\\n}\np_M(3)"},
        {"@define PREPROCESSOR\n@macro M(i) [$1]\n$M(3)", "[3]"},
    };
    for (size_t i = 0; i < sizeof examples / sizeof *examples; i++) {
        clrs_template_fault fault;
        char *const text = filled(examples[i].pattern, &fault);
        assert_string_equal(fault.message, "");
        assert_string_equal(text, examples[i].expected);
        free(text);
    }
}

static void a_mistake_gives_no_text_and_is_named(void **state)
{
    (void)state;
    static const example examples[] = {
        {"a $TYPO b $OTHER", "$TYPO has no value"},
        {"$YE", "$YE has no value"},
        {"$YESS", "$YESS has no value"},
        {"$lower", "$lower has no value"},
        {"$BROKEN", "$TYPO has no value"},
        {"$PAIR(a, $TYPO)", "$TYPO has no value"},
        {"@if TYPO\n@end\n", "$TYPO has no value"},
        {"@if !TYPO\n@end\n", "$TYPO has no value"},
        {"@if NO\n@elif TYPO\n@end\n", "$TYPO has no value"},
        {"@each TYPO x\n", "$TYPO has no value"},
        {"@iff YES\n", "@iff is no directive"},
        {"$PAIR(a)", "$2 was given no argument"},
        {"$PAIR", "$1 was given no argument"},
        {"$PAIR(a, b\n)", "$PAIR has too many arguments, or no closing bracket"},
        {"$PAIR(a, b, c, d)", "$PAIR has too many arguments, or no closing bracket"},
        {"@macro M(i)\nx\n", "$M is a macro with no parameters or no end"},
    };
    for (size_t i = 0; i < sizeof examples / sizeof *examples; i++) {
        clrs_template_fault fault;
        assert_null(filled(examples[i].pattern, &fault));
        assert_string_equal(fault.message, examples[i].expected);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(templates_are_filled_in),
        cmocka_unit_test(a_mistake_gives_no_text_and_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
