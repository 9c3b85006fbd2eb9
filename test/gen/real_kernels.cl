// What kernels in the field do by hand, each in a few lines. A line that starts with the command's name is replaced
// by that command's output. Work-item w reads 32 floats at IN, all whole numbers below 256, and writes at OUT.
#define IN (in + 32 * get_global_id(0))
#define OUT (out + 32 * get_global_id(0))
#define KERNEL(name) kernel void name(global const float *in, global float *out)
#define EACH_INDEX(i, n) _Pragma("unroll") for (int i = 0; i < n; i++)

// An image filter: the 3x3 medians of 16 neighbouring pixels, one in each lane. The rows start 7 keys apart.
// clrs-gen median --type uchar --length 9 --lanes 16 --name median_of_neighbours
KERNEL(neighbours)
{
    uchar16 window[9];
    EACH_INDEX(i, 9)
        window[i] = convert_uchar16(vload16(0, IN + i / 3 * 7 + i % 3));
    vstore16(convert_float16(median_of_neighbours(window)), 0, OUT);
}

// One pixel of an image filter: medians of 9 and 25, each channel on its own. Channel c holds the keys from c on.
// clrs-gen median --type uchar --length 9 --lanes 4 --name median3x3
// clrs-gen median --type uchar --length 25 --lanes 4 --name median5x5
KERNEL(channels)
{
    uchar4 window[25];
    EACH_INDEX(i, 25)
        window[i] = convert_uchar4(vload4(0, IN + i));
    vstore4(convert_float4(median3x3(window)), 0, OUT);
    vstore4(convert_float4(median5x5(window)), 1, OUT);
}

// Demosaicing: a median of up to 9, where odd keys stand for invalid ones.
// clrs-gen median --type float --length 9 --skip-nan --name median_of_valid
KERNEL(some_invalid)
{
    float a[9];
    EACH_INDEX(i, 9)
        a[i] = (int)IN[i] % 2 ? NAN : IN[i];
    OUT[0] = median_of_valid(a);
}

// A file with macros of its own.
#define T float
#define swap(a, b)                                                                                                     \
    {                                                                                                                  \
        T old = a;                                                                                                     \
        a = b;                                                                                                         \
        b = old;                                                                                                       \
    }
// clrs-gen median --type float --length 9
KERNEL(beside_macros)
{
    T a[9];
    EACH_INDEX(i, 9)
        a[i] = IN[i];
    OUT[0] = clrs_median9_f32(a);
}

// The upper median along z, of a depth that is known only at run time.
// clrs-gen median --type float --length 16 --median upper --runtime-count --name median_z
KERNEL(along_z)
{
    const int depth = 1 + (int)IN[31] % 16;
    float a[16];
    EACH_INDEX(z, 16)
        a[z] = z < depth ? IN[z] : 0;
    OUT[0] = median_z(a, depth);
}

// The median and the median absolute deviation of 27.
// clrs-gen median --type float --length 27
KERNEL(deviation)
{
    float a[27];
    EACH_INDEX(i, 27)
        a[i] = IN[i];
    const float median = OUT[0] = clrs_median27_f32(a);
    EACH_INDEX(i, 27)
        a[i] = fabs(a[i] - median);
    OUT[1] = clrs_median27_f32(a);
}

// The nearest k of an operand, with their indices.
// clrs-gen topk --type float --length 8 --payload uint --name offer
KERNEL(nearest)
{
    float best[8] = {0};
    uint ids[8] = {0};
    for (uint i = 0; i < 32; i++)
        offer(best, ids, i, IN[i], i);
    EACH_INDEX(i, 8)
        OUT[i] = ids[i];
}

// A ray tracer: the hit distances in one vector, ordered with their children.
// clrs-gen sort --type float --length 4 --in-vector --payload int --name order_hits
KERNEL(hits)
{
    int children[4] = {0, 1, 2, 3};
    vstore4(order_hits(vload4(0, IN), children), 0, OUT);
    EACH_INDEX(i, 4)
        OUT[4 + i] = children[i];
}

// A sliding median of 6: the mean of the middle two.
// clrs-gen array --type float --length 6 --name recent
// clrs-gen median --type float --length 6
KERNEL(sliding)
{
    recent window = {0};
    for (int t = 0; t < 32; t++) {
        float a[6];
        recent_push(&window, IN[t]);
        EACH_INDEX(i, 6)
            a[i] = recent_get(&window, i);
        if (t >= 5)
            OUT[t - 5] = clrs_median6_f32(a);
    }
}

// A lagged Fibonacci generator on a ring of 17 ulongs.
// clrs-gen array --type ulong --length 17 --name lags
KERNEL(ring)
{
    lags state = {0};
    for (uint i = 0; i < 17; i++)
        lags_set(&state, i, (ulong)IN[i]);
    for (uint i = 0; i < 32; i++) {
        const ulong next = lags_get(&state, i % 17) + lags_get(&state, (i + 12) % 17);
        lags_set(&state, i % 17, next);
        OUT[i] = next;
    }
}
