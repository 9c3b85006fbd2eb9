/* Calls of the generator that need no device: refusals, names, and the library's contract. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "test/gen/call.h"

#define SORT "sort --type f32 --length 9 "
#define NAMED SORT "--name s "

/* A command line, and a piece of what it must give. */
typedef struct example {
    const char *line, *expected;
} example;

static void expect_in(const char *line, const char *text, const char *expected)
{
    if (!text || !strstr(text, expected))
        fail_msg("%s\nshould give: %s\nbut gave: %.300s", line, expected, text ? text : "a refusal");
}

static void expect_refusal(const char *line, char separator, const char *expected)
{
    clrs_refusal refusal = {0};
    assert_null(call(line, separator, &refusal));
    expect_in(line, refusal.message, expected);
}

static void wrong_calls_name_the_cause_and_the_choices(void **state)
{
    (void)state;
    static const example examples[] = {
        {"", "choose from sort median select topk array bundle diagram"},
        {"shuffle --type f32", "'shuffle'; choose from sort"},
        {"sort median", "'median' is one word too many"},
        {"sort -- --type", "'--type' is one word too many"},
        {"sort --length 9", "sort needs --type; choose from i8"},
        {"sort --type f32", "sort needs --length; choose from 1 to 128"},
        {"sort --type f33 --length 9", "'f33' without --less; choose from i8"},
        {"sort --type f32 --length", "--length needs a value; choose from 1 to 128"},
        {"sort --type f32 --length 9x", "'9x'; choose from 1 to 128"},
        {"sort --type f32 --length=", "''; choose from 1 to 128"},
        {"sort --type f32 --length 0", "cannot be 0"},
        {"sort --type f32 --length 129", "cannot be 129"},
        {"sort --type f32 --length -1", "cannot be '-1'"},
        {"sort --type f32 --length 4294967305", "cannot be '4294967305'"},
        {SORT "--length 9", "--length is given twice"},
        {SORT "--fast", "'--fast' is not an option; choose from --language --type"},
        {SORT "-q", "'-q' is not an option"},
        {SORT "--descending=yes", "'--descending=yes' is not an option"},
        {SORT "--network quick", "'quick'; choose from best bubble shell odd-even batcher"},
        {SORT "--rank 0", "sort has no use for --rank; it takes --language --type --length --network"},
        {SORT "--runtime-count", "--runtime-count needs --name"},
        {"select --type f32 --length 9 --rank 0", "--rank needs --name"},
        {"median --type f32 --length 9 --median mean", "--median needs --name"},
        {"median --type f32 --length 9 --network best", "median has no use for --network"},
        {"median --type f32 --length 9 --median middle", "choose from mean lower upper"},
        {"median --type i32 --length 9 --name m --skip-nan", "takes --type f16, bf16, f32 or f64, not i32"},
        {"median --type f32 --length 9 --name m --skip-nan --no-nan", "one of --skip-nan and --no-nan"},
        {"select --type f32 --length 9 --name s --rank 9", "--rank cannot be 9"},
        {"sort --type f16 --length 9 --name s --no-nan", "takes --type f32 or f64, not f16"},
        {"sort --type f32 --length 17 --name s --in-vector", "1 to 16, not 17"},
        {"sort --type hit --length 4 --name s --less a<b --lanes 4", "cannot make a vector of hit"},
        {"sort --type hit; --length 4 --name s --less a<b", "--type cannot be 'hit;'"},
        {"bundle --type f32 --length 9", "bundle has no use for --length"},
        {"bundle --type f32 --name all", "bundle has no use for --name"},
        {"diagram --type f32 --length 9", "diagram has no use for --type"},
        {"array --type i16 --length 4 --name r --align 1", "--align cannot be 1"},
        {"array --type i16 --length 4 --name r --align 12", "--align cannot be 12"},
        {"array --type i16 --length 4 --name r --align 0", "--align cannot be 0"},
        {NAMED "--lanes 5", "choose from 2 3 4 8 16"},
        {NAMED "--lanes 0", "--lanes cannot be 0"},
        {NAMED "--lanes 4 --in-vector", "one of --in-vector and --lanes"},
        {NAMED "--lanes 4 --payload uint", "one of --payload and --lanes"},
        {NAMED "--no-nan --less a<b", "one of --no-nan and --less"},
        {NAMED "--payload int[2]", "--payload cannot be"},
        {NAMED "--payload void", "--payload cannot be"},
        {NAMED "--payload=", "--payload cannot be"},
        {SORT "--name 9lives", "does not start with a digit"},
        {SORT "--name my-sort", "only letters, digits and _"},
        {SORT "--name=", "only letters, digits and _"},
        {SORT "--name kernel", "OpenCL C has its own use"},
        {SORT "--name float4", "OpenCL C has its own use"},
        {SORT "--name min", "OpenCL C has its own use"},
    };
    for (size_t i = 0; i < sizeof examples / sizeof *examples; i++)
        expect_refusal(examples[i].line, ' ', examples[i].expected);
}

