/* clrs: sorts, selections, medians, quantiles and robust statistics of many arrays, and filters, on a CPU or a GPU.
 *
 *     clrs_handle *clrs;
 *     clrs_open(NULL, &clrs);
 *     clrs_run(clrs, CLRS_SORT, CLRS_JOB(.type = CLRS_F32, .length = 9, .count = 1000000, .keys = clrs_host(data)));
 *     clrs_destroy(clrs);
 *
 * That sorts each of a million rows of nine floats, in ordinary memory: see "Host memory" at the end of this file. This
 * header needs no other library. <clrs.h> adds the calls that enqueue the same jobs on OpenCL buffers, and
 * <clrs_cuda.h> those for CUDA pointers.
 *
 * Words. A job names a batch of arrays and what to do with each. Keys are the numbers that are compared, and values are
 * optional bytes that move with them. A key's rank is its place in the sorted array, from 0. A view says where the
 * keys, the values or an output lie in memory. The statistics are the operations that describe each array by a few
 * numbers: CLRS_MEDIAN, and CLRS_QUANTILE to CLRS_MODE. A kernel is code for the device, which a driver builds when a
 * job first needs it.
 *
 * Order. Integers sort by value. Floats sort as -inf < ... < -0 = +0 < ... < +inf < NaN, where NaNs of
 * either sign tie with each other; `descending` puts NaNs first. Keys keep their bits, denormals and NaN
 * payloads included. A job with values or indices is stable in both directions: ties keep their input
 * order. Without them, the order among keys that tie is unspecified.
 */
#ifndef CLRS_CORE_H
#define CLRS_CORE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

/* "major.minor.patch" of the library that is loaded. */
const char *clrs_version(void);

/* ---- Errors ---- */

/* CLRS_OK, one of the codes below, or the code of the OpenCL call that failed. */
typedef int32_t clrs_status;
enum {
    CLRS_OK = 0,
    CLRS_INVALID_ARGUMENT = -20001, /* missing, out of range, or at odds with another field */
    CLRS_OUT_OF_BOUNDS = -20002,    /* a view reaches outside its buffer */
    CLRS_OVERLAP = -20003,          /* see clrs_view */
    CLRS_UNSUPPORTED = -20004,      /* beyond this device or this version of the library */
    CLRS_DRIVER_FAULT = -20005,     /* the driver got a known answer wrong, or a call of CUDA's failed */
    CLRS_INTERRUPTED = -20006,      /* see clrs_set_interrupt */

    /* These have OpenCL's numbers for the same failures, on every kind of device. */
    CLRS_DEVICE_NOT_FOUND = -1,
    CLRS_DEVICE_NOT_AVAILABLE = -2,
    CLRS_COMPILER_NOT_AVAILABLE = -3,
    CLRS_OUT_OF_DEVICE_MEMORY = -4,
    CLRS_OUT_OF_HOST_MEMORY = -6,
    CLRS_BUILD_FAILURE = -11,
};

/* The name of any clrs or OpenCL status. Never NULL. */
const char *clrs_status_string(clrs_status status);

/* Why a call failed: the field and figures at fault, or the build log. Each thread has its own, which lasts until
 * that thread's next call of this library. Never NULL. */
const char *clrs_last_error(void);

/* ---- Handle ---- */

/* A device, with the kernels built for it and the memory that jobs reuse. Any number of threads may share one. */
typedef struct clrs_handle clrs_handle;

/* Opens the device that `device` names, in any letter case:
 * - "host": the built-in device, which is the CPU with kernels that were compiled with the library;
 * - "gpu", or part of a device's or a platform's name: the first such OpenCL device that can be opened;
 * - "cpu": likewise, or else the built-in device;
 * - NULL: what $CLRS_DEVICE names, else an OpenCL GPU, else any OpenCL device, else the built-in one.
 * Where there is no such device, the status is CLRS_DEVICE_NOT_FOUND, and the message lists those that there are or
 * says how to get a driver. */
