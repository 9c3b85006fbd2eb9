/* The arrays of a job with `offsets` or `lengths`, as the host reads them. Only they tell whether the job is sound, and
 * how much host memory its views cover. */
#pragma once

#include "lib/host/layout.h"

typedef struct clrs_segments {
    /* The caller sets these. Without `ends` in the job, `ends` is the entry after `begins`. With `lengths`, those are
     * the ends, and `begins` is NULL. */
    const unsigned char *begins, *ends;
    size_t entry_size;
    bool is_signed;
    size_t count;
    size_t limit;      /* an array that ends beyond this is bad; so are negative entries, read as unsigned */
    size_t max_length; /* an array that is longer than this is bad */

    /* clrs_survey_segments sets these. All but the first are of the arrays that are not bad. */
    size_t bad_count;
    size_t least_begin, greatest_end;
    size_t longest;
    bool is_in_order;     /* each one with keys begins where the one before it ends, or later */
    bool is_back_to_back; /* none is bad, and each begins just there */
} clrs_segments;

void clrs_survey_segments(clrs_segments *segments);

/* Names the first bad array, of which there must be one, and says what is wrong with it. */
clrs_status clrs_refuse_bad_array(const clrs_segments *segments);

/* Refuses arrays by offsets of which two share an element. */
clrs_status clrs_check_disjoint(const clrs_segments *segments);

/* Copies `count` of the job's entries so that they count from `least_begin`. Bad arrays stay bad. */
void clrs_rebase_entries(const clrs_segments *segments, const unsigned char *entries, size_t count, unsigned char *to);

/* ---- A chunk: `count` arrays from `first` on, laid back to back ---- */

size_t clrs_count_keys(const clrs_segments *segments, size_t first, size_t count);

/* Writes the chunk's own count + 1 offsets. Offsets alone cannot say that an array is bad, so if the job
 * has any, this writes `count` ends as well. */
void clrs_write_entries(const clrs_segments *segments, size_t first, size_t count, unsigned char *offsets,
                        unsigned char *ends);

/* Copies the chunk's arrays to `packed` if it `gathers`, else from there. `line` runs from 0 to `greatest_end`. */
void clrs_copy_arrays(const clrs_segments *segments, size_t first, size_t count, const clrs_operand *line,
                      unsigned char *packed, bool gathers);