static void what_a_language_cannot_express_is_refused_with_the_reason(void **state)
{
    (void)state;
    static const example examples[] = {
        {SORT "--language rust", "'rust'; choose from opencl c cuda glsl hlsl wgsl metal json"},
        {"diagram --length 4 --language c", "diagram has no use for --language"},
        {"sort --language c --length 4", "sort needs --type"},
        {"array --language cuda --type u8 --length 4", "array: its loads and stores are those of OpenCL"},
        {"sort --language glsl --type f64 --length 4", "--type f64: 4.50 and ES 3.00 have only 32-bit numbers"},
        {"bundle --language hlsl --type half", "every shader model; choose from i32 u32 f32"},
        {"topk --language wgsl --type u8 --length 4", "--type u8: its integers all have 32 bits"},
        {"sort --language metal --type double --length 4", "--type f64: it has no doubles"},
        {NAMED "--language wgsl --payload u16", "--payload u16: its integers"},
        {NAMED "--language hlsl --payload int*", "'int*': a type in HLSL is named by one word, and is no pointer"},
        {NAMED "--language c --lanes 4", "--lanes 4: C has no vector types; call the function in a loop"},
        {NAMED "--language c --in-vector", "--in-vector of 9 keys: C has no vector types"},
        {NAMED "--language cuda --lanes 8", "a vector in CUDA has at most 4 lanes"},
        {"sort --language glsl --type f32 --length 5 --in-vector --name s",
         "of 5 keys: a vector in GLSL has at most 4"},
        {"select --language glsl --type hit --less a.t<b.t --length 4 --name s", "a zero of type hit"},
        {"select --language glsl --type hit --less a.t<b.t --length 4 --name s --rank 1 --runtime-count", "a zero"},
        {SORT "--language c --name template", "C has its own use"},
        {SORT "--language c --name uint8_t", "C has its own use"},
        {SORT "--language cuda --name float4", "CUDA has its own use"},
        {SORT "--language glsl --name filter", "GLSL has its own use"},
        {SORT "--language glsl --name vec3", "GLSL has its own use"},
        {SORT "--language glsl --name my__sort", "may not hold __"},
        {SORT "--language glsl --name sort_", "end with _"},
        {SORT "--language glsl --name gl_sort", "start with gl_"},
        {SORT "--language wgsl --name select", "WGSL has its own use"},
        {SORT "--language metal --name thread", "Metal has its own use"},
        {"topk --language json --length 4", "topk: it holds one network"},
        {"bundle --language json", "bundle: it holds one network"},
        {"select --language json --length 4", "give --rank"},
        {"median --language json --length 4 --skip-nan", "--skip-nan: it holds a network, and no code"},
        {"sort --language json --length 4 --lanes 4", "--lanes: it holds a network"},
        {"sort --language json --length 4 --in-vector", "--in-vector: it holds a network"},
        {"sort --language json --length 4 --runtime-count", "--runtime-count: it holds a network"},
        {"sort --language json --length 4 --no-nan", "--no-nan: it holds a network"},
        {"sort --language json --length 4 --less a>b", "--less: it holds a network"},
        {"sort --language json --length 4 --payload uint", "--payload: it holds a network, and no code"},
    };
    for (size_t i = 0; i < sizeof examples / sizeof *examples; i++)
        expect_refusal(examples[i].line, ' ', examples[i].expected);
    expect_refusal("sort|--language=wgsl|--type=struct hit|--less=a.t<b.t|--length=2|--name=s", '|', "one word");
}