clrs_status clrs_open(const char *device, clrs_handle **handle);

/* The name of the handle's device, which lasts as long as the handle. */
const char *clrs_device_name(const clrs_handle *handle);

/* Accepts NULL. Work that is already enqueued still completes. This waits for nothing and builds nothing, so it may be
 * called from a destructor or an atexit handler. No other call on the handle may be in progress. */
void clrs_destroy(clrs_handle *handle);

/* Where built kernels are kept between runs; NULL or "" for nowhere. Until this is called it is
 * $CLRS_CACHE_DIR, else the user's cache folder. A folder that cannot be used is never an error. */
clrs_status clrs_set_cache_dir(clrs_handle *handle, const char *path);

/* ---- Views ---- */

/* The very type that OpenCL calls cl_mem. */
typedef struct _cl_mem *clrs_opencl_buffer; // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

typedef uint32_t clrs_layout;
enum {
    CLRS_PACKED,      /* 111222333: [array][element] */
    CLRS_INTERLEAVED, /* 123123123: [element][array], or [group][element][array in the group] */
    CLRS_STRIDED,     /* by the view's strides */
};

/* Where a batch lies in memory, counted in the view's own elements. In a strided view, element e of array a
 * of group g is at
 *     offset + g * group_stride + a * array_stride + e * element_stride,
 * and strides mean just what they say, zero and negative too. In the other layouts they must be 0.
 * Nothing else there is written. A view that is all zeros is absent.
 *
 * A view that is only read may overlap itself, as a sliding window or a broadcast does. One that is written must share
 * no element with itself or another view, except that `keys_out` (in sigma clipping, `clipped_out`) may be exactly
 * `keys`, and `values_out` exactly `values`. Views may interleave, as the fields of an array of records do, but where
 * the library cannot prove that they share nothing, it refuses them too, with CLRS_OVERLAP.
 *
 * Memory must be aligned to the size of an element. For values, 4 bytes are always enough. */
typedef struct clrs_view {
    clrs_opencl_buffer buffer; /* The memory is this, or `host`, or `cuda`. */
    size_t offset;
    ptrdiff_t element_stride;
    ptrdiff_t array_stride;
    ptrdiff_t group_stride;
    clrs_layout layout;
    void *host;        /* ordinary memory, for clrs_run */
    void *cuda;        /* a CUDA device's memory */
    size_t cuda_bytes; /* that there are from `cuda` on */
} clrs_view;

/* A packed view of host memory, for clrs_run. For any other layout, set its layout, offset and strides afterwards;
 * negative strides may lead to before `data`. As with memcpy, you vouch that the memory is there. An input may
 * be read-only, but an output is written although `data` is const. NULL gives an absent view. */
static inline clrs_view clrs_host(const void *data)
{
    // NOLINTNEXTLINE(performance-no-int-to-ptr): a plain cast would warn that it drops the const
    clrs_view view = {NULL, 0, 0, 0, 0, CLRS_PACKED, (void *)(uintptr_t)data, NULL, 0};
    return view;
}

/* ---- Jobs ---- */

/* Signed integers, unsigned integers and floats, by their bits. CLRS_BF16 is bfloat16. */
typedef uint32_t clrs_type;
enum {
    CLRS_I8 = 1,
    CLRS_U8,
    CLRS_I16,
    CLRS_U16,
    CLRS_I32,
    CLRS_U32,
    CLRS_I64,
    CLRS_U64,
    CLRS_F16,
    CLRS_BF16,
    CLRS_F32,
    CLRS_F64,

    /* An int64_t whose least value is NaN, as in NumPy's datetime64 and timedelta64. Sorts, selections, medians and
     * quantiles take it, with no `result_type`. Results between two keys are rounded as NumPy rounds them: a median
     * towards zero, and a quantile towards the nearer key, or half way towards the greater. */
    CLRS_TIME,
};

