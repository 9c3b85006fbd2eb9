/* Helpers for the sums of row.cl. */
#pragma once

#include "clsrc/robust/row.cl"

#if !FINDS_MODE
INLINE void add_sums(sums *to, sums other)
{
    to->first += other.first;
    to->second += other.second;
}

/* A bit for each of the `count` ranks from `first` on that is in the span. One instruction can test several such bits.
 */
INLINE uint bits_of_span(span of, int first, int count)
{
    const uint from = clamp(of.from - first, 0, count), to = clamp(of.to - first, 0, count);
    return (count == 32 && to == 32 ? 0 : 1U << to % 32) - (count == 32 && from == 32 ? 0 : 1U << from % 32);
}

/* NVIDIA's compiler would shift each bit down before it tests it. */
INLINE bool has_bit(uint bits, uint number)
{
#if PTX_CAPABILITY
    asm("and.b32 %0, %0, %1;" : "+r"(bits) : "r"(1U << number));
    return bits != 0;
#else
    return bits >> number & 1;
#endif
}

/* The sums of `count` numbers, which were taken about `pivot` in `unit`, as they would be in another frame. */
INLINE sums sums_in(const frame *in, sums given, int count, NUMBER pivot, REAL unit)
{
    const REAL ratio = unit * in->scale, shift = offset_in(in, pivot), first = given.first * ratio;
    const REAL moved_first = first + shift * (REAL)count;
    const sums moved = {moved_first, given.second * ratio * ratio + shift * (first + moved_first)};
    return moved;
}
#endif
