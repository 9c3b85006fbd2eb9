#include "lib/host/labels.h"

#include <inttypes.h>

#include "gen/common/key_type.h"
#include "lib/base/bytes.h"
#include "lib/base/error.h"
#include "lib/host/layout.h"

/* The first label that, as an unsigned number, is `least` or up to `range` more. With a constant `size`, the loop has
 * no other branch. */
static inline size_t find_label(const clrs_operand *labels, size_t size, uint64_t least, uint64_t range)
{
    const clrs_axis along = labels->axes[CLRS_ELEMENT_AXIS];
    const unsigned char *const first = clrs_address(labels);
    size_t i = 0;
    while (i < along.count &&
           clrs_read_number(first + (ptrdiff_t)i * along.stride * (ptrdiff_t)size, size, 0) - least > range)
        i++;
    return i;
}

clrs_status clrs_check_labels(const clrs_task *task)
{
    const clrs_operand *const labels = &task->operands[CLRS_LABELS];
    if (!clrs_is_in_host(labels))
        return CLRS_OK;
    const size_t size = labels->item_size, groups = task->job.groups;
    const bool is_signed = clrs_key_type_of(task->job.label_type)->kind != CLRS_KEY_UNSIGNED;
    const uint64_t greatest = UINT64_MAX >> (64 - 8 * size + is_signed);
    if (greatest < groups)
        return CLRS_OK;
    const size_t at = size == 8   ? find_label(labels, 8, groups, greatest - groups)
                      : size == 4 ? find_label(labels, 4, groups, greatest - groups)
                                  : find_label(labels, size, groups, greatest - groups);
    if (at == task->job.length)
        return CLRS_OK;
    const clrs_operand label = clrs_slice(*labels, CLRS_ELEMENT_AXIS, at, 1);
    return clrs_fail(CLRS_INVALID_ARGUMENT, "labels[%zu] is %" PRIu64 ", but there are only %zu groups", at,
                     clrs_read_number(clrs_address(&label), size, 0), groups);
}