/* The sorting network: the fixed series of comparisons that sorts a short array. The named ones are for study. */
typedef uint32_t clrs_network;
enum {
    CLRS_NETWORK_BEST, /* whichever is fastest for the job */
    CLRS_NETWORK_BUBBLE,
    CLRS_NETWORK_SHELL,    /* Shell sort with Pratt's gaps, one pass a gap */
    CLRS_NETWORK_ODD_EVEN, /* odd-even transposition */
    CLRS_NETWORK_BATCHER,  /* odd-even merge, in Knuth's merge-exchange form */
};

/* The median of an even number of keys. */
typedef uint32_t clrs_median;
enum {
    CLRS_MEDIAN_MEAN, /* of the middle two, without overflow: floats rounded to nearest (-inf with +inf is NaN),
                         integers rounded down */
    CLRS_MEDIAN_LOWER,
    CLRS_MEDIAN_UPPER,
};

/* Where quantile q of n keys lies, and what it is between two keys. These are NumPy's methods of the same names. */
typedef uint32_t clrs_method;
enum {
    /* At q * (n - 1), where the least key is at 0: */
    CLRS_METHOD_LINEAR, /* as far from one key to the other as it falls */
    CLRS_METHOD_LOWER,
    CLRS_METHOD_HIGHER,
    CLRS_METHOD_NEAREST,  /* half way, the key whose rank is even */
    CLRS_METHOD_MIDPOINT, /* their mean */

    /* At q * n, where the least key is at 1. Beyond an end, it is the key at that end. */
    CLRS_METHOD_INVERTED_CDF,              /* the higher key */
    CLRS_METHOD_AVERAGED_INVERTED_CDF,     /* the same, but exactly on a key, its mean with the next */
    CLRS_METHOD_CLOSEST_OBSERVATION,       /* the nearer key; half way, the one at an even place */
    CLRS_METHOD_INTERPOLATED_INVERTED_CDF, /* linear */

    /* Linear and counted from 1 too, at: */
    CLRS_METHOD_HAZEN,           /* q * n + 1/2 */
    CLRS_METHOD_WEIBULL,         /* q * (n + 1) */
    CLRS_METHOD_MEDIAN_UNBIASED, /* q * (n + 1/3) + 1/3 */
    CLRS_METHOD_NORMAL_UNBIASED, /* q * (n + 1/4) + 3/8 */
};

/* The center around which sigma clipping keeps keys. */
typedef uint32_t clrs_center;
enum { CLRS_CENTER_MEDIAN, CLRS_CENTER_MEAN };

/* The unit in which sigma clipping measures a key's distance from that center. */
typedef uint32_t clrs_deviation;
enum {
    CLRS_DEVIATION_STD,     /* the standard deviation, which is about the mean whatever the center is */
    CLRS_DEVIATION_MAD_STD, /* the median absolute deviation from the median, times 1.482602218505602 */
};

/* What sigma clipping can write for each array, in this order: three statistics of the survivors, which are the keys
 * that it keeps, and its last bounds. */
enum { CLRS_CLIP_MEAN = 1, CLRS_CLIP_MEDIAN = 2, CLRS_CLIP_STD = 4, CLRS_CLIP_LOW = 8, CLRS_CLIP_HIGH = 16 };

/* The ranks of keys that tie, such as 5, 7, 7, 9. These are the methods of SciPy's rankdata. */
typedef uint32_t clrs_ties;
enum {
    CLRS_TIES_AVERAGE, /* 1, 2.5, 2.5, 4 */
    CLRS_TIES_MIN,     /* 1, 2, 2, 4 */
    CLRS_TIES_MAX,     /* 1, 3, 3, 4 */
    CLRS_TIES_DENSE,   /* 1, 2, 2, 3 */
    CLRS_TIES_ORDINAL, /* 1, 2, 3, 4 */
};

/* A job may ask for more quantiles than this, but then always sorts a copy of its keys: see CLRS_QUANTILE. */
#define CLRS_MAX_QUANTILES 256

