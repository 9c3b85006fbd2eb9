/* Runs while the library is built, for compile_kernels.py.
 *     print-catalog        the fastest instruction set that this CPU runs, or nothing
 *     print-catalog SET    for each variant: a line of its file, hash and constants, then its source, then a zero byte
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "lib/device/host/compiled.h"
#include "lib/plan/catalog.h"
#include "lib/program/source.h"

static void print_fastest_set(void)
{
    const char *fastest = "";
    for (clrs_instruction_set set = 0; set < CLRS_INSTRUCTION_SETS; set++)
        if (clrs_cpu_runs(set))
            fastest = clrs_instruction_set_name(set);
    puts(fastest);
}

static bool print_variant(const clrs_variant *variant)
{
    unsigned comparators = 0;
    char *const source = clrs_source(variant, NULL, &comparators);
    if (!source)
        return false;
    printf("%s %" PRIu64, variant->kernel->file, clrs_hash_constants(variant));
    for (unsigned i = 0; i < CLRS_MAX_CONSTANTS; i++)
        printf(" %" PRIu32, variant->constants[i]);
    printf("\n#define LOCAL_MEMORY_BYTES %d\n%s%c", CLRS_LOCAL_MEMORY_BYTES, source, '\0');
    free(source);
    return true;
}

static bool print_catalog(clrs_instruction_set set)
{
    const clrs_profile profile = clrs_catalog_profile(clrs_vector_bytes(set), 1);
    clrs_variant *variants = NULL;
    const size_t count = clrs_list_catalog(&profile, &variants);
    size_t printed = 0;
    while (printed < count && print_variant(&variants[printed]))
        printed++;
    free(variants);
    return count > 0 && printed == count;
}

int main(int argc, char **argv)
{
    if (argc == 1) {
        print_fastest_set();
    } else if (clrs_instruction_set_named(argv[1]) == CLRS_INSTRUCTION_SETS) {
        fprintf(stderr, "print-catalog: %s is no instruction set\n", argv[1]);
        return EXIT_FAILURE;
    } else if (!print_catalog(clrs_instruction_set_named(argv[1]))) {
        fputs("print-catalog: out of memory\n", stderr);
        return EXIT_FAILURE;
    }
    return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
