#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "test/bench/measure.h"
#include "test/bench/options.h"
#include "test/support/timing.h"

enum { GPU_MEBIBYTES = 1024, CPU_MEBIBYTES = 128, HUGE_MEBIBYTES = 4160, PROGRESS_MS = 10000 };

/* Shards take turns by recipe, so that no two build the same kernels. */
static size_t check(const rig *on, const options *o)
{
    const size_t end = o->sweep.first + o->sweep.jobs;
    size_t failures = 0;
    size_t done = 0;
    double reported = now_ms();
    for (sweep part = o->sweep; part.first < end; part.first += part.jobs) {
        const size_t recipe_end = (part.first / JOBS_PER_RECIPE + 1) * JOBS_PER_RECIPE;
        part.jobs = (recipe_end < end ? recipe_end : end) - part.first;
        if (part.first / JOBS_PER_RECIPE % o->shards != o->shard)
            continue;
        failures += sweep_run(on, &part, stdout);
        done += part.jobs;
        if (now_ms() - reported > PROGRESS_MS) {
            printf("at job %zu of %zu, %zu failed\n", part.first + part.jobs, end, failures);
            reported = now_ms();
        }
    }
    printf("%zu jobs, %zu failed\n", done, failures);
    return failures;
}

static size_t run_cases(const rig *on, const options *o)
{
    const size_t usual = o->huge ? HUGE_MEBIBYTES : on->device.is_gpu ? GPU_MEBIBYTES : CPU_MEBIBYTES;
    const size_t limit = (size_t)(on->device.buffer_bytes >> 20);
    const size_t mebibytes = o->mebibytes ? o->mebibytes : usual < limit || o->huge ? usual : limit;
    if (mebibytes > limit)
        die("%zu MiB is more than this device's largest buffer, of %zu MiB", mebibytes, limit);
    agenda todo = {o->cases, o->case_count, mebibytes << 20, o->with_baselines, NULL, o->photo};
    if (o->tsv && !(todo.tsv = fopen(o->tsv, "w")))
        die("%s: %s", o->tsv, strerror(errno));

    rig_pretend(on, rig_shape(on, o->sweep.shape));
    const size_t failures = (o->mode == BUILD ? build_cases : o->huge ? verify_cases : measure_cases)(on, &todo);
    if (todo.tsv && (ferror(todo.tsv) || fclose(todo.tsv) != 0))
        die("%s could not be written", o->tsv);
    if (failures)
        printf("%zu cases FAILED\n", failures);
    return failures;
}

/* The instructions of an older GPU run on a newer one. */
static void plan_for_capability(rig *on, unsigned capability)
{
    if (capability > on->native.ptx_capability)
        die("--capability: %s cannot run the instructions of capability %u", on->device.name, capability);
    const clrs_profile older = clrs_profile_of(&(clrs_device_facts){
        .vendor_id = CLRS_VENDOR_NVIDIA, .platform_name = "NVIDIA CUDA", .compute_capability = capability});
    on->native.ptx_capability = older.ptx_capability;
    on->native.compares_pairs = older.compares_pairs;
}

int main(int argc, char **argv)
{
    const options o = options_parse(argc, argv);
    size_t failures = 0;
    setvbuf(stdout, NULL, _IOLBF, 0);
    if (o.mode == LIST_DEVICES) {
        device_list();
    } else if (o.mode == LIST_CASES) {
        for (size_t i = 0; i < o.case_count; i++)
            puts(o.cases[i].name);
    } else {
        rig on = o.cuda ? rig_open_cuda() : rig_open();
        if (o.capability)
            plan_for_capability(&on, o.capability);
        printf("clrs %s on %s (%s)\n", clrs_version(), on.device.name, on.device.driver);
        failures = o.mode == CHECK && !o.huge ? check(&on, &o) : run_cases(&on, &o);
        rig_close(&on);
    }
    free(o.cases);
    return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