/* The index written for a rank that an array is too short to have. Where `index_type` is CLRS_I64, it is -1. */
#define CLRS_NO_INDEX 0xFFFFFFFFu

/* A batch of arrays and what to do with it. A field that the call has no use for must be zero. */
typedef struct clrs_job {
    size_t struct_size; /* set by CLRS_JOB or clrs_job_init */

    size_t length;     /* keys in each array: fastest when small, right at any length below 2^31 */
    size_t count;      /* arrays in all; 0: nothing to do, and views may be absent */
    size_t group_size; /* arrays in each group, a divisor of count; 0: one group.
                          Axis 1 of an (A, B, C) tensor is interleaved, length B, count A * C, group_size C. */
    size_t value_size; /* bytes in a value: 1, 2, or a multiple of 4 up to 64 */
    size_t rank;       /* select: the first rank wanted, from 0 */
    size_t k;          /* select: how many ranks. quantile: how many quantiles. 0: nothing to do */

    clrs_type type;
    uint32_t descending;
    clrs_network network; /* a named network takes fixed lengths up to 64 */
    clrs_median median;
    uint32_t skip_nan;     /* select, rank, and statistics but for sigma clipping: NaNs count as absent. Otherwise one
                              NaN makes a median or a quantile NaN. */
    clrs_type offset_type; /* required with `lengths` or `offsets`: CLRS_I32, CLRS_U32, CLRS_I64 or CLRS_U64 */

    clrs_view keys;
    clrs_view keys_out;
    clrs_view values; /* optional payload, moved with its key */
    clrs_view values_out;
    clrs_view indices_out; /* of `index_type`: where in its own input array each output key stood */

    /* Absent keys, which statistics and CLRS_RANK leave out as if the array were shorter. A NaN that is not absent
     * still makes the result NaN, unless the job has `skip_nan`, as a `nodata` that is NaN implies. Where no key is
     * left, an integer statistic is `nodata` if there is one. All three fields are optional. */
    clrs_view mask;       /* a byte for each key, which is absent unless that is 0. Offsets cut it up like `keys`. */
    const void *nodata;   /* one key, in host memory that is read during the call. Keys that tie with it are absent. */
    clrs_view counts_out; /* one `index_type` for each array: its keys that are neither absent nor skipped NaNs */

    /* Optional, for quantiles by CLRS_METHOD_INVERTED_CDF. Quantile q is then the least key at which the running weight
     * is above 0 and at least q of the whole, in doubles. An array whose weights are negative, not finite or all 0 gets
     * the results of an empty one, and counts in `skipped`. Without that view, clrs_run writes all the results and then
     * returns CLRS_INVALID_ARGUMENT. */
    clrs_view weights;     /* a number for each key. Offsets cut it up like `keys`. */
    clrs_type weight_type; /* required with `weights`: any */

    /* Optional, for medians and quantiles of arrays that have one length and no weights. A key belongs to the group
     * that the label at its position names, and to none if that is negative. Each array's outputs then hold those of
     * its first group, of its second, and so on. clrs_run refuses a label in host memory that is `groups` or more. On a
     * device, such a label names no group. `count` times `groups` must be below 2^32. */
    clrs_view labels;     /* `length` entries, which all arrays share: packed, or with only an element_stride */
    size_t groups;        /* required with `labels` */
    clrs_type label_type; /* likewise: any integer */

    /* Arrays of different lengths, in one of two forms. These views are packed, and hold `offset_type`s.
     * - `lengths` (count entries): array a is the first lengths[a] of its `length` slots.
     * - `offsets` (count + 1 entries): array a is elements [offsets[a], offsets[a + 1]) of packed `keys` and
     *   `values`; with `ends` (count entries each), [offsets[a], ends[a]). Sort and argsort write their packed
     *   outputs at those same positions, so there arrays must not overlap. Arrays of any
     *   length below 2^31 are handled: `length` is only a hint of the longest usual one, 0 if unknown. For overlap
     *   and scratch memory, the views that offsets cut up reach to the ends of their buffers.
     * `count` must be below 2^32. An array is bad if it ends before it begins, leaves a buffer, or is longer than its
     * slots, than `longest` or than 2^31 - 1.
     *
     * clrs_run refuses a job with a bad array, unless the job has `skipped`, and always refuses a sort of arrays that
     * overlap. The calls that enqueue never wait, so they cannot read these views. There a bad array is skipped, which
     * means that nothing is written for it, and a sort gives arrays that overlap undefined contents.
     * In this, CLRS_RANK and jobs with `mask_out`, `clipped_out`, `weights` or more than CLRS_MAX_QUANTILES are like a
     * sort. */
    clrs_view lengths;
    clrs_view offsets;
    clrs_view ends;
    clrs_view skipped; /* optional: one uint32_t, increased by the number of arrays skipped */

    /* With `offsets`: arrays that are longer than this are bad. 0: no bound. Only a bound lets an enqueued job of short
     * arrays do without the passes and the scratch memory for long ones. */
    size_t longest;

    const double *quantiles; /* quantile: `k` numbers in [0, 1], in any order. Host memory, read during the call. */
    clrs_method method;      /* quantile */
    clrs_type result_type;   /* statistics but the mode: CLRS_F32 or CLRS_F64 for `keys_out`; 0: the keys' type.
                                CLRS_RANK has a rule of its own. */
    clrs_type index_type;    /* of `indices_out` and `counts_out`: CLRS_U32 or CLRS_I64; 0: CLRS_U32. The counts of a
                                median or a quantile may also be CLRS_U8, and then stop at 255. */

    /* Sigma clipping. */
    uint32_t statistics;             /* the sum of the CLRS_CLIP_ results that `keys_out` gets; 0 without that view */
    double sigma_lower, sigma_upper; /* how many deviations below and above the center a key may lie: 0 to infinity,
                                        but not both 0 */
    size_t rounds;                   /* at most; 0: until one removes nothing */
    size_t ddof;                     /* CLRS_CLIP_STD divides by so many fewer than the survivors */
    clrs_center center;
    clrs_deviation deviation;
    /* A job may have one of these, with an element for each key. Offsets cut it up like `keys`. */
    clrs_view mask_out;    /* a byte: 0 for a survivor, else 1 */
    clrs_view clipped_out; /* the key for a survivor, else NaN. Integers become CLRS_F32. It may be exactly `keys`. */

    double scale;      /* MAD: a factor for the result, whose magnitude is in [1e-20, 1e20]; 0: 1 */
    double proportion; /* trimmed mean: of the keys to cut from each end, in [0, 0.5] */
    double tuning;     /* biweight: the MADs from the center at which a weight is 0, in [1e-20, 1e20]; usually 6 */
    clrs_view centers; /* biweight, optional: a double for each array, in place of its median */

    clrs_ties ties; /* rank */
} clrs_job;

