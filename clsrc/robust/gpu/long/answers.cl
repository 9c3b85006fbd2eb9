/* The functions of row.cl, for an array that is never sorted.
 *
 * Most of their questions take a pass over the array, which may be another launch's. So one work-item runs the
 * statistic again and again. Each time it gets the answers that it has had before, in order, and then any that follow
 * from what is known. The first question that has none becomes a request, and the rest of that run means nothing. */
#pragma once

#include "clsrc/robust/gpu/long/state.cl"

/* How far to each side of a sample's rank the array's may lie, in standard deviations. Clipping moves the median, so it
 * looks further by a fraction of all the keys. */
#define GUESS_DEVIATIONS 3.5f
#define GUESS_DRIFT (OPERATION == OPERATION_SIGMA_CLIP ? 0.01f : 0.0f)

INLINE void make_request(sorted_row *row, uint request)
{
    row->memory->it.request = request;
    row->is_idle = row->is_stuck = true;
}

/* Moves on to the next question, and returns where its answer belongs. */
INLINE local answer *next_answer(sorted_row *row)
{
    return &row->memory->it.answers[row->next++];
}

INLINE bool is_open(const sorted_row *row)
{
    return !row->is_idle && row->next > row->memory->it.answered;
}

INLINE void close_question(local search *it)
{
    it->answered++;
    it->has_guessed = false;
}

/* ---- Ranks ---- */

INLINE bool holds(interval in, uint rank)
{
    return rank - in.before < in.count;
}

INLINE void begin_order(local search *it, bool is_folded, uint count)
{
    it->is_folded = is_folded;
    it->ordered = count;
    it->copied.count = it->binned.count = it->listed.count = 0;
}

/* The bin that holds a rank. */
INLINE interval bin_of(local const search_memory *memory, uint rank)
{
    const interval all = memory->it.binned;
    const uint shift = shift_of(all), last = (uint)((all.high - all.low) >> shift);
    uint bin = 0;
    ROLLED
    for (uint step = BINS / 2; step > 0; step /= 2)
        bin += bin + step <= last && memory->bins[bin + step - 1] <= rank - all.before ? step : 0;
    const uint start = bin > 0 ? memory->bins[bin - 1] : 0, end = bin < last ? memory->bins[bin] : all.count;
    const interval found = {all.low + ((ucode)bin << shift),
                            bin < last ? all.low + ((ucode)(bin + 1) << shift) - 1 : all.high, all.before + start,
                            end - start};
    return found;
}

/* The keys on that side of a guess which holds the rank. */
INLINE interval beside_guess(local const search *it, uint rank)
{
    const interval guess = it->copied;
    const uint end = guess.before + guess.count;
    const bool is_below = rank < guess.before;
    const interval side = {is_below ? 0 : guess.high + 1, is_below ? guess.low - 1 : ~(ucode)0, is_below ? 0 : end,
                           is_below ? guess.before : it->ordered - end};
    return side;
}

/* Asks for the codes of an interval. The parts copy them aside, unless they have them already. */
INLINE void ask_for_codes(sorted_row *row, uint request, interval in, uint room)
{
    local search *const it = &row->memory->it;
    it->asked = in;
    it->reads_copy = request != REQUEST_GUESS && holds(it->copied, in.before) && it->copied.low <= in.low &&
                     in.high <= it->copied.high && it->copied.count <= room;
    it->makes_copy = request != REQUEST_LIST && !it->reads_copy;
    make_request(row, request);
}

INLINE void ask_for_sample(sorted_row *row, float fraction)
{
    local search *const it = &row->memory->it;
    it->fraction = fraction;
    it->listed.count = 0;
    make_request(row, REQUEST_SAMPLE);
}

/* The code at a rank of the order, unless this makes a request. */
INLINE ucode find_code(sorted_row *row, uint rank)
{
    local search_memory *const memory = row->memory;
    local search *const it = &memory->it;
    if (holds(it->listed, rank))
        return memory->list[rank - it->listed.before];
    interval in = it->copied;
    if (holds(it->binned, rank)) {
        in = bin_of(memory, rank);
    } else if (!holds(in, rank) && it->has_guessed) {
        in = beside_guess(it, rank);
    } else if (!holds(in, rank)) {
        ask_for_sample(row, (float)rank / (float)it->ordered);
        return 0;
    }
    if (in.low == in.high)
        return in.low;

    /* The next rank is likely to be wanted too. */
    if (holds(it->binned, rank) && holds(it->binned, rank + 1) && !holds(in, rank + 1)) {
        const interval next = bin_of(memory, rank + 1);
        if (in.count + next.count <= LIST_KEYS)
            in.high = next.high, in.count += next.count;
    }
    ask_for_codes(row, in.count <= LIST_KEYS ? REQUEST_LIST : REQUEST_BINS, in, row->room);
    return 0;
}

