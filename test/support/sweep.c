#include "test/support/sweep.h"

#include <inttypes.h>
#include <string.h>

#include "gen/network/network.h"
#include "test/support/draw.h"
#include "test/support/draw_filter.h"
#include "test/support/robust.h"

enum { PROMISED_LOCAL_BYTES = 32 << 10, RECIPES_PER_FILTER = 5 };

static const char *const shape_names[SHAPE_ANY + 1] = {"native", "gpu", "cpu", "any"};

shape shape_named(const char *name)
{
    for (shape s = SHAPE_NATIVE; s <= SHAPE_ANY; s++)
        if (strcmp(name, shape_names[s]) == 0)
            return s;
    die("the shape \"%s\" is not native, gpu, cpu or any", name);
}

/* Operands that have nothing in common, whichever arguments differ. */
static rng operand(uint64_t seed, uint64_t purpose, uint64_t index)
{
    rng mixer = {seed};
    mixer.state = rng_next(&mixer) ^ (2 * index + purpose);
    return (rng){rng_next(&mixer)};
}

/* A job may be too much for less local memory than OpenCL 1.2 promises, but for no more than that. */
static void pretend(const rig *on, clrs_profile device, const host_job *h)
{
    clrs_job job = h->job;
    cl_mem stand_in = device_buffer(&on->device, 1, NULL);
    for (role which = KEYS; which < ROLES; which++)
        job_view(&job, which)->buffer = host_job_has(h, which) ? stand_in : NULL;
    rig_pretend(on, device);
    while (device.local_bytes < PROMISED_LOCAL_BYTES && 2 * device.local_bytes <= on->native.local_bytes &&
           rig_prepare(on, h->operation, &job, NULL) == CLRS_UNSUPPORTED) {
        device.local_bytes *= 2;
        rig_pretend(on, device);
    }
    device_release(&on->device, stand_in);
}

static bool needs_doubles(const recipe *what)
{
    return is_robust(what->operation) && what->operation != CLRS_MODE && key_size(what->job.type) == 8;
}

static recipe draw_long_recipe(rng *r, bool for_simulator)
{
    const clrs_operation operation = (clrs_operation)rng_between(r, CLRS_SORT, CLRS_RANK);
    recipe what;
    do
        what = draw_recipe_of(r, operation, for_simulator);
    while (what.job.length <= CLRS_NET_MAX_WIRES);
    return what;
}

static bool run_job(const rig *on, const sweep *s, size_t index, FILE *report)
{
    rng for_recipe = operand(s->seed, 0, index / JOBS_PER_RECIPE);
    rng for_job = operand(s->seed, 1, index);
    recipe what;
    do
        what = (s->only_long ? draw_long_recipe : draw_recipe)(&for_recipe, s->for_simulator);
    while (needs_doubles(&what) && !on->native.has_doubles);
    host_job h = draw_job(&for_job, &what);
    pretend(on, draw_device(&for_recipe, on, s->shape, &what), &h);
    if (s->verbose) {
        fprintf(report, "job %zu\n", index);
        trial_print(on, &h, report);
        fflush(report);
    }
    const bool ok = (s->trial ? s->trial : trial_run)(on, &h, report);
    host_job_free(&h);
    return ok;
}

static bool run_filter(const rig *on, const sweep *s, size_t index, FILE *report)
{
    rng for_recipe = operand(s->seed, 0, index / JOBS_PER_RECIPE);
    rng for_job = operand(s->seed, 1, index);
    filter_recipe what;
    draw_filter_recipe(&for_recipe, s->for_simulator, &what);
    host_filter f = draw_filter(&for_job, &what);
    rig_pretend(on, draw_filter_device(&for_recipe, on, s->shape, &what, s->for_simulator));
    if (s->verbose) {
        fprintf(report, "job %zu\n", index);
        host_filter_print(&f, report);
        rig_print(on, report);
        fflush(report);
    }
    const bool ok = (s->filter_trial ? s->filter_trial : host_filter_run)(on, &f, report);
    host_job_free(&f.memory);
    return ok;
}

size_t sweep_run(const rig *on, const sweep *s, FILE *report)
{
    size_t failures = 0;
    for (size_t index = s->first; index < s->first + s->jobs; index++) {
        const bool is_filter =
            s->only_filters || (!s->only_long && (index / JOBS_PER_RECIPE + 1) % RECIPES_PER_FILTER == 0);
        if ((is_filter ? run_filter : run_job)(on, s, index, report))
            continue;
        if (s->trial)
            fprintf(report, "FAILED: job %zu, of recipe %zu\n\n", index, index / JOBS_PER_RECIPE);
        else
            fprintf(report, "FAILED: clrs-bench --check --seed %" PRIu64 " --shape %s%s%s%s --first %zu --jobs 1\n\n",
                    s->seed, shape_names[s->shape], s->for_simulator ? " --simulator" : "",
                    s->only_filters ? " --filters"
                    : s->only_long  ? " --long"
                                    : "",
                    on->device.stream ? " --cuda" : "", index);
        failures++;
        index += JOBS_PER_RECIPE - 1 - index % JOBS_PER_RECIPE;
    }
    rig_pretend(on, on->native);
    return failures;
}
