#include "lib/job/robust.h"

#include "gen/common/key_type.h"
#include "lib/job/fields.h"

/* Kernels hold these factors in floats, and multiply them by others that are within 2^35 of 1. */
#define LEAST_FACTOR 1e-20
#define GREATEST_FACTOR 1e20

clrs_status clrs_check_robust_fields(clrs_operation operation, const clrs_job *job)
{
    const double scale = job->scale < 0 ? -job->scale : job->scale;
    const struct {
        const char *name;
        double value;
        clrs_operation used_by;
        bool is_good;
        const char *rule;
    } fields[] = {
        {"sigma_lower", job->sigma_lower, CLRS_SIGMA_CLIP, job->sigma_lower >= 0, "0 or more"},
        {"sigma_upper", job->sigma_upper, CLRS_SIGMA_CLIP, job->sigma_upper >= 0, "0 or more"},
        {"scale", job->scale, CLRS_MAD, scale == 0 || (scale >= LEAST_FACTOR && scale <= GREATEST_FACTOR),
         "0 or of a magnitude in [1e-20, 1e20]"},
        {"proportion", job->proportion, CLRS_TRIMMED_MEAN, job->proportion >= 0 && job->proportion <= 0.5,
         "in [0, 0.5]"},
        {"tuning", job->tuning, CLRS_BIWEIGHT, job->tuning >= LEAST_FACTOR && job->tuning <= GREATEST_FACTOR,
         "in [1e-20, 1e20]"},
    };
#pragma GCC unroll 8 /* so that no call builds the table */
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++) {
        if (fields[i].used_by != operation && fields[i].value != 0)
            return INVALID("%s is %g, but %s has no use for it", fields[i].name, fields[i].value,
                           clrs_operation_name(operation));
        if (fields[i].used_by == operation && !fields[i].is_good)
            return INVALID("%s is %.17g, and must be %s", fields[i].name, fields[i].value, fields[i].rule);
    }
    if (operation == CLRS_SIGMA_CLIP && job->sigma_lower == 0 && job->sigma_upper == 0)
        return INVALID("sigma_lower and sigma_upper are both 0, and sigma clipping needs them: 3 is usual");
    const bool has_results = operation == CLRS_SIGMA_CLIP ? job->statistics : CLRS_IN_ARITHMETIC >> operation & 1;
    if (has_results && !job->result_type && !clrs_key_type_of(job->type)->fraction_bits)
        return INVALID("result_type is 0, but %s of integers needs CLRS_F32 or CLRS_F64",
                       clrs_operation_name(operation));
    return CLRS_OK;
}

clrs_status clrs_check_clipping_outputs(const clrs_job *job)
{
    const bool has_mask = clrs_is_given(&job->mask_out), has_keys = clrs_is_given(&job->clipped_out);
    if (job->statistics && !clrs_is_given(&job->keys_out))
        return INVALID("statistics is %u, but keys_out is missing", job->statistics);
    if (!job->statistics && clrs_is_given(&job->keys_out))
        return INVALID("keys_out is given, but statistics is 0");
    if (has_mask && has_keys)
        return INVALID("mask_out and clipped_out are both given");
    if (!job->statistics && !has_mask && !has_keys && !clrs_is_given(&job->counts_out) &&
        (job->length || clrs_is_given(&job->offsets)))
        return INVALID("keys_out, mask_out, clipped_out and counts_out are all missing");
    return CLRS_OK;
}