INLINE NUMBER find_number(sorted_row *row, int rank)
{
    for (uint i = 0; i < (NEEDS_SUMS ? KNOWN_SPANS : 0); i++) {
        const known_span known = row->memory->it.spans[i];
        if (known.of.from < known.of.to && (rank == known.of.from || rank == known.of.to - 1))
            return rank == known.of.from ? known.least : known.greatest;
    }
    return number_of(row->job, decode(code_of(find_code(row, rank))));
}

INLINE numbers number_at(sorted_row *row, ranks rank)
{
    local answer *const given = next_answer(row);
    if (is_open(row)) {
        given->number = find_number(row, rank);
        if (!row->is_idle)
            close_question(&row->memory->it);
    }
    return row->is_idle ? 0 : given->number;
}

/* Only clipping asks about less than the whole row. */
INLINE number_pair nearest_keys(sorted_row *row, span of, number_pair middle)
{
    local search *const it = &row->memory->it;
    const uint count = of.to - of.from;
    const number_pair range = {CLIPS(row->job) ? number_at(row, of.from) : 0,
                               CLIPS(row->job) ? number_at(row, of.to - 1) : 0};
    number_pair nearest = {0, 0};
    ROLLED
    for (uint i = 0; i < 2; i++) {
        local answer *const given = next_answer(row);
        if (is_open(row)) {
            if (!it->is_folded)
                begin_order(it, true, count);
            it->middle = middle;
            it->range = range;
            given->number = number_with_gap(middle, find_code(row, (count - 1 + i) / 2));
            if (!row->is_idle)
                close_question(it);
            if (!row->is_idle && i == 1)
                begin_order(it, false, it->count);
        }
        nearest.lower = nearest.upper;
        nearest.upper = row->is_idle ? 0 : given->number;
    }
    return nearest;
}

/* ---- Spans and sums ---- */

INLINE span span_within(sorted_row *row, ranks count, numbers low, numbers high)
{
    local answer *const given = next_answer(row);
    if (is_open(row)) {
        row->memory->it.range.lower = low;
        row->memory->it.range.upper = high;
        make_request(row, REQUEST_SPAN);
    }
    return span_of(row->is_idle ? 0 : given->of.from, row->is_idle ? 0 : given->of.to);
}

/* The pass that found the latest span took its sums too, in the frame of the round before. They serve if that frame's
 * unit let no square overflow or vanish, and its pivot lies no further from the new one than the numbers do. */
INLINE bool recall_sums(local const search *it, span over, const frame *in, sums *total)
{
    const frame earlier = it->terms.frame;
    const span latest = it->spans[LATEST].of;
    const int count = over.to - over.from;
    const REAL ratio = earlier.unit * in->scale, shift = offset_in(in, earlier.pivot);
    *total = sums_in(in, it->latest_sums, count, earlier.pivot, earlier.unit);
    return it->has_latest_sums && latest.from == over.from && latest.to == over.to && ratio >= 0x1p-20f &&
           ratio <= 0x1p20f && shift * shift * (REAL)count <= total->second && total->second <= GREATEST_REAL;
}

INLINE sums sum_terms(sorted_row *row, span over, const terms *of)
{
    local search *const it = &row->memory->it;
    const number_pair range = {number_at(row, over.from), number_at(row, over.to - 1)};
    local answer *const given = next_answer(row);
    sums total = {0, 0};
    if (is_open(row)) {
        const bool is_recalled = CLIPS(row->job) && recall_sums(it, over, &of->frame, &total);
        /* A copy of the unused fields would take scratch memory on AMD's GPUs. */
        if (OPERATION == OPERATION_BIWEIGHT)
            it->terms = *of;
        it->terms.frame = of->frame;
        it->has_frame = true;
        it->has_latest_sums = false;
        it->range = range;
        it->summed = over;
        given->total = total;
        if (is_recalled)
            close_question(it);
        else
            make_request(row, REQUEST_SUMS);
    }
    if (!row->is_idle)
        total = given->total;
    return total;
}

/* The answers of a round that has ended are not needed again. */
INLINE void save_clipping(sorted_row *row, span kept, uint round)
{
    local search *const it = &row->memory->it;
    it->kept = kept;
    it->round = round;
    it->answered = row->next = 0;
}

