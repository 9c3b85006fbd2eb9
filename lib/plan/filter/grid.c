#include "lib/plan/filter/grid.h"

#include "lib/base/arithmetic.h"
#include "lib/plan/quantiles.h"

_Static_assert(GRID_AXES == CLRS_MAX_AXES, "kernels take all of a job's axes");
_Static_assert(BORDER_REFLECT == CLRS_BORDER_REFLECT && BORDER_NEAREST == CLRS_BORDER_NEAREST &&
                   BORDER_MIRROR == CLRS_BORDER_MIRROR && BORDER_WRAP == CLRS_BORDER_WRAP &&
                   BORDER_CONSTANT == CLRS_BORDER_CONSTANT && BORDER_SHRINK == CLRS_BORDER_SHRINK,
               "kernels number the borders as clrs.h does");

const clrs_constant clrs_filter_table[] = {
#define CONSTANT CLRS_CONSTANT_ENTRY
#include "clsrc/filter/constants.inc"
    {NULL, NULL},
};

clrs_filter_axes clrs_no_axes(void)
{
    clrs_filter_axes axes = {0};
    for (unsigned i = 0; i < GRID_AXES; i++)
        axes.at[i] = (clrs_filter_axis){.inputs = 1, .outputs = 1, .nominal = 1, .window = 1};
    return axes;
}

/* The strides of an axis with one output say nothing, so it counts as the slowest. */
static size_t slowness(const clrs_filter_axis *axis)
{
    return axis->nominal == 1 ? SIZE_MAX : clrs_stride_size(axis->out_stride);
}

bool clrs_continues(const clrs_filter_axis *inner, const clrs_filter_axis *outer)
{
    return inner->nominal == inner->outputs && outer->nominal > 1 &&
           (size_t)outer->in_stride == inner->inputs * (size_t)inner->in_stride &&
           (size_t)outer->out_stride == inner->outputs * (size_t)inner->out_stride &&
           (size_t)outer->mask_stride == inner->inputs * (size_t)inner->mask_stride &&
           (size_t)outer->mask_out_stride == inner->outputs * (size_t)inner->mask_out_stride;
}

clrs_filter_axes clrs_simplify_axes(const clrs_filter_task *task)
{
    const clrs_operand *const in = &task->operands[CLRS_FILTER_IN], *const out = &task->operands[CLRS_FILTER_OUT];
    clrs_filter_axes sorted = clrs_no_axes(), axes = clrs_no_axes();
    size_t footprint_stride = 1;
    for (unsigned i = in->axis_count; i-- > 0; footprint_stride *= task->job.window[i]) {
        const clrs_filter_axis axis = {
            .inputs = in->axes[i].count,
            .outputs = clrs_larger(out->axes[i].count, 1), /* a median that is only prepared may have no arrays */
            .nominal = i == 0 && task->is_open_ended ? SIZE_MAX : out->axes[i].count,
            .window = task->job.window[i],
            .footprint_stride = footprint_stride,
            .first = task->first[i],
            .in_stride = in->axes[i].stride,
            .out_stride = out->axes[i].stride,
            .mask_stride = task->operands[CLRS_FILTER_MASK].axes[i].stride,
            .mask_out_stride = task->operands[CLRS_FILTER_MASK_OUT].axes[i].stride,
        };
        if (axis.nominal == 1 && axis.window == 1)
            continue;
        unsigned place = sorted.count++;
        for (; place > 0 && slowness(&sorted.at[place - 1]) > slowness(&axis); place--)
            sorted.at[place] = sorted.at[place - 1];
        sorted.at[place] = axis;
    }

    for (const clrs_filter_axis *axis = sorted.at; axis < sorted.at + sorted.count; axis++) {
        clrs_filter_axis *const last = &axes.at[axes.count ? axes.count - 1 : 0];
        if (axes.count && last->window == 1 && axis->window == 1 && clrs_continues(last, axis)) {
            last->inputs = last->outputs = clrs_saturated_product(last->outputs, axis->outputs);
            last->nominal = clrs_saturated_product(last->nominal, axis->nominal);
        } else {
            axes.at[axes.count++] = *axis;
        }
    }
    return axes;
}

void clrs_append_axes(clrs_filter_axes *to, const clrs_filter_axes *from, bool spanned)
{
    for (unsigned i = 0; i < from->count; i++)
        if ((from->at[i].window > 1) == spanned)
            to->at[to->count++] = from->at[i];
}

bool clrs_is_key(const clrs_filter_task *task, const clrs_filter_axes *axes, size_t pixel)
{
    if (!task->job.footprint)
        return true;
    size_t at = 0;
    for (unsigned i = 0; pixel > 0; pixel /= axes->at[i++].window)
        at += pixel % axes->at[i].window * axes->at[i].footprint_stride;
    return task->job.footprint[at] != 0;
}

