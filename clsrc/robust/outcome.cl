/* What is found out about a row. */
#pragma once

#include "clsrc/robust/marks.cl"
#include "clsrc/robust/row.cl"

typedef struct {
    ranks count; /* for `counts_out` */
#if FINDS_MODE
    keys mode;
#else
    scaled results[OUTCOME_PLACES]; /* only those in STATISTICS_IN(job) are set */
    numbers least, greatest;        /* sigma clipping: the keys that survive are the present ones in this range */
#endif
} outcome;
