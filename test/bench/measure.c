#include "test/bench/measure.h"

#include <math.h>
#include <stdlib.h>

#include "test/bench/baselines.h"
#include "test/bench/results.h"
#include "test/support/timing.h"

/* How much longer than its two parts a batch of tiny arrays and a giant may take. */
static const double MIXED_ALLOWANCE = 1.25;

/* How much longer keys in a pattern may take than random ones. */
static const double PATTERN_ALLOWANCE = 3, STEADY_ALLOWANCE = 2;

/* One more key in each array must raise the time of a key by less than this factor. */
static const double CLIFF = 2;

/* How much longer a CPU may take on arrays of mixed lengths than on the same ones grouped by length. */
static const double UNGROUPED_ALLOWANCE = 2;

typedef struct bench {
    const rig *on;
    const agenda *todo;
    arena arena;
    cl_kernel copy;
    double full_copy_ms;
    result *results; /* of clrs, for each case; `ms` is 0 where there is none */
    size_t *keys;
} bench;

typedef struct call {
    const rig *on;
    const workload *w;
    clrs_status status;
} call;

static void enqueue_call(void *argument)
{
    call *c = argument;
    if (c->status == CLRS_OK)
        c->status = workload_enqueue(c->on, c->w);
}

static bool succeeded(clrs_status status)
{
    if (status != CLRS_OK)
        printf(" FAILED with %s: %s\n", clrs_status_string(status), clrs_last_error());
    return status == CLRS_OK;
}

static bool verified(const workload *w)
{
    const bool ok = workload_verify(w);
    if (!ok)
        puts("  FAILED: the output is wrong");
    return ok;
}

static bool begin_case(arena *a, const bench_case *c, workload *w)
{
    printf("%-30s", c->name);
    fflush(stdout);
    if (c->pattern == PATTERN_PHOTO && !a->photo) {
        puts(" left out: it needs --photo");
        return false;
    }
    const bool fits = workload_open(a, c, w);
    if (!fits)
        puts(" left out: it needs a greater --size");
    return fits;
}

/* A GPU's copies are steady, so the large ones are timed once. A CPU's drift, and are timed beside each case. */
static double copy_ms(bench *b, size_t bytes)
{
    arena *a = &b->arena;
    const bool reuse = a->device->is_gpu && bytes >= a->bytes / 4;
    const size_t timed = reuse || bytes > a->bytes ? a->bytes : bytes;
    const double ms = reuse && b->full_copy_ms > 0 ? b->full_copy_ms
                                                   : time_copy_with_ms(a->device, b->copy, arena_buffer(a, KEYS),
                                                                       arena_buffer(a, KEYS_OUT), timed);
    if (reuse)
        b->full_copy_ms = ms;
    return ms * (double)bytes / (double)timed;
}

/* The time that the cases before this one allow it, or 0. */
static double allowed_ms(const bench *b, size_t index)
{
    const bench_case *c = &b->results[index].c;
    double parts_ms = 0;
    unsigned parts = 0;
    for (size_t i = index; i-- > 0;) {
        const result *other = &b->results[i];
        if (other->ms == 0 || other->c.type != c->type || other->c.pattern != PATTERN_RANDOM)
            continue;
        if (c->pattern != PATTERN_RANDOM && other->c.family == c->family && other->c.n == c->n)
            return (c->family->is_steady || c->family->filter ? STEADY_ALLOWANCE : PATTERN_ALLOWANCE) * other->ms;
        if (c->family->scales && other->c.family == c->family && other->c.n > 1 && other->c.n < c->n)
            return other->ms * (double)b->keys[index] / (double)b->keys[i] *
                   pow(log((double)c->n) / log((double)other->c.n), 2);
        const case_lengths lengths = other->c.family->lengths;
        if (!b->on->device.is_gpu && lengths == LENGTHS_GROUPED && c->family->lengths == LENGTHS_UNIFORM &&
            other->c.n == c->n && c->family->operation == CLRS_SORT && !c->family->value_size)
            return UNGROUPED_ALLOWANCE * other->ms;
        if (other->c.n == c->n && !other->c.family->with_longest &&
            (lengths == LENGTHS_TINY || lengths == LENGTHS_GIANT)) {
            parts_ms += other->ms;
            parts++;
        }
    }
    return c->family->lengths == LENGTHS_TINY_GIANT && parts == 2 ? MIXED_ALLOWANCE * parts_ms : 0;
}

static bool time_clrs(const bench *b, const workload *w, result *r)
{
    clrs_info info = {.struct_size = sizeof info};
    workload_poison(w);

    /* Some drivers finish building at the first launch, so that counts too. */
    const double start = now_ms();
    call c = {b->on, w, workload_prepare(b->on, w->c, w->job.keys.buffer, &info)};
    enqueue_call(&c);
    device_finish(&b->on->device);
    const double first_ms = now_ms() - start;

    workload_poison(w);
    const double ms = time_ms(&b->on->device, enqueue_call, &c);
    if (!succeeded(c.status) || !verified(w))
        return false;
    r->ms = ms;
    r->build_ms = fmax(first_ms - ms, 0);
    r->private_bytes = info.private_bytes;
    return true;
}

static bool time_baselines(const bench *b, const workload *w, const result *ours)
{
    const test_device *device = &b->on->device;
    bool ok = true;
    for (baseline which = INSERTION; which < BASELINES && ok; which++) {
        if (!baseline_applies(which, w->c, device))
            continue;
        result r = *ours;
        r.implementation = baseline_names[which];
        r.target = r.build_ms = 0;
        r.private_bytes = 0;
        if (which == QSORT) {
            r.ms = baseline_time_qsort(w);
        } else {
            cl_kernel kernel = baseline_kernel(which, w->c, device);
            workload_poison(w);
            r.ms = baseline_time_kernel(kernel, w);
            r.private_bytes = device_private_bytes(device, kernel);
            CL_MUST(clReleaseKernel(kernel));
            ok = verified(w);
        }
        printf("  %s %.1fx", r.implementation, r.ms / ours->ms);
        if (ok && b->todo->tsv)
            results_write(b->todo->tsv, &r);
    }
    return ok;
}