clrs_filter_constants clrs_filter_constants_for(const clrs_filter_task *task, const clrs_profile *profile)
{
    const clrs_filter_job *const job = &task->job;
    clrs_filter_constants constants = {
        .base = clrs_base_constants_for(job->type, profile),
        .is_median = !job->has_rank,
        .is_quantile = job->has_quantile,
        .shrinks = job->border == CLRS_BORDER_SHRINK,
        .has_mask = clrs_is_present(&task->operands[CLRS_FILTER_MASK]),
        .has_nodata = job->nodata != NULL,
        .has_mask_out = clrs_is_present(&task->operands[CLRS_FILTER_MASK_OUT]),
        .vector_bytes = profile->target == CLRS_CPU ? profile->vector_bytes : 0,
    };
    constants.base.code_size = (uint32_t)clrs_larger(constants.base.key_size, 4); /* as scalar codes need */
    constants.base.converted_size = clrs_converted_size(job->type, job->result_type);
    constants.base.skip_nan = job->skip_nan && constants.base.fraction_bits;
    /* Where every window has an odd number of keys, the three medians are the same and share a program. */
    const bool may_be_even = task->keys % 2 == 0 || constants.base.skip_nan || constants.shrinks ||
                             constants.has_mask || constants.has_nodata;
    constants.base.median =
        constants.is_median && !constants.is_quantile && may_be_even ? job->median : CLRS_MEDIAN_LOWER;
    return constants;
}

static quantile_point point_of_whole_window(const clrs_filter_task *task)
{
    return point_among(clrs_take_apart(task->job.quantile, task->job.method), (unsigned)task->keys);
}

size_t clrs_wanted_rank(const clrs_filter_task *task)
{
    if (task->job.has_quantile)
        return point_of_whole_window(task).lower;
    return task->job.has_rank ? task->job.rank : (task->keys - (task->job.median != CLRS_MEDIAN_UPPER)) / 2;
}

size_t clrs_filter_groups(const clrs_profile *profile, size_t wanted, size_t keys)
{
    enum { GROUPS_A_CORE = 16 };
    return profile->target == CLRS_CPU ? clrs_cpu_groups(profile, keys, GROUPS_A_CORE) : wanted;
}

static tabled_number in_table(uint64_t number)
{
    return (tabled_number){(unsigned)number, (unsigned)(number >> 32)};
}

filter_details clrs_filter_details(const clrs_filter_task *task, const clrs_filter_axes *axes,
                                   const clrs_filter_constants *constants)
{
    filter_details details = {
        .is_median = constants->is_median,
        .is_quantile = constants->is_quantile,
        .median = constants->base.median,
        .skip_nan = constants->base.skip_nan,
        .has_mask = constants->has_mask,
        .has_nodata = constants->has_nodata,
        .has_mask_out = constants->has_mask_out,
        .nodata = in_table(task->nodata),
        .mask.offset = in_table(task->operands[CLRS_FILTER_MASK].offset),
        .mask_out.offset = in_table(task->operands[CLRS_FILTER_MASK_OUT].offset),
    };
    for (unsigned i = 0; i < GRID_AXES; i++) {
        details.mask.strides[i] = in_table((uint64_t)axes->at[i].mask_stride);
        details.mask_out.strides[i] = in_table((uint64_t)axes->at[i].mask_out_stride);
    }
    if (constants->is_quantile) {
        details.quantile = clrs_take_apart(task->job.quantile, task->job.method);
        details.whole = point_of_whole_window(task);
    }
    return details;
}

grid_numbers clrs_grid_numbers(const clrs_filter_task *task, const clrs_filter_axes *axes,
                               const unsigned patch[GRID_AXES], size_t *patches)
{
    grid_numbers numbers = {
        .in_offset = task->operands[CLRS_FILTER_IN].offset,
        .out_offset = task->operands[CLRS_FILTER_OUT].offset,
        .border = task->job.border,
        .fill_low = task->fill & UINT32_MAX,
        .fill_high = task->fill >> 32,
        .min_count = clrs_smaller(clrs_larger(task->job.min_count, 1), task->keys + 1),
        .rank = clrs_wanted_rank(task),
    };
    *patches = 1;
    for (unsigned i = 0; i < GRID_AXES; i++) {
        const clrs_filter_axis *const axis = &axes->at[i];
        const size_t along = clrs_divide_up(axis->outputs, patch[i]);
        numbers.axes[i] = (axis_numbers){
            .inputs = axis->inputs,
            .outputs = axis->outputs,
            .first = (number_t)axis->first,
            .in_stride = (number_t)axis->in_stride,
            .out_stride = (number_t)axis->out_stride,
            .patches = along,
        };
        *patches = clrs_saturated_product(*patches, along);
    }
    return numbers;
}
