#include "test/bench/options.h"

#include <ctype.h>
#include <errno.h>
#include <fnmatch.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

enum { USUAL_JOBS = 100 * JOBS_PER_RECIPE, MAX_MEBIBYTES = 1 << 20 };

static const char usage[] =
    "usage: clrs-bench [OPTION...] [CASE...]   time cases beside a copy and the baselines\n"
    "       clrs-bench --check [OPTION...]     check random jobs against the reference\n"
    "\n"
    "A CASE is a pattern for the names that --list prints, such as 'pairs-*', or any family, type\n"
    "and length, such as median-i16/27. The device is the one whose name contains $CLRS_DEVICE,\n"
    "else a GPU, else the first.\n"
    "\n"
    "  --list          print the cases and run nothing\n"
    "  --devices       print the devices and run nothing\n"
    "  --cuda          use CUDA's first device, with its pointers and a stream\n"
    "  --capability N  on NVIDIA's GPUs, use only the instructions of this older major capability\n"
    "  --shape SHAPE   plan as for this kind of device: native, gpu, cpu or, with --check, any\n"
    "  --shard I/N     do the Ith of N parts of the work, from 0\n"
    "Timing:\n"
    "  --sweep         add the lengths between the usual ones, and find the worst step among them\n"
    "  --size MIB      of keys (1024 on a GPU, 128 on a CPU)\n"
    "  --tsv FILE      write the results there too\n"
    "  --photo FILE    a binary PGM file, for the cases whose names begin with photo.\n"
    "  --no-baselines  time only clrs and the copy\n"
    "  --build-only    build the kernels, to fill the driver's cache\n"
    "Checking:\n"
    "  --seed S        which series of jobs (1)\n"
    "  --first I       the first job of the series to run (0)\n"
    "  --jobs N        how many (1600); each 16 share their kernels\n"
    "  --filters       only filters\n"
    "  --long          only arrays that are too long for a network, with all operations equally likely\n"
    "  --simulator     only small jobs with no data race, for Oclgrind\n"
    "  --verbose       print each job before it runs\n"
    "  --huge          instead, check some cases on buffers past 4 GiB and 2^32 keys\n";

static const char *const huge_cases[] = {"sort-u8/1",   "sort-u8/9",   "sort-f32/9",   "interleaved-u8/9",
                                         "median-u8/9", "sort-u8/200", "ragged-u8/100"};

/* The number at the start of `text`, which `terminator` must follow. */
static size_t number(const char *option, const char *text, char terminator, size_t least, size_t most)
{
    char *end;
    errno = 0;
    const unsigned long long value = strtoull(text, &end, 10);
    if (!isdigit((unsigned char)*text) || errno || *end != terminator || value < least || value > most)
        die("--%s: \"%s\" is not %s from %zu to %zu", option, text, terminator ? "I/N, with an I" : "a number", least,
            most);
    return (size_t)value;
}

static void choose_cases(options *o, bool all_lengths, const char *const *patterns, size_t pattern_count)
{
    const size_t listed = cases_list(all_lengths, NULL);
    bench_case *all = must_calloc(listed, sizeof *all);
    size_t count = 0;
    cases_list(all_lengths, all);
    o->cases = must_calloc(listed * pattern_count, sizeof *o->cases);
    for (size_t p = 0; p < pattern_count; p++) {
        const size_t before = count;
        if (case_parse(patterns[p], &o->cases[count]))
            count++;
        else
            for (size_t i = 0; i < listed; i++)
                if (fnmatch(patterns[p], all[i].name, 0) == 0)
                    o->cases[count++] = all[i];
        if (count == before)
            die("no case matches \"%s\": see --list", patterns[p]);
    }
    for (size_t i = o->shard; i < count; i += o->shards)
        o->cases[o->case_count++] = o->cases[i];
    free(all);
}

