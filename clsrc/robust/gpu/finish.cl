/* The last step for an array. Like the statistics, this needs `sorted_row` to be defined. */
#pragma once

#include "clsrc/robust/gpu/batch.cl"
#include "clsrc/robust/store.cl"

/* On a GPU, no function of row.cl that is called in a loop holds a barrier, so each row goes its own way. */
INLINE bool in_any_row(ranks is_true)
{
    return is_true;
}

/* For one work-item. */
INLINE void finish_array(const robust_job *job, array of, const outcome *found, global uchar *ranges_data)
{
    if (!of.present)
        return;
    store_outcome(job, of, found);
#if !FINDS_MODE
    if (WRITES_MARKS(job) && ranges_data) {
        global NUMBER *const range = (global NUMBER *)ranges_data + 2 * of.number;
        range[0] = found->least;
        range[1] = found->greatest;
    }
#endif
}