/* A pointer to a job that lasts until the end of the enclosing block. Fields that are not named are zero.
 * C:   clrs_run(clrs, CLRS_SORT, CLRS_JOB(.type = CLRS_F32, ...));
 * C++: clrs_job job = clrs_job_init(); job.type = CLRS_F32; ... */
#define CLRS_JOB(...) (&(clrs_job){.struct_size = sizeof(clrs_job), __VA_ARGS__})

static inline clrs_job clrs_job_init(void)
{
#ifdef __cplusplus
    clrs_job job = {};
#else
    clrs_job job = {0};
#endif
    job.struct_size = sizeof job;
    return job;
}

/* ---- Operations ---- */

typedef uint32_t clrs_operation;
enum {
    /* Sorts every array: in place, or with `keys_out` (and then `values_out`, if there are values) into those.
     * `indices_out` is optional. */
    CLRS_SORT = 1,

    /* Writes the positions that would sort each array to `indices_out`, and leaves `keys` as they are. `keys_out` is
     * optional. */
    CLRS_ARGSORT = 2,

    /* Writes what a sort would put at ranks [rank, rank + k), in that order, to whichever outputs are present, as
     * arrays of k elements. The top k are rank 0, descending. Where lengths differ or NaNs are skipped, a rank that an
     * array lacks gets NaN (0 for integers), a value of zero bytes and CLRS_NO_INDEX. A rank past one fixed length is
     * refused. */
    CLRS_SELECT = 3,