options options_parse(int argc, char **argv)
{
    static const struct option known[] = {
        {"check", no_argument, NULL, 'c'},
        {"build-only", no_argument, NULL, 'b'},
        {"list", no_argument, NULL, 'l'},
        {"devices", no_argument, NULL, 'd'},
        {"cuda", no_argument, NULL, 'C'},
        {"capability", required_argument, NULL, 'y'},
        {"shape", required_argument, NULL, 'p'},
        {"shard", required_argument, NULL, 'r'},
        {"sweep", no_argument, NULL, 'w'},
        {"size", required_argument, NULL, 'z'},
        {"tsv", required_argument, NULL, 't'},
        {"photo", required_argument, NULL, 'P'},
        {"no-baselines", no_argument, NULL, 'n'},
        {"seed", required_argument, NULL, 's'},
        {"first", required_argument, NULL, 'f'},
        {"jobs", required_argument, NULL, 'j'},
        {"simulator", no_argument, NULL, 'm'},
        {"filters", no_argument, NULL, 'F'},
        {"verbose", no_argument, NULL, 'v'},
        {"huge", no_argument, NULL, 'u'},
        {"long", no_argument, NULL, 'L'},
        {"help", no_argument, NULL, 'h'},
        {NULL, 0, NULL, 0},
    };
    options o = {.sweep = {.seed = 1, .jobs = USUAL_JOBS, .shape = SHAPE_ANY}, .shards = 1, .with_baselines = true};
    bool all_lengths = false;
    for (int letter; (letter = getopt_long(argc, argv, "h", known, NULL)) != -1;) {
        switch (letter) {
        case 'c':
            o.mode = CHECK;
            break;
        case 'b':
            o.mode = BUILD;
            break;
        case 'l':
            o.mode = LIST_CASES;
            break;
        case 'd':
            o.mode = LIST_DEVICES;
            break;
        case 'C':
            o.cuda = true;
            break;
        case 'y':
            o.capability = (unsigned)number("capability", optarg, '\0', 7, 99);
            break;
        case 'p':
            o.sweep.shape = shape_named(optarg);
            break;
        case 'r':
            o.shard = number("shard", optarg, '/', 0, UINT16_MAX);
            o.shards = number("shard", strchr(optarg, '/') + 1, '\0', o.shard + 1, UINT16_MAX);
            break;
        case 'w':
            all_lengths = true;
            break;
        case 'z':
            o.mebibytes = number("size", optarg, '\0', 1, MAX_MEBIBYTES);
            break;
        case 't':
            o.tsv = optarg;
            break;
        case 'P':
            o.photo = optarg;
            break;
        case 'n':
            o.with_baselines = false;
            break;
        case 's':
            o.sweep.seed = number("seed", optarg, '\0', 0, SIZE_MAX);
            break;
        case 'f':
            o.sweep.first = number("first", optarg, '\0', 0, INT32_MAX);
            break;
        case 'j':
            o.sweep.jobs = number("jobs", optarg, '\0', 1, INT32_MAX);
            break;
        case 'F':
            o.sweep.only_filters = true;
            break;
        case 'L':
            o.sweep.only_long = true;
            break;
        case 'm':
            o.sweep.for_simulator = true;
            break;
        case 'v':
            o.sweep.verbose = true;
            break;
        case 'u':
            o.huge = true;
            break;
        case 'h':
            fputs(usage, stdout);
            exit(EXIT_SUCCESS);
        default:
            die("See clrs-bench --help.");
        }
    }
    if (o.cuda && o.sweep.shape == SHAPE_CPU)
        die("--cuda has only the kernels for GPUs");
    if (o.cuda && o.sweep.shape == SHAPE_ANY)
        o.sweep.shape = SHAPE_GPU;
    if (o.huge && o.mode != CHECK)
        die("--huge goes with --check");
    if (o.tsv && o.mode != MEASURE)
        die("--tsv goes only with timing");
    if (optind < argc && o.mode == CHECK && !o.huge)
        die("--check draws its own jobs, and takes no case such as \"%s\"", argv[optind]);

    if (optind < argc)
        choose_cases(&o, all_lengths, (const char *const *)argv + optind, (size_t)(argc - optind));
    else if (o.huge)
        choose_cases(&o, false, huge_cases, COUNT_OF(huge_cases));
    else
        choose_cases(&o, all_lengths, (const char *const[]){"*"}, 1);
    return o;
}
