/* What is known about a long array, which is never sorted, and what is to be found out next. */
#pragma once

#define TEAM GROUP
#include "clsrc/robust/gpu/lacking.cl"

#define BINS (GROUP * ENTRIES_EACH)
#define LIST_KEYS (GROUP * ENTRIES_EACH)

struct search_memory;

/* The statistics run on one work-item: see answers.cl. */
typedef struct {
    const robust_job *job;
    local struct search_memory *memory;
    uint room;     /* for codes, in the parts' copies together */
    uint next;     /* the number of the question that comes next */
    bool is_idle;  /* nothing more is answered in this run */
    bool is_stuck; /* because a request must be served first */
} sorted_row;

#define FINDS_NEAREST
#define RESUMES_CLIPPING
#include "clsrc/robust/gpu/finish.cl"
#include "clsrc/robust/gpu/gaps.cl"
#include "clsrc/robust/gpu/moments.cl"

#define NEEDS_SUMS (OPERATION != OPERATION_MAD)
#define NEEDS_GAPS                                                                                                     \
    (OPERATION == OPERATION_MAD || OPERATION == OPERATION_BIWEIGHT ||                                                  \
     (OPERATION == OPERATION_SIGMA_CLIP && DEVIATION == DEVIATION_MAD_STD))

enum {
    REQUEST_NONE,
    REQUEST_SAMPLE, /* list some codes, from all over the array */
    REQUEST_GUESS,  /* as the next, for an interval whose ranks are not known yet */
    REQUEST_BINS,   /* count the codes of an interval in a histogram */
    REQUEST_LIST,   /* list the codes of an interval */
    REQUEST_SPAN,   /* find the ranks of a range of numbers, and their sums in case those are wanted next */
    REQUEST_SUMS,   /* add up the terms of a range of numbers */
    REQUEST_DONE,
};

/* The codes from `low` to `high`, which have the `count` ranks from `before` on. */
typedef struct {
    ucode low, high;
    uint before, count;
} interval;

/* A span and the numbers at its ends. */
typedef struct {
    span of;
    NUMBER least, greatest;
} known_span;

/* What a pass over the array finds. */
typedef struct {
    uint below, count; /* keys before what was asked for; keys in a range, or else in the whole order */
    uint spoilers, padding;
    NUMBER least, greatest;
    sums total;
} tally;

typedef union {
    NUMBER number;
    span of;
    sums total;
} answer;

enum { MOST_QUESTIONS = 20, WHOLE_ROW = 0, NARROWEST, LATEST, KNOWN_SPANS };

/* It starts as zeros. */
typedef struct {
    uint request;
    uint makes_copy, reads_copy;
    float fraction; /* of the order, at which a sample is to guess */
    interval asked;
    number_pair range; /* of the numbers that are summed, or whose gaps are in the order */
    span summed;
    terms terms;

    uint is_counted, count, is_spoilt;
    known_span spans[KNOWN_SPANS];
    uint has_frame, has_latest_sums;
    sums latest_sums;

    /* The order in which ranks are sought is that of the keys' ucodes, or if it `is_folded` that of their gaps from
     * `middle`. It has `ordered` keys, of which some are in the parts' copies, in the bins and in the list. */
    uint is_folded, ordered, has_guessed;
    number_pair middle;
    interval copied, binned, listed;

    uint histograms, handed_codes; /* that the parts have handed over so far */

    uint round; /* of clipping, at which the questions begin; 0 for the start */
    span kept;
    uint answered;
    answer answers[MOST_QUESTIONS];
} search;

typedef struct search_memory {
    uint bins[BINS + 2] IN_FOURS; /* once they are counted, each but the spare ones has the codes up to its end */
    ucode list[LIST_KEYS];
    uint list_count, copy_count, handed_from;
    search it;
    sum_memory sums;
    tally tallies[GROUP];
} search_memory;

STATIC_ASSERT(search_fits, sizeof(search) <= SEARCH_STATE_BYTES(WHOLE_SIZE));
STATIC_ASSERT(tally_is_as_planned, sizeof(tally) == TALLY_BYTES(WHOLE_SIZE));
STATIC_ASSERT(search_memory_fits, sizeof(search_memory) <= SEARCH_LOCAL_BYTES(GROUP, WHOLE_SIZE));

INLINE tally empty_tally(void)
{
#if NUMBER_IS_REAL
    const tally none = {0, 0, 0, 0, LAST_PLACE, -LAST_PLACE, {0, 0}};
#else
    const tally none = {0, 0, 0, 0, GREATEST_WHOLE, LEAST_WHOLE, {0, 0}};
#endif
    return none;
}

INLINE void widen_tally(tally *to, NUMBER least, NUMBER greatest)
{
#if NUMBER_IS_REAL
    to->least = fmin(to->least, least), to->greatest = fmax(to->greatest, greatest);
#else
    to->least = min(to->least, least), to->greatest = max(to->greatest, greatest);
#endif
}

typedef tally partial;

INLINE void add_partial(tally *to, const tally *other)
{
    to->below += other->below;
    to->count += other->count;
    to->spoilers += other->spoilers;
    if (NEEDS_SUMS) {
        widen_tally(to, other->least, other->greatest);
        add_sums(&to->total, other->total);
    }
}

#include "clsrc/robust/gpu/total.cl"

/* The least shift that brings every distance within the interval below BINS. */
INLINE uint shift_of(interval in)
{
    return sub_sat(8 * CODE_SIZE - (uint)clz(in.high - in.low), 31 - clz((uint)BINS));
}