INLINE void resume_clipping(sorted_row *row, span *kept, uint *round)
{
    local const search *const it = &row->memory->it;
    if (it->round > 0) {
        *kept = it->kept;
        *round = it->round;
    }
}

/* ---- Taking in what a request has found ---- */

/* The codes between which the sorted sample suggests that the wanted rank lies. */
INLINE interval guess_from_sample(local const search_memory *memory)
{
    const float count = (float)memory->list_count, fraction = memory->it.fraction;
    const float reach = GUESS_DEVIATIONS * sqrt(count * fraction * (1 - fraction)) + GUESS_DRIFT * count + 1;
    const int first = (int)(fraction * count - reach), last = (int)(fraction * count + reach);
    const interval guess = {first > 0 ? memory->list[first] : 0,
                            last < (int)memory->list_count ? memory->list[last] : ~(ucode)0, 0, 0};
    return guess;
}

INLINE void take_in_bins(local search_memory *memory, const tally *found)
{
    local search *const it = &memory->it;
    if (it->request == REQUEST_GUESS) {
        it->asked.before = found->below;
        it->asked.count = memory->bins[BINS - 1];
        it->has_guessed = true;
    }
    if (!it->is_counted) {
        const known_span all = {span_of(0, found->count), found->least, found->greatest};
        it->is_counted = true;
        it->count = it->ordered = found->count;
        it->is_spoilt = found->spoilers > 0;
        it->spans[WHOLE_ROW] = all;
        it->spans[NARROWEST] = all;
    }
    it->binned = it->asked;
    if (it->makes_copy)
        it->copied = it->asked;
    it->histograms++;
}

INLINE void take_in_span(local search *it, const tally *found)
{
    const known_span latest = {span_of(found->below, found->below + found->count), found->least, found->greatest};
    local known_span *const narrowest = &it->spans[NARROWEST];
    if (found->count > 0 && latest.of.from > narrowest->of.from)
        narrowest->of.from = latest.of.from, narrowest->least = latest.least;
    if (found->count > 0 && latest.of.to < narrowest->of.to)
        narrowest->of.to = latest.of.to, narrowest->greatest = latest.greatest;
    it->spans[LATEST] = latest;
    it->latest_sums = found->total;
    it->has_latest_sums = it->has_frame;
    it->answers[it->answered].of = latest.of;
    close_question(it);
}

/* A trimmed mean may cut among equal keys. So its pass leaves out both ends of the range, and they are added here. */
INLINE void take_in_sums(local search *it, const tally *found)
{
    sums total = found->total;
    if (OPERATION == OPERATION_TRIMMED_MEAN) {
        const terms of = it->terms;
        const int at_least = min((int)found->below, it->summed.to) - it->summed.from;
        const int at_greatest = it->summed.to - it->summed.from - at_least - found->count;
        total.first += term_of(&of, it->range.lower).first * (REAL)at_least +
                       term_of(&of, it->range.upper).first * (REAL)at_greatest;
    }
    it->answers[it->answered].total = total;
    close_question(it);
}

/* For one work-item: takes in the findings of the last request, and makes the next one. Where there is none to make, it
 * stores the outcome if it `may_store`. The copies have `room` for so many codes. */
INLINE void advance(const robust_job *job, array of, local search_memory *memory, const tally *found, uint room,
                    bool may_store, global uchar *ranges_data)
{
    local search *const it = &memory->it;
    sorted_row row = {job, memory, room};
    const uint served = it->request;
    if (served == REQUEST_NONE) {
        ask_for_sample(&row, OPERATION == OPERATION_TRIMMED_MEAN ? (float)job->parameters[2] * 0x1p-32f : 0.5f);
    } else if (served == REQUEST_SAMPLE) {
        ask_for_codes(&row, REQUEST_GUESS, guess_from_sample(memory), room);
    } else if (served == REQUEST_GUESS || served == REQUEST_BINS) {
        take_in_bins(memory, found);
    } else if (served == REQUEST_LIST) {
        it->listed = it->asked;
        it->handed_codes += it->asked.count;
    } else if (NEEDS_SUMS && served == REQUEST_SPAN) {
        take_in_span(it, found);
    } else if (NEEDS_SUMS) {
        take_in_sums(it, found);
    }
    if (row.is_stuck)
        return;

    row.is_idle = it->count == 0 || it->is_spoilt;
    const outcome result = describe_row(job, &row, it->count, it->is_spoilt, center_of(job, of));
    if (row.is_stuck)
        return;
    it->request = REQUEST_DONE;
    if (may_store)
        finish_array(job, of, &result, ranges_data);
}