static void names_and_types_that_would_not_compile_are_refused(void **state)
{
    (void)state;
    static const example examples[] = {
        {"--name=NULL", "OpenCL C has its own use"},
        {"--name=step", "OpenCL C has its own use"},
        {"--name=_Bool", "OpenCL C has its own use"},
        {"--language=c|--name=NULL", "C has its own use"},
        {"--language=c|--name=index", "C has its own use"},
        {"--language=cuda|--name=NULL", "CUDA has its own use"},
        {"--language=metal|--name=NULL", "Metal has its own use"},
        {"--language=wgsl|--name=NULL", "WGSL has its own use"},
        {"--language=glsl|--name=sampler2D", "GLSL has its own use"},
        {"--language=hlsl|--name=float4x4", "HLSL has its own use"},
        {"--name=hit|--payload=hit", "the name of a type that it takes"},
        {"--name=s|--payload=const int", "leave out const"},
        {"--name=s|--payload=int const", "leave out const"},
        {"--name=s|--payload=global float4", "any address space"},
        {"--name=s|--payload=static int", "not the name of a type"},
        {"--name=s|--payload=struct", "not the name of a type"},
        {"--name=s|--payload=struct int", "not the name of a type"},
        {"--name=s|--payload=struct hit miss", "not the name of a type"},
        {"--name=s|--payload=unsigned float", "not the name of a type"},
        {"--name=s|--payload=short long", "not the name of a type"},
        {"--name=s|--payload=void ", "not the name of a type"},
        {"--name=s|--payload=NULL", "not the name of a type"},
        {"--name=s|--language=wgsl|--payload=fn", "not the name of a type"},
        {"--name=s|--language=glsl|--payload=const", "not the name of a type"},
        {"--name=s|--language=metal|--payload=device int*", "with typedef"},
    };
    char line[200];
    for (size_t i = 0; i < sizeof examples / sizeof *examples; i++) {
        snprintf(line, sizeof line, "sort|--type=f32|--length=2|%s", examples[i].line);
        expect_refusal(line, '|', examples[i].expected);
    }
    expect_refusal("sort|--type=const struct hit|--less=a.t<b.t|--length=2|--name=s", '|', "leave out const");

    static const char *const allowed[] = {
        "--name=s|--payload=global const int *",
        "--name=s|--payload=void*",
        "--name=hit|--payload=struct hit",
        "--name=s|--payload=unsigned short int",
        "--name=half_sort|--payload=size_t",
        "--language=c|--name=step|--payload=long double",
        "--language=c|--name=s|--payload=local",
        "--language=cuda|--name=index|--payload=__half",
        "--language=hlsl|--name=s|--payload=float4x4",
        "--language=wgsl|--name=s|--payload=vec4f",
    };
    for (size_t i = 0; i < sizeof allowed / sizeof *allowed; i++) {
        snprintf(line, sizeof line, "sort|--type=f32|--length=2|%s", allowed[i]);
        clrs_refusal refusal = {0};
        free(call(line, '|', &refusal));
        assert_string_equal(refusal.message, "");
    }
}

/* The tests of each language show that these outputs are right, on infinite keys too. */
static void no_nan_makes_no_infinity(void **state)
{
    (void)state;
    static const char *const whats[] = {"sort", "sort --descending", "sort --lanes 4", "select", "median"};
    static const char *const languages[] = {"opencl", "cuda", "glsl", "hlsl", "wgsl", "metal"};
    for (size_t i = 0; i < sizeof whats / sizeof *whats; i++)
        for (size_t j = 0; j < sizeof languages / sizeof *languages; j++) {
            char line[200];
            snprintf(line, sizeof line, "%s --language %s --type f32 --length 5 --no-nan --runtime-count --name s%s",
                     whats[i], languages[j], strcmp(whats[i], "median") == 0 ? " --median lower" : "");
            clrs_refusal refusal = {0};
            char *const output = call(line, ' ', &refusal);
            expect_in(line, output, "clrs_n");
            assert_null(strstr(output, "0x7f800000"));
            free(output);
        }
}