    /* Writes every array's median to `keys_out`, as arrays of one element. No keys give NaN (0 for integers).
     * With `result_type`, the middle keys are first converted to it, rounding to nearest.
     *
     * The lower and the upper median may have `indices_out`, and are then selections of that rank. A result that is NaN
     * is the array's first NaN. Such a job has no `result_type`, absent keys, counts or labels. */
    CLRS_MEDIAN = 4,

    /* Copies `keys` to `keys_out` unsorted, from one layout to another. The output's arrays have `length` slots
     * each, also with `offsets`, where it is then no mere hint. Slots past an array's end are not written. */
    CLRS_REARRANGE = 5,

    /* Writes `k` quantiles of every array to `keys_out`, as arrays of k elements.
     *
     * The `method` puts a quantile between two neighbouring keys a and b, at a position that is rounded as NumPy's
     * doubles are, on every device. Where a equals b, the result is exactly a. Otherwise it lies in [a, b], never
     * overflows, and is within 4 ulps of the greater of |a| and |b|. Between an infinity and a number it is that
     * infinity, and between -inf and +inf it is NaN. Integer results are rounded down. With `result_type`, a and b are
     * converted first, and CLRS_F64 needs no cl_khr_fp64. NaNs and empty arrays are as in a median.
     *
     * With `weights`, or more than CLRS_MAX_QUANTILES, a copy of the keys is sorted in scratch memory. Arrays by
     * offsets then must not overlap, as in a sort. */
    CLRS_QUANTILE = 6,

    /* The next four compute in floats, or for 64-bit keys in doubles, which a device must then have. Before a result
     * is rounded to `result_type`, which integer keys need, a center is within 1e-6 of the magnitude of the keys that
     * it averages, and a spread within 1e-5 of itself, at any length and scale. For 64-bit keys that is 1e-13 and
     * 1e-12. A job gives the same bits every time. No keys give NaN, and NaNs are as in a median. */

    /* Leaves out the keys that are not finite, and then in each round those beyond the bounds, which lie `sigma_lower`
     * deviations below the center of the remaining keys and `sigma_upper` above. It ends when a round removes none or
     * all of them, or after `rounds`. The survivors are all the keys within the last bounds, and `counts_out` counts
     * those. Every output is optional. */
    CLRS_SIGMA_CLIP = 7,

    /* Writes the median of the keys' distances from their median, times `scale`, to `keys_out`, as arrays of one
     * element. It is NaN if that median is infinite. */
    CLRS_MAD = 8,

    /* Likewise the mean of n keys without the least and the greatest `proportion` * n, rounded down. */
    CLRS_TRIMMED_MEAN = 9,

    /* Likewise Tukey's biweight location: the mean with the weights (1 - u^2)^2, where |u| < 1 and u is a key's
     * distance from the center in units of `tuning` MADs. It is the center if the MAD is 0. Otherwise an infinite key
     * makes it NaN, unless the job has `skip_nan`. */
    CLRS_BIWEIGHT = 10,

    /* Writes the least of the commonest keys to `keys_out`, as arrays of one element, and to `counts_out` how often it
     * occurs. Zeros count as +0, and NaNs that are not skipped as one NaN. No keys give what they do in a median. */
    CLRS_MODE = 11,

    /* Writes each key's rank to `keys_out`, at the key's own position. As in statistics, these ranks count from 1. It
     * needs a `result_type`: CLRS_F32 or CLRS_F64, or for other `ties` than the average also CLRS_U32 or CLRS_I64. A
     * key that is absent, or a NaN that is skipped, is passed over and gets NaN (0 for integers). Any other NaN gives
     * that to its whole array. Offsets cut up `keys_out` as in a sort, so arrays must not overlap. */
    CLRS_RANK = 12,
};

