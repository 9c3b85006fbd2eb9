#include "test/bench/selecting.h"

#include <math.h>
#include <stdlib.h>

enum { FEWEST_KEYS = 1 << 22 };

/* Hoare's selection. It leaves no greater number before the one that it returns. */
static double select_rank(double *x, size_t count, size_t rank)
{
    for (ptrdiff_t first = 0, last = (ptrdiff_t)count - 1; first < last;) {
        const double pivot = x[rank];
        ptrdiff_t low = first, high = last;
        while (low <= high) {
            while (x[low] < pivot)
                low++;
            while (x[high] > pivot)
                high--;
            if (low <= high) {
                const double moved = x[low];
                x[low++] = x[high];
                x[high--] = moved;
            }
        }
        first = high < (ptrdiff_t)rank ? low : first;
        last = (ptrdiff_t)rank < low ? high : last;
    }
    return x[rank];
}

static double median_in(double *x, size_t count)
{
    const double upper = select_rank(x, count, count / 2);
    double lower = count % 2 ? upper : x[0];
    for (size_t i = 0; i < count / 2; i++)
        lower = x[i] > lower ? x[i] : lower;
    return (lower + upper) / 2;
}

/* In the order in which a job writes them. */
enum { MEAN, MEDIAN, STD, STATISTICS };

static void describe(double *x, size_t count, double found[STATISTICS])
{
    found[MEDIAN] = median_in(x, count);
    double sum = 0, squares = 0;
    for (size_t i = 0; i < count; i++) {
        sum += x[i] - found[MEDIAN];
        squares += (x[i] - found[MEDIAN]) * (x[i] - found[MEDIAN]);
    }
    const double offset = sum / (double)count;
    found[MEAN] = found[MEDIAN] + offset;
    found[STD] = sqrt(squares / (double)count - offset * offset);
}

/* Moves the numbers within the bounds to the front, and returns how many they are. */
static size_t keep(double *x, size_t count, double low, double high)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        const double next = x[i];
        if (next >= low && next <= high) {
            x[i] = x[kept];
            x[kept++] = next;
        }
    }
    return kept;
}

static void clip(const clrs_job *job, double *x, double found[STATISTICS])
{
    for (size_t round = 1, count = job->length;; round++) {
        describe(x, count, found);
        const double low = found[MEDIAN] - job->sigma_lower * found[STD];
        const double high = found[MEDIAN] + job->sigma_upper * found[STD];
        const size_t kept = keep(x, count, low, high);
        if (kept == count || round == job->rounds) {
            describe(x, keep(x, job->length, low, high), found);
            return;
        }
        count = kept;
    }
}

bool selecting_can_check(const host_job *h)
{
    const bool is_known =
        h->operation == CLRS_SIGMA_CLIP ? h->job.deviation == CLRS_DEVIATION_STD : h->operation == CLRS_MAD;
    return is_known && h->job.count == 1 && h->job.length >= FEWEST_KEYS && !host_job_has(h, OFFSETS) &&
           job_result_type(&h->job) == CLRS_F32;
}

bool selecting_check(const host_job *h, FILE *report)
{
    const clrs_job *const job = &h->job;
    const unsigned char *const keys = h->buffers[h->buffer_of[KEYS]].after;
    double *const x = must_calloc(job->length, sizeof *x), wanted[STATISTICS];
    for (size_t i = 0; i < job->length; i++)
        x[i] = (double)key_exact(job->type, key_load(job->type, keys + i * key_size(job->type)));
    const bool clips = h->operation == CLRS_SIGMA_CLIP;
    if (clips) {
        clip(job, x, wanted);
    } else {
        const double median = median_in(x, job->length);
        for (size_t i = 0; i < job->length; i++)
            x[i] = fabs(x[i] - median);
        wanted[0] = median_in(x, job->length);
    }
    free(x);

    for (size_t i = 0; i < (clips ? STATISTICS : 1); i++) {
        const double got =
            key_value(CLRS_F32, key_load(CLRS_F32, h->buffers[h->buffer_of[KEYS_OUT]].after + i * sizeof(float)));
        const double tolerance = clips && i != STD ? 1e-6 * (fabs(wanted[i]) + wanted[STD]) : 1e-5 * wanted[i];
        if (!(fabs(got - wanted[i]) <= tolerance)) {
            fprintf(report, "result %zu is %.9g, not %.9g\n", i, got, wanted[i]);
            return false;
        }
    }
    return true;
}
