/* Divides a patch's pixels into buckets of about one size, by splitters from a sorted sample. */
#pragma once
#include "clsrc/filter/gpu/buckets/workspace.cl"

#define SAMPLES (SAMPLES_A_BUCKET * BUCKETS)
#define SPLITTERS (BUCKETS - SPARE_BUCKETS - 1)

/* A bitonic sort. */
INLINE void sort_samples(local CODE *samples)
{
    ROLLED
    for (uint width = 2; width <= SAMPLES; width *= 2) {
        ROLLED
        for (uint distance = width / 2; distance > 0; distance /= 2) {
            SYNC();
            for (uint pair = ITEM_ID; pair < SAMPLES / 2; pair += GROUP) {
                const uint low = pair + (pair & -distance), high = low ^ (2 * distance == width ? width - 1 : distance);
                const CODE a = samples[low], b = samples[high];
                samples[low] = min(a, b);
                samples[high] = max(a, b);
            }
        }
    }
    SYNC();
}

INLINE CODE candidate(local const CODE *samples, uint i)
{
    return samples[(i + 1) * SAMPLES / (SPLITTERS + 1)];
}

/* A common key keeps only two of its splitters, which leaves no empty buckets for a window to step through. */
INLINE bool is_kept(local const CODE *samples, uint i)
{
    return i < SPLITTERS && (i < 2 || candidate(samples, i) != candidate(samples, i - 2));
}

/* Each `attempt` takes another sample. */
INLINE void choose_splitters(const workspace *w, uint attempt)
{
    local CODE *const samples = (local CODE *)w->region;
    const uint count = w->layout->patch.pixel_count;
    for (uint i = ITEM_ID; i < SAMPLES; i += GROUP)
        samples[i] = value_of(w, sampled_pixel(attempt * SAMPLES + i, count));
    sort_samples(samples);
    for (uint i = ITEM_ID; i < BUCKETS; i += GROUP) {
        w->sums[i] = is_kept(samples, i);
        w->splitters[i] = GREATEST_PIXEL;
        w->sizes[i] = 0;
    }
    accumulate_sums(w);
    for (uint i = ITEM_ID; i < BUCKETS; i += GROUP)
        if (is_kept(samples, i))
            w->splitters[w->sums[i]] = candidate(samples, i);
    SYNC();
}

/* Node i of the tree has the children 2i and 2i + 1. The nodes of a level are neighbours, and so in different banks. */
INLINE void build_tree(const workspace *w, local CODE *tree)
{
    for (uint node = ITEM_ID + 1; node < BUCKETS; node += GROUP) {
        const uint level = 31 - clz(node);
        tree[node] = w->splitters[(2 * node + 1) * (BUCKETS / 2 >> level) - BUCKETS - 1];
    }
    SYNC();
}

/* The greatest key always comes to a uniform bucket, since it also fills the unused splitters. */
INLINE uint bucket_of(const workspace *w, local const CODE *tree, CODE value)
{
    uint node = 1;
    UNROLLED
    for (uint leaves = 1; leaves < BUCKETS; leaves *= 2)
        node = 2 * node + (tree[node] < value);
    return node - BUCKETS + (w->splitters[node - BUCKETS + 1] == value);
}

/* The places of the pixels from `first` on, where `last` stands for any beyond it. */
INLINE void find_four(const workspace *w, uint first, uint last, place places[4])
{
    if (w->is_inside) {
        UNROLLED
        for (uint i = 0; i < 4; i++)
            find_inside(w, min(first + i, last), &places[i]);
    } else {
        UNROLLED
        for (uint i = 0; i < 4; i++)
            places[i] = find_pixel(w->f, &w->b, min(first + i, last));
    }
}

/* Sets `splitters`, `sizes` and `buckets`. */
INLINE void divide_pixels(const workspace *w, uint attempt)
{
    local CODE *const tree = (local CODE *)w->region;
    const uint count = w->layout->patch.pixel_count;
    choose_splitters(w, attempt);
    build_tree(w, tree);
    ROLLED
    for (uint first = 4 * ITEM_ID; first < count + PADDING_PIXELS; first += 4 * GROUP) {
        place places[4];
        KEY keys_[4];
        uint buckets[4];
        find_four(w, first, count - 1, places);
        UNROLLED
        for (uint i = 0; i < 4; i++)
            keys_[i] = read_key(w->f, places[i]);
        UNROLLED
        for (uint i = 0; i < 4; i++) {
            const KEY value = pixel_of(keys_[i]);
            buckets[i] = bucket_of(w, tree, value);
            buckets[i] = COUNTS_NANS && value > LAST_NUMBER_PIXEL ? NAN_BUCKET : buckets[i];
            buckets[i] = is_absent(w->f, places[i], keys_[i]) || first + i >= count ? ABSENT_BUCKET : buckets[i];
        }
        UNROLLED
        for (uint i = 0; i < 4; i++)
            atomic_inc(&w->sizes[buckets[i]]);
        ((global four_buckets *)w->buckets)[first / 4] = MAKE(four_buckets)(
            (bucket_number)buckets[0], (bucket_number)buckets[1], (bucket_number)buckets[2], (bucket_number)buckets[3]);
    }
    SYNC();
}