/* ---- Building ahead, and looking inside ---- */

/* Whether a kernel was compiled, loaded from the disk cache, or already in the handle. */
typedef uint32_t clrs_origin;
enum { CLRS_FROM_SOURCE = 1, CLRS_FROM_DISK, CLRS_FROM_MEMORY };

typedef struct clrs_info {
    size_t struct_size;     /* set by the caller: clrs_info info = {.struct_size = sizeof info}; */
    const char *source;     /* the main kernel's whole program, valid until the handle is destroyed */
    uint64_t private_bytes; /* as the driver reports it; 0 on a GPU means all in registers */
    uint32_t comparators;   /* in the network that one work-item runs on one array */
    clrs_origin origin;     /* where this call found the kernel */
} clrs_info;

/* Builds what `job` needs, so that running it later builds no program, whatever its `count`, buffers and
 * offsets are by then. These are the kernels for large counts, which small jobs then use too. Bounds and overlap are
 * not checked, so any memory of the device's may stand in for a view's own. `info` may be NULL. */
clrs_status clrs_prepare(clrs_handle *handle, clrs_operation operation, const clrs_job *job, clrs_info *info);

/* ---- Filters: the median, a quantile or one rank of the window around every element ---- */

#define CLRS_MAX_AXES 5

/* Where an image, a volume or a signal lies in memory, counted in its own elements. A packed grid is contiguous from
 * `offset` on, with its last axis fastest, and leaves its strides 0. In a strided one, element (i0, i1, ...) is at
 *     offset + i0 * strides[0] + i1 * strides[1] + ...,
 * and strides may be zero or negative. Nothing else there is read or written. */
typedef struct clrs_grid {
    clrs_opencl_buffer buffer; /* The memory is this, or `host`, or `cuda`, as in a clrs_view. */
    void *host;
    size_t offset;
    ptrdiff_t strides[CLRS_MAX_AXES];
    clrs_layout layout; /* CLRS_PACKED or CLRS_STRIDED */
    void *cuda;
    size_t cuda_bytes;
} clrs_grid;

/* What lies beyond the ends of "abcd". The first five are scipy.ndimage's modes. They go on in the same way as far as a
 * window reaches, so it may be wider than the data. */
typedef uint32_t clrs_border;
enum {
    CLRS_BORDER_REFLECT,  /* cba|abcd|dcb */
    CLRS_BORDER_NEAREST,  /* aaa|abcd|ddd, as in OpenCV's medianBlur */
    CLRS_BORDER_MIRROR,   /* dcb|abcd|cba */
    CLRS_BORDER_WRAP,     /* bcd|abcd|abc */
    CLRS_BORDER_CONSTANT, /* the job's `fill` */
    CLRS_BORDER_SHRINK,   /* nothing, so the window has fewer keys there. Not with `has_rank`. */
};

