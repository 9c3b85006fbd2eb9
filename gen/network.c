#include "gen/network.h"

#include <stdbool.h>
#include <stdlib.h>

static void start(clrs_net *net, unsigned wires)
{
    net->wires = wires;
    net->size = 0;
}

static void add(clrs_net *net, unsigned low, unsigned high)
{
    net->comparators[net->size++] = (clrs_comparator){(uint8_t)low, (uint8_t)high, CLRS_KEEP_BOTH, 0};
}

static void bubble(clrs_net *net)
{
    for (unsigned end = net->wires; end > 1; end--)
        for (unsigned i = 0; i + 1 < end; i++)
            add(net, i, i + 1);
}

static bool is_pratt_gap(unsigned gap)
{
    while (gap % 2 == 0)
        gap /= 2;
    while (gap % 3 == 0)
        gap /= 3;
    return gap == 1;
}

/* Keys that are sorted at gaps 2h and 3h are at most one step out of place at gap h, and those steps share no
 * wire. So one pass a gap is enough, in any order: here, in two layers. */
static void shell(clrs_net *net)
{
    for (unsigned gap = net->wires - 1; gap > 0; gap--)
        for (unsigned parity = 0; parity < 2 && is_pratt_gap(gap); parity++)
            for (unsigned i = 0; i + gap < net->wires; i++)
                if (i / gap % 2 == parity)
                    add(net, i, i + gap);
}

static void odd_even(clrs_net *net)
{
    for (unsigned round = 0; round < net->wires; round++)
        for (unsigned i = round % 2; i + 1 < net->wires; i += 2)
            add(net, i, i + 1);
}

/* Merge exchange: Knuth, The Art of Computer Programming, algorithm 5.2.2M. */
static void batcher(clrs_net *net)
{
    unsigned top = 1;
    while (2 * top < net->wires)
        top *= 2;
    for (unsigned p = top; p > 0; p /= 2)
        for (unsigned q = 2 * top; q > p; q /= 2) {
            const bool first = q == 2 * top;
            const unsigned distance = first ? p : q - p;
            for (unsigned i = 0; i + distance < net->wires; i++)
                if ((i & p) == (first ? 0 : p))
                    add(net, i, i + distance);
        }
}

/* Walks backwards from the wanted wires, dropping what cannot reach them. */
static void prune(clrs_net *net, uint64_t live)
{
    for (unsigned i = net->size; i-- > 0;) {
        clrs_comparator *const c = &net->comparators[i];
        c->keep = (uint8_t)((live >> c->low & 1 ? CLRS_KEEP_MIN : 0) | (live >> c->high & 1 ? CLRS_KEEP_MAX : 0));
        if (c->keep)
            live |= UINT64_C(1) << c->low | UINT64_C(1) << c->high;
    }
    unsigned size = 0;
    for (unsigned i = 0; i < net->size; i++)
        if (net->comparators[i].keep)
            net->comparators[size++] = net->comparators[i];
    net->size = size;
}

static int by_layer(const void *left, const void *right)
{
    const clrs_comparator *const a = left, *const b = right;
    return a->layer != b->layer ? a->layer - b->layer : a->low - b->low;
}

/* Moves each comparator to the earliest layer that its wires allow. */
static void arrange_layers(clrs_net *net)
{
    uint8_t free_from[CLRS_NET_MAX_WIRES] = {0};
    net->depth = 0;
    for (unsigned i = 0; i < net->size; i++) {
        clrs_comparator *const c = &net->comparators[i];
        c->layer = free_from[c->low] > free_from[c->high] ? free_from[c->low] : free_from[c->high];
        free_from[c->low] = free_from[c->high] = (uint8_t)(c->layer + 1);
        if (c->layer >= net->depth)
            net->depth = c->layer + 1U;
    }
    qsort(net->comparators, net->size, sizeof net->comparators[0], by_layer);
}

static const struct {
    const char *name;
    void (*build)(clrs_net *net);
} kinds[CLRS_NET_KINDS] = {
    {"best", batcher}, {"bubble", bubble}, {"shell", shell}, {"odd-even", odd_even}, {"batcher", batcher},
};

const char *clrs_net_name(clrs_net_kind kind)
{
    return kinds[kind].name;
}

uint64_t clrs_net_ranks(unsigned first, unsigned count)
{
    return count ? UINT64_MAX >> (64 - count) << first : 0;
}

void clrs_net_sort(clrs_net *net, clrs_net_kind kind, unsigned wires)
{
    clrs_net_select(net, kind, wires, clrs_net_ranks(0, wires));
}

void clrs_net_select(clrs_net *net, clrs_net_kind kind, unsigned wires, uint64_t ranks)
{
    start(net, wires);
    kinds[kind].build(net);
    prune(net, ranks);
    arrange_layers(net);
}

void clrs_net_bitonic(clrs_net *net, unsigned wires)
{
    start(net, wires);
    for (unsigned distance = wires / 2; distance > 0; distance /= 2)
        for (unsigned i = 0; i < wires; i++)
            if (!(i & distance))
                add(net, i, i + distance);
    arrange_layers(net);
}