static bool is_met(const result *r)
{
    return r->ms <= r->target * r->copy_ms;
}

static bool measure_case(bench *b, const workload *w, size_t index)
{
    const test_device *device = &b->on->device;
    result *r = &b->results[index];
    *r = (result){.c = *w->c, .implementation = "clrs", .count = w->job.count};
    snprintf(r->device, sizeof r->device, "%s, %s", device->name, device->driver);
    b->keys[index] = w->keys;
    if (!time_clrs(b, w, r))
        return false;
    r->copy_ms = copy_ms(b, (w->moved + 1) / 2);
    r->target = case_target(w->c, device->is_gpu, r->copy_ms);
    if (r->target == 0)
        r->target = allowed_ms(b, index) / r->copy_ms;

    printf(" %9.3f %8.3f %7.2f", r->ms, r->copy_ms, r->ms / r->copy_ms);
    if (r->target > 0)
        printf(" %7.2f %-6s", r->target, is_met(r) ? "met" : "MISSED");
    else
        printf(" %14s", "");
    printf(" %7llu %8.0f", (unsigned long long)r->private_bytes, r->build_ms);
    fflush(stdout);
    if (b->todo->tsv)
        results_write(b->todo->tsv, r);
    const bool ok = !b->todo->with_baselines || time_baselines(b, w, r);
    putchar('\n');
    return ok;
}

/* Among the cases that follow the same job with one key fewer, finds the one where a key's time grows most. */
static void print_worst_step(const bench *b)
{
    const result *worst = NULL;
    double worst_growth = 0;
    for (size_t i = 1; i < b->todo->count; i++) {
        const result *shorter = &b->results[i - 1], *longer = &b->results[i];
        if (shorter->ms == 0 || longer->ms == 0 || shorter->c.family != longer->c.family ||
            shorter->c.type != longer->c.type || shorter->c.n + 1 != longer->c.n)
            continue;
        const double growth = longer->ms / (double)b->keys[i] / (shorter->ms / (double)b->keys[i - 1]);
        if (growth > worst_growth) {
            worst = longer;
            worst_growth = growth;
        }
    }
    if (worst)
        printf("worst step: a key of %s takes %.2f times as long as with one key fewer; target under %.0f, %s\n",
               worst->c.name, worst_growth, CLIFF, worst_growth < CLIFF ? "met" : "MISSED");
}

size_t measure_cases(const rig *on, const agenda *todo)
{
    bench b = {on,
               todo,
               arena_open(&on->device, todo->bytes, todo->photo),
               on->device.stream ? NULL : copy_kernel(&on->device),
               0,
               must_calloc(todo->count, sizeof(result)),
               must_calloc(todo->count, sizeof(size_t))};
    size_t failures = 0;
    size_t targets = 0;
    size_t met = 0;
    printf("%zu MiB of keys, out of place. A ratio is to a copy of the bytes moved.\n\n", todo->bytes >> 20);
    printf("%-30s %9s %8s %7s %7s %-6s %7s %8s  %s\n", "case", "ms", "copy ms", "ratio", "target", "", "private",
           "build ms", todo->with_baselines ? "baseline / clrs" : "");
    if (todo->tsv)
        results_write_header(todo->tsv);
    for (size_t i = 0; i < todo->count; i++) {
        workload w;
        if (!begin_case(&b.arena, &todo->cases[i], &w))
            continue;
        failures += !measure_case(&b, &w, i);
        targets += b.results[i].target > 0;
        met += b.results[i].target > 0 && is_met(&b.results[i]);
        workload_close(&w);
    }
    printf("\n%zu of %zu targets met\n", met, targets);
    print_worst_step(&b);
    free(b.results);
    free(b.keys);
    if (b.copy)
        CL_MUST(clReleaseKernel(b.copy));
    arena_close(&b.arena);
    return failures;
}

size_t verify_cases(const rig *on, const agenda *todo)
{
    arena a = arena_open(&on->device, todo->bytes, todo->photo);
    size_t failures = 0;
    for (size_t i = 0; i < todo->count; i++) {
        workload w;
        if (!begin_case(&a, &todo->cases[i], &w))
            continue;
        call c = {on, &w, CLRS_OK};
        workload_poison(&w);
        enqueue_call(&c);
        if (succeeded(c.status) && verified(&w))
            printf(" right on %zu keys in %zu arrays\n", w.keys, w.job.count);
        else
            failures++;
        workload_close(&w);
    }
    arena_close(&a);
    return failures;
}

size_t build_cases(const rig *on, const agenda *todo)
{
    cl_mem stand_in = device_buffer(&on->device, 1, NULL);
    size_t failures = 0;
    for (const bench_case *c = todo->cases; c < todo->cases + todo->count; c++) {
        const double start = now_ms();
        printf("%-30s", c->name);
        if (succeeded(workload_prepare(on, c, stand_in, NULL)))
            printf(" built in %.0f ms\n", now_ms() - start);
        else
            failures++;
        for (baseline which = INSERTION; todo->with_baselines && which < QSORT; which++)
            if (baseline_applies(which, c, &on->device))
                CL_MUST(clReleaseKernel(baseline_kernel(which, c, &on->device)));
    }
    device_release(&on->device, stand_in);
    return failures;
}
