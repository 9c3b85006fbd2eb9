#include "lib/job/filter.h"

#include <stdint.h>
#include <string.h>

#include "gen/common/key_type.h"
#include "lib/base/arithmetic.h"
#include "lib/job/fields.h"

_Static_assert(CLRS_MAX_AXES <= CLRS_OPERAND_AXES, "an operand holds all of a grid's axes");

static clrs_status check_choices(const clrs_filter_job *job)
{
    const char *const with_rank = job->has_rank ? "with has_rank" : NULL;
    const char *const without_quantile = job->has_quantile ? NULL : "without has_quantile";
    const struct {
        const char *name;
        size_t value, most;
        const char *unused; /* in what kind of filter, if this is one */
    } fields[] = {
        {"has_rank", job->has_rank, true, NULL},
        {"has_quantile", job->has_quantile, true, with_rank},
        {"border", job->border, CLRS_BORDER_SHRINK, NULL},
        {"rank", job->rank, SIZE_MAX, job->has_rank ? NULL : "without has_rank"},
        {"median", job->median, CLRS_MEDIAN_UPPER, job->has_quantile ? "with has_quantile" : with_rank},
        {"method", job->method, CLRS_METHOD_NORMAL_UNBIASED, without_quantile},
        {"skip_nan", job->skip_nan, true, with_rank},
        {"min_count", job->min_count, SIZE_MAX, with_rank},
        {"result_type", job->result_type, SIZE_MAX, with_rank},
    };
    for (size_t i = 0; i < sizeof fields / sizeof fields[0]; i++) {
        if (fields[i].value && fields[i].unused)
            return INVALID("%s is %zu, but a filter %s has no use for it", fields[i].name, fields[i].value,
                           fields[i].unused);
        if (fields[i].value > fields[i].most)
            return INVALID("%s is %zu, and must be at most %zu", fields[i].name, fields[i].value, fields[i].most);
    }
    if (job->quantile != 0 && without_quantile)
        return INVALID("quantile is %.17g, but a filter %s has no use for it", job->quantile, without_quantile);
    if (!(job->quantile >= 0 && job->quantile <= 1))
        return INVALID("quantile is %.17g, and must be in [0, 1]", job->quantile);
    if (job->nodata && with_rank)
        return INVALID("nodata is given, but a filter %s has no use for it", with_rank);
    const clrs_status status = clrs_check_types(job->type, job->result_type);
    if (status != CLRS_OK)
        return status;
    if (job->has_rank && job->border == CLRS_BORDER_SHRINK)
        return INVALID("border is CLRS_BORDER_SHRINK, which serves only medians and quantiles, but has_rank is set");
    if (job->fill && job->border != CLRS_BORDER_CONSTANT)
        return INVALID("fill is given, but border is %u, not CLRS_BORDER_CONSTANT", job->border);
    return CLRS_OK;
}

static clrs_status check_axes(const clrs_filter_job *job)
{
    if (job->axes < 1 || job->axes > CLRS_MAX_AXES)
        return INVALID("axes is %zu, and must be from 1 to %d", job->axes, CLRS_MAX_AXES);
    for (size_t i = job->axes; i < CLRS_MAX_AXES; i++) {
        const char *const field = job->shape[i]              ? "shape"
                                  : job->window[i]           ? "window"
                                  : job->origin[i]           ? "origin"
                                  : job->keys.strides[i]     ? "keys.strides"
                                  : job->keys_out.strides[i] ? "keys_out.strides"
                                  : job->mask.strides[i]     ? "mask.strides"
                                  : job->mask_out.strides[i] ? "mask_out.strides"
                                                             : NULL;
        if (field)
            return INVALID("%s[%zu] is set, but axes is %zu", field, i, job->axes);
    }
    size_t box = 1;
    for (size_t i = 0; i < job->axes; i++) {
        const size_t window = job->window[i];
        if (window == 0)
            return INVALID("window[%zu] is 0: an axis that the window does not span takes 1", i);
        box = clrs_saturated_product(box, window);
        if (box > CLRS_MAX_WINDOW)
            return clrs_fail(CLRS_UNSUPPORTED, "window[%zu] is %zu, which takes the window past %zu keys", i, window,
                             CLRS_MAX_WINDOW);
        const ptrdiff_t least = -(ptrdiff_t)(window / 2), most = (ptrdiff_t)((window - 1) / 2);
        if (job->origin[i] < least || job->origin[i] > most)
            return INVALID("origin[%zu] is %td, and with a window of %zu must be from %td to %td", i, job->origin[i],
                           window, least, most);
    }
    return CLRS_OK;
}