static void less_cannot_leave_its_expression(void **state)
{
    (void)state;
    static const example examples[] = {
        {"a < b */ int x; /*", "one line of names"},
        {"a < b */", "no comment mark"},
        {"a < b /* why", "no comment mark"},
        {"a < b // why", "no comment mark"},
        {"a < b ?\?/", "trigraph"},
        {"a < b %> <%", "digraph"},
        {"a < b\n#define min max", "one line of names"},
        {"a < b \\", "one line of names"},
        {"a < b; }", "one line of names"},
        {"a < b' `id` '", "one line of names"},
        {"a < $b", "one line of names"},
        {"a) < (b", "brackets do not match"},
        {"(a < b", "brackets do not match"},
        {"(a] < b", "brackets do not match"},
        {"x.a < x.b", "both a and b"},
        {"", "both a and b"},
    };
    char line[4096];
    for (size_t i = 0; i < sizeof examples / sizeof *examples; i++) {
        snprintf(line, sizeof line, "sort|--type=f32|--length=2|--name=s|--less=%s", examples[i].line);
        expect_refusal(line, '|', examples[i].expected);
    }
    snprintf(line, sizeof line, NAMED "--less a<b+%02000d", 0);
    expect_refusal(line, ' ', "longer than 2000");
    snprintf(line, sizeof line, SORT "--name s%0200d", 0);
    expect_refusal(line, ' ', "longer than 200");
}

static void outputs_have_their_names_and_headers(void **state)
{
    (void)state;
    static const example examples[] = {
        {"--length 9 sort --type FLOAT", "void clrs_sort9_f32(float "},
        {"sort --type uchar --length 15 --network shell --descending", "void clrs_sort15_u8_shell_desc(uchar "},
        {"sort --type Bf16 --length 4 --network odd-even", "void clrs_sort4_bf16_odd_even(ushort "},
        {"sort --type half --length 4 --network best", "void clrs_sort4_f16(ushort "},
        {"median --type i64 --length 64", "long clrs_median64_i64(const long "},
        {"select --type u16 --length 3 --descending", "ushort clrs_select3_u16_desc(const ushort "},
        {"topk --type double --length 1", "void clrs_topk1_f64(double "},
        {"array --type char --length 8", "} clrs_array8_i8;"},
        {"bundle --type u32 --descending", "void clrs_sort2_u32_desc(uint "},
        {"bundle --type u32 --network bubble", "void clrs_sort16_u32_bubble(uint "},
        {"sort --type f32 --length 15 --in-vector --name s", "float16 s(float16 "},
        {"sort --type f32 --length 3 --in-vector --name s", "float4 s(float4 "},
        {NAMED "--payload u32", ", uint clrs_values[9])"},
        {NAMED "--payload half2", "cl_khr_fp16 : enable"},
        {NAMED "--less a.b+p->a<b.a%ab", "return clrs_a.b+p->a<clrs_b.a%ab;"},
        {"sort --network batcher --length 8 --type int",
         "// clrs-gen sort --type i32 --length 8 --network batcher\n// 19 comparators, depth 6\n"
         "// Generated code: it may be used without attribution.\n"},
        {"diagram --length 5 --rank 2", "</svg>"},
        {"diagram --length 128", "width 128"},
        {SORT "--language opencl", "// clrs-gen sort --type f32 --length 9\n"},
        {SORT "--language c", "void clrs_sort9_f32(float clrs_a[9])"},
        {"median --language c --type uint16_t --length 125", "uint16_t clrs_median125_u16(const uint16_t clrs_a[125])"},
        {NAMED "--language c --payload uint", ", uint32_t clrs_values[9])"},
        {NAMED "--language c --payload long", ", long clrs_values[9])"},
        {NAMED "--language wgsl --payload float", ", clrs_values: ptr<function, array<f32, 9>>)"},
        {NAMED "--language cuda --payload half", ", half clrs_values[9])"},
        {SORT "--language cuda", "__host__ __device__ __forceinline__ void clrs_sort9_f32(float clrs_a[9])"},
        {SORT "--language glsl", "\nvoid clrs_sort9_f32(inout highp float clrs_a[9])"},
        {NAMED "--language glsl --payload vec3", ", inout highp vec3 clrs_values[9])"},
        {"median --language hlsl --type u32 --length 9", "\nuint clrs_median9_u32(uint clrs_a[9])"},
        {SORT "--language wgsl", "\nfn clrs_sort9_f32(clrs_a: ptr<function, array<f32, 9>>)\n"},
        {"median --language wgsl --type int --length 9", "\nfn clrs_median9_i32(clrs_a: array<i32, 9>) -> i32\n"},
        {"bundle --language metal --type f32", "void clrs_sort16_f32(clrs_sort16_f32_clrs_THREAD float clrs_a[16])"},
        {"sort --language json --length 2", "{\"inputs\": 2, \"layers\": [\n  [[0, 1]]\n]}\n"},
    };
    for (size_t i = 0; i < sizeof examples / sizeof *examples; i++) {
        clrs_refusal refusal = {0};
        char *const output = call(examples[i].line, ' ', &refusal);
        expect_in(examples[i].line, output, examples[i].expected);
        free(output);
    }
}

