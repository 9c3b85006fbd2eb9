/* kernel-floats ORDER MEAN: writes the two files that the library's kernels include for the order and the mean of
 * floats. They come from the templates of clrs-gen, so that the project defines each only once, and are written in the
 * types and constants of clsrc/common/key.cl. This runs on the build machine. */
#include <stdio.h>
#include <stdlib.h>

#include "gen/emit/spelling.h"

static const clrs_definition kernel_spellings[] = {
    {"PREFIX", "float_"},
    {"INLINE", "INLINE"},
    {"S", "codes"},
    {"U", "ucodes"},
    {"TOSIGNED", "AS(CODE, $1)"},
    {"TOUNSIGNED", "AS(UCODE, $1)"},
    {0},
};

/* A float that is narrower than its code is ordered at the top of it. */
static const clrs_definition order[] = {
    {"FILE", "$FLOATORDER"},
    {"KEEPSTIES", "1"},
    {"KEEPSBITS", "1"},
    {"MAGNITUDE", "AT_TOP(SIGN_BIT - 1)"},
    {"FRACTION", "AT_TOP(FRACTION_MASK)"},
    {"INF", "AT_TOP(INFINITY_BITS)"},
    {"NAN", "AT_TOP(NAN_BITS)"},
    {"TOPBIT", "(CODE)(UCODE_BITS - 1)"},
    {0},
};

static const clrs_definition mean[] = {
    {"FILE", "$FLOATMEAN"},
    {"WIDTH", "UCODE_BITS"},
    {"SIGN", "SIGN_BIT"},
    {"FRACTIONBITS", "FRACTION_BITS"},
    {"INF", "INFINITY_BITS"},
    {"NAN", "NAN_BITS"},
    {0},
};

static bool write_file(const char *path, const clrs_definition *file_definitions)
{
    clrs_variables variables = {0};
    clrs_add_definitions(&variables, clrs_c_spellings);
    clrs_add_definitions(&variables, clrs_opencl_spellings);
    clrs_add_definitions(&variables, kernel_spellings);
    clrs_add_definitions(&variables, clrs_float_templates);
    clrs_add_definitions(&variables, file_definitions);
    clrs_text text = {0};
    const clrs_template_fault fault = clrs_fill_template(&text, "#if IS_FLOAT\n$FILE#endif\n", &variables);
    char *const source = clrs_text_finish(&text);
    if (!source) {
        fprintf(stderr, "%s: %s\n", path, *fault.message ? fault.message : "out of memory");
        return false;
    }
    FILE *const file = fopen(path, "wb");
    bool is_written = file && fputs(source, file) != EOF;
    is_written = file && fclose(file) == 0 && is_written;
    if (!is_written)
        perror(path);
    free(source);
    return is_written;
}

int main(int argc, char **argv)
{
    return argc == 3 && write_file(argv[1], order) && write_file(argv[2], mean) ? EXIT_SUCCESS : EXIT_FAILURE;
}