static clrs_status check_grid(const clrs_grid *grid, const char *name, bool needs_memory, clrs_memory *memory)
{
    static const ptrdiff_t no_strides[CLRS_MAX_AXES];
    if (grid->layout != CLRS_PACKED && grid->layout != CLRS_STRIDED)
        return INVALID("%s.layout is %u, not CLRS_PACKED or CLRS_STRIDED", name, grid->layout);
    if (grid->layout == CLRS_PACKED && memcmp(grid->strides, no_strides, sizeof no_strides) != 0)
        return INVALID("%s has strides, but its layout is not CLRS_STRIDED", name);
    if (!grid->buffer && !grid->host && !grid->cuda && needs_memory)
        return INVALID("%s is missing, and a filter needs it", name);
    return CLRS_FIND_MEMORY(name, grid, memory);
}

static clrs_status check_mask(const clrs_filter_task *task, const clrs_grid *grid, const char *name,
                              clrs_memory *memory)
{
    const bool is_described = grid->offset || grid->layout;
    const clrs_status status = check_grid(grid, name, false, memory);
    if (status == CLRS_OK && is_described && !memory->base && !task->is_empty)
        return INVALID("%s has an offset or a layout, but no memory", name);
    if (status == CLRS_OK && memory->base && task->job.has_rank)
        return INVALID("%s is given, but a filter with has_rank has no use for it", name);
    return status;
}

static clrs_status count_keys(clrs_filter_task *task)
{
    clrs_filter_job *const job = &task->job;
    size_t box = 1;
    for (size_t i = 0; i < job->axes; i++)
        box *= job->window[i];
    task->keys = box;
    for (size_t i = 0; job->footprint && i < box; i++)
        task->keys -= !job->footprint[i];
    if (task->keys == box)
        job->footprint = NULL;
    if (task->keys == 0)
        return INVALID("footprint leaves out all %zu keys of the window", box);
    if (job->rank >= task->keys)
        return INVALID("rank is %zu, but the window has only %zu keys", job->rank, task->keys);
    return CLRS_OK;
}

/* A packed grid too large for any buffer gets strides that are too large as well, so the bounds check refuses it. */
static clrs_operand operand_of(const clrs_filter_job *job, const clrs_grid *grid, clrs_memory memory, const char *name,
                               clrs_type type)
{
    const size_t size = clrs_key_type_of(type)->size;
    clrs_operand operand = {
        .name = name,
        .memory = memory,
        .buffer_size = grid->cuda_bytes,
        .offset = grid->offset,
        .item_size = size,
        .alignment = size,
        .layout = grid->layout,
        .axis_count = (unsigned)job->axes,
        .is_read = grid == &job->keys || grid == &job->mask,
        .is_written = grid == &job->keys_out || grid == &job->mask_out,
    };
    size_t packed = 1;
    for (size_t i = job->axes; i-- > 0;) {
        operand.axes[i] =
            (clrs_axis){job->shape[i], grid->layout == CLRS_PACKED ? (ptrdiff_t)packed : grid->strides[i]};
        packed = clrs_smaller(clrs_saturated_product(packed, job->shape[i]), PTRDIFF_MAX);
    }
    return operand;
}