static void expect_status(const clrs_gen_options *options, clrs_gen_status status, const char *cause)
{
    char stale, *source = &stale;
    assert_int_equal(clrs_gen_source(options, &source), status);
    assert_true((source != NULL) == (status == CLRS_GEN_OK));
    expect_in("the library", source ? source : clrs_gen_last_error(), cause);
    clrs_gen_free(source);
}

static void the_library_refuses_what_no_command_line_can_say(void **state)
{
    (void)state;
#define OPTIONS(...) CLRS_GEN_OPTIONS(.type = "f32", .length = 9, .name = "s", __VA_ARGS__)
    expect_status(NULL, CLRS_GEN_INVALID_ARGUMENT, "options is NULL");
    expect_status(&(clrs_gen_options){0}, CLRS_GEN_INVALID_ARGUMENT, "struct_size is 0");
    expect_status(OPTIONS(.what = 99), CLRS_GEN_INVALID_ARGUMENT, "choose from sort");
    expect_status(OPTIONS(.what = CLRS_GEN_SORT, .network = 5), CLRS_GEN_INVALID_ARGUMENT, "--network cannot be 5");
    expect_status(OPTIONS(.what = CLRS_GEN_MEDIAN, .median = 3), CLRS_GEN_INVALID_ARGUMENT, "--median cannot be 3");
    expect_status(OPTIONS(.what = CLRS_GEN_SELECT, .rank = 3), CLRS_GEN_INVALID_ARGUMENT, "has_rank");
    expect_status(OPTIONS(.what = CLRS_GEN_SORT, .language = 8), CLRS_GEN_INVALID_ARGUMENT, "--language cannot be 8");
    assert_int_equal(clrs_gen_source(OPTIONS(.what = CLRS_GEN_SORT), NULL), CLRS_GEN_INVALID_ARGUMENT);

    expect_status(OPTIONS(.what = CLRS_GEN_SORT, .descending = 7), CLRS_GEN_OK, " --descending --name s\n");
    expect_in("the last error, after a success", clrs_gen_last_error(), "source is NULL");
}

static void a_struct_of_another_size_is_refused(void **state)
{
    (void)state;
    clrs_gen_options options = *OPTIONS(.what = CLRS_GEN_SORT);
    options.struct_size = sizeof options + 8;
    expect_status(&options, CLRS_GEN_INVALID_ARGUMENT, "build with the header of version");
    options.struct_size = sizeof options - 8;
    expect_status(&options, CLRS_GEN_INVALID_ARGUMENT, "build with the header of version");
}

/* Every growth of a text goes through realloc, which the linker sends here. */
static long reallocs_left = -1;
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names */
void *__real_realloc(void *old, size_t size);
void *__wrap_realloc(void *old, size_t size);
void *__wrap_realloc(void *old, size_t size)
{
    return reallocs_left-- == 0 ? NULL : __real_realloc(old, size);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static void each_failed_allocation_is_an_error(void **state)
{
    (void)state;
    for (clrs_gen_what what = CLRS_GEN_SORT; what <= CLRS_GEN_ARRAY; what++) {
        const long plenty = reallocs_left = 100000;
        expect_status(OPTIONS(.what = what), CLRS_GEN_OK, "#endif");
        const long used = plenty - reallocs_left;
        assert_true(used > 0);
        for (long failing = 0; failing < used; failing++) {
            reallocs_left = failing;
            expect_status(OPTIONS(.what = what), CLRS_GEN_OUT_OF_MEMORY, "out of memory");
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wrong_calls_name_the_cause_and_the_choices),
        cmocka_unit_test(what_a_language_cannot_express_is_refused_with_the_reason),
        cmocka_unit_test(names_and_types_that_would_not_compile_are_refused),
        cmocka_unit_test(no_nan_makes_no_infinity),
        cmocka_unit_test(less_cannot_leave_its_expression),
        cmocka_unit_test(outputs_have_their_names_and_headers),
        cmocka_unit_test(the_library_refuses_what_no_command_line_can_say),
        cmocka_unit_test(a_struct_of_another_size_is_refused),
        cmocka_unit_test(each_failed_allocation_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
