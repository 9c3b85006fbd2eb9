#include "clrs_gen.h"

#include <stdlib.h>

#include "gen/emit/check.h"
#include "gen/emit/emit.h"

static _Thread_local clrs_refusal last_error;

const char *clrs_gen_version(void)
{
    return CLRS_VERSION;
}

const char *clrs_gen_last_error(void)
{
    return last_error.message;
}

static clrs_gen_status generate(const clrs_gen_options *options, char **source, clrs_refusal *refusal)
{
    if (source)
        *source = NULL;
    if (!options || !source) {
        clrs_refuse(refusal, "%s is NULL", options ? "source" : "options");
        return CLRS_GEN_INVALID_ARGUMENT;
    }
    if (options->struct_size != sizeof *options) {
        clrs_refuse(refusal,
                    "struct_size is %zu, not %zu: use CLRS_GEN_OPTIONS or clrs_gen_options_init, and build with the "
                    "header of version %s",
                    options->struct_size, sizeof *options, CLRS_VERSION);
        return CLRS_GEN_INVALID_ARGUMENT;
    }
    if (!clrs_check_options(options, clrs_options_given(options), refusal))
        return CLRS_GEN_INVALID_ARGUMENT;

    clrs_text text = {0};
    const clrs_template_fault fault = clrs_emit(&text, options);
    *source = clrs_text_finish(&text);
    if (*source)
        return CLRS_GEN_OK;
    if (*fault.message) {
        clrs_refuse(refusal, "a template of version %s is wrong, which is a bug: %s", CLRS_VERSION, fault.message);
        return CLRS_GEN_UNSUPPORTED;
    }
    clrs_refuse(refusal, "out of memory");
    return CLRS_GEN_OUT_OF_MEMORY;
}

clrs_gen_status clrs_gen_source(const clrs_gen_options *options, char **source)
{
    clrs_refusal refusal = {0};
    const clrs_gen_status status = generate(options, source, &refusal);
    if (status != CLRS_GEN_OK)
        last_error = refusal;
    return status;
}

void clrs_gen_free(char *source)
{
    free(source);
}