clrs_status clrs_make_filter_task(const clrs_filter_job *given, bool is_ahead, clrs_filter_task *task)
{
    clrs_status status =
        clrs_check_struct(given, sizeof *given, "clrs_filter_job", "CLRS_FILTER_JOB or clrs_filter_job_init");
    if (status != CLRS_OK)
        return status;
    *task = (clrs_filter_task){.job = *given};
    clrs_filter_job *const job = &task->job;
    clrs_memory in = {0}, out = {0}, mask = {0}, mask_out = {0};
    status = check_choices(job);
    if (status == CLRS_OK)
        status = check_axes(job);
    for (size_t i = 0; status == CLRS_OK && i < job->axes; i++) {
        task->is_empty = task->is_empty || job->shape[i] == 0;
        task->first[i] = -(ptrdiff_t)(job->window[i] / 2) - job->origin[i];
    }
    if (status == CLRS_OK)
        status = check_grid(&job->keys, "keys", !task->is_empty && !is_ahead, &in);
    if (status == CLRS_OK)
        status = check_grid(&job->keys_out, "keys_out", !task->is_empty && !is_ahead, &out);
    if (status == CLRS_OK)
        status = check_mask(task, &job->mask, "mask", &mask);
    if (status == CLRS_OK)
        status = check_mask(task, &job->mask_out, "mask_out", &mask_out);
    if (status == CLRS_OK)
        status = count_keys(task);
    if (status != CLRS_OK || task->is_empty)
        return status;

    job->result_type = job->result_type ? job->result_type : job->type;
    if (job->nodata && clrs_is_nan_key(job->type, job->nodata)) {
        job->skip_nan = true;
        job->nodata = NULL;
    }
    task->fill = job->fill ? clrs_key_bits(job->type, job->fill) : 0;
    task->nodata = job->nodata ? clrs_key_bits(job->type, job->nodata) : 0;
    task->operands[CLRS_FILTER_IN] = operand_of(job, &job->keys, in, "keys", job->type);
    task->operands[CLRS_FILTER_OUT] = operand_of(job, &job->keys_out, out, "keys_out", job->result_type);
    if (mask.base)
        task->operands[CLRS_FILTER_MASK] = operand_of(job, &job->mask, mask, "mask", CLRS_U8);
    if (mask_out.base)
        task->operands[CLRS_FILTER_MASK_OUT] = operand_of(job, &job->mask_out, mask_out, "mask_out", CLRS_U8);
    return CLRS_OK;
}

/* A named network is the one that must run. Groups of one array have no neighbours to share with. */
bool clrs_is_running_median(const clrs_task *task)
{
    const clrs_job *const job = &task->job;
    const clrs_axis *const axes = task->operands[CLRS_KEYS].axes;
    const size_t step = clrs_stride_size(axes[CLRS_ARRAY_AXIS].stride);
    return task->operation == CLRS_MEDIAN && task->ragged == CLRS_FIXED && job->network == CLRS_NETWORK_BEST &&
           task->operands[CLRS_KEYS].layout == CLRS_STRIDED && step != 0 &&
           step == clrs_stride_size(axes[CLRS_ELEMENT_AXIS].stride) && job->length > 1 &&
           job->length <= CLRS_MAX_WINDOW && job->type != CLRS_TIME && !clrs_has_absent_keys(task) &&
           !clrs_has(task, CLRS_COUNTS_OUT) && job->group_size != 1;
}

void clrs_filter_of_running_median(const clrs_task *median, clrs_filter_task *filter)
{
    const clrs_job *const job = &median->job;
    const unsigned axes = job->group_size ? 2 : 1, sliding = axes - 1;
    *filter = (clrs_filter_task){
        .job = {.axes = axes,
                .window = {1},
                .type = job->type,
                .border = CLRS_BORDER_NEAREST, /* for pixels that a patch loads but no window holds */
                .median = job->median,
                .skip_nan = job->skip_nan,
                .result_type = job->result_type ? job->result_type : job->type},
        .keys = job->length,
        .is_open_ended = true,
        .operands = {median->operands[CLRS_KEYS], median->operands[CLRS_KEYS_OUT]},
    };
    filter->job.window[sliding] = job->length;
    for (clrs_operand *operand = filter->operands; operand <= filter->operands + CLRS_FILTER_OUT; operand++) {
        const clrs_axis arrays = operand->axes[CLRS_ARRAY_AXIS];
        operand->axis_count = axes;
        operand->axes[0] = operand->axes[CLRS_GROUP_AXIS];
        operand->axes[sliding] = arrays;
    }

    /* Where the arrays run against the direction in which they move, the input begins at the first one's last key. */
    clrs_operand *const in = &filter->operands[CLRS_FILTER_IN];
    in->axes[sliding].count += job->length - 1;
    const ptrdiff_t element_stride = median->operands[CLRS_KEYS].axes[CLRS_ELEMENT_AXIS].stride;
    if (element_stride != in->axes[sliding].stride)
        in->offset += (job->length - 1) * (size_t)element_stride;
}