/* A field that the job has no use for must be zero, as must the entries of its arrays from `axes` on. */
typedef struct clrs_filter_job {
    size_t struct_size;

    size_t axes;                     /* 1 to CLRS_MAX_AXES */
    size_t shape[CLRS_MAX_AXES];     /* of the input and the output, slowest axis first; with a 0, nothing to do */
    size_t window[CLRS_MAX_AXES];    /* 1 on an axis of channels or of a batch; at most 2^20 keys in all */
    ptrdiff_t origin[CLRS_MAX_AXES]; /* the window of i starts at i - window / 2 - origin, and must hold i */
    size_t rank;                     /* with `has_rank`: from 0, in the order of a sort, so NaNs are greatest */
    size_t min_count;                /* a window with fewer keys gives NaN; in integers, `nodata` or else 0 */
    double quantile;                 /* with `has_quantile`: in [0, 1] */
    const unsigned char *footprint;  /* optional, shaped like the window: a 0 leaves that key out. Not all 0. */
    const void *fill;                /* CLRS_BORDER_CONSTANT: one key; NULL for zero */
    const void *nodata;              /* optional: one key. Keys that equal it are absent, and so is such a `fill`.
                                        These three are host memory, and are read during the call. */
    clrs_grid keys;
    clrs_grid keys_out; /* shares no element with another grid */
    clrs_grid mask;     /* optional: a byte for each key, not 0 if it is absent, also where a border repeats it */
    clrs_grid mask_out; /* optional: a byte for each result, 1 if its window has too few keys or a NaN that is not
                           skipped, and otherwise 0 */

    clrs_type type;
    clrs_border border;

    /* With neither of these, the result is the median, as in CLRS_MEDIAN. A quantile is as in CLRS_QUANTILE. A rank
     * leaves no key out and converts none, so it takes no `min_count`, `nodata`, masks, `skip_nan` or `result_type`. */
    uint32_t has_rank;
    uint32_t has_quantile;
    clrs_median median;
    clrs_method method;
    uint32_t skip_nan;
    clrs_type result_type; /* CLRS_F32 or CLRS_F64 for `keys_out`; 0 for the keys' own type */
} clrs_filter_job;

/* An RGB image: CLRS_FILTER_JOB(.type = CLRS_U8, .axes = 3, .shape = {height, width, 3}, .window = {5, 5, 1},
 *                               .keys = {.host = noisy}, .keys_out = {.host = clean})
 * In C++, start from clrs_filter_job_init(). */
#define CLRS_FILTER_JOB(...) (&(clrs_filter_job){.struct_size = sizeof(clrs_filter_job), __VA_ARGS__})

static inline clrs_filter_job clrs_filter_job_init(void)
{
#ifdef __cplusplus
    clrs_filter_job job = {};
#else
    clrs_filter_job job = {0};
#endif
    job.struct_size = sizeof job;
    return job;
}

/* Builds what `job` needs, so that running it later builds no program, whatever its buffers, offsets, `fill` and
 * `nodata` are by then. `keys` and `keys_out` need no memory here, and any may stand in for a mask's. `info` may be
 * NULL. */
clrs_status clrs_prepare_filter(clrs_handle *handle, const clrs_filter_job *job, clrs_info *info);

/* ---- Host memory ---- */

/* Runs a job, and returns when its outputs are complete. Any handle serves, from any thread. Each view is host memory
 * or the device's own. Nothing but the outputs' elements is written, and nothing is read outside the
 * range from a view's lowest element to its highest.
 *
 * A device that shares the host's memory works on it in place. On any other, and wherever the job is too large, it goes
 * through the device in chunks. So it may be larger than the device's memory, as long as one array fits.
 *
 * Where `offsets` cut up a host view, they and any `ends` are host memory too, and the view reaches from the least
 * begin to the greatest end of the arrays that are not skipped. */
clrs_status clrs_run(clrs_handle *handle, clrs_operation operation, const clrs_job *job);

/* The same for a filter, which writes the result of each element's window to that place of `keys_out`. A
 * chunk is a run of slices along axis 0, so one of those must fit the device's memory, with the others that its windows
 * reach. */
clrs_status clrs_run_filter(clrs_handle *handle, const clrs_filter_job *job);

/* Lets a long clrs_run or clrs_run_filter end early, with CLRS_INTERRUPTED. Those calls then ask `should_stop(context)`
 * on the calling thread: on the built-in device many times a second, and on others before each chunk. What an
 * interrupted job has written is undefined, but a sort in place has lost no key or value. NULL asks nothing. No other
 * call on the handle may be in progress. */
clrs_status clrs_set_interrupt(clrs_handle *handle, bool (*should_stop)(void *context), void *context);

#ifdef __GNUC__
#pragma GCC visibility pop
#endif

#ifdef __cplusplus
}
#endif

#endif
