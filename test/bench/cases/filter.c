/* Filters, whose N is the side of the window. The CPU's targets are set by its peers: see peers/filters.py. */
#include "test/bench/cases/sets.h"

#define FILTER(...)                                                                                                    \
    .filter = &(const case_filter)                                                                                     \
    {                                                                                                                  \
        __VA_ARGS__                                                                                                    \
    }

static const case_family families[] = {
    {"image", FILTER(.axes = 2)},
    {"rgb", FILTER(.axes = 2, .channels = 3)},
    {"rgba", FILTER(.axes = 2, .channels = 4)},
    {"oddimage", FILTER(.axes = 2, .is_odd = true)},
    {"quartile", FILTER(.axes = 2, .takes_quartile = true)},
    {"least", FILTER(.axes = 2, .takes_least = true)},
    {"disc", FILTER(.axes = 2, .is_disc = true)},
    {"nanimage", FILTER(.axes = 2), .skip_nan = true},
    {"volume", FILTER(.axes = 3)},
    {"signal", FILTER(.axes = 1)},
    {"running", FILTER(.axes = 1, .trails = true)},
    {"sliding", FILTER(.axes = 1, .is_view = true)},
    {0},
};

static const case_series series[] = {
    {"image-f32", {3, 5, 7, 9, 11, 15, 21, 31, 33, 51, 65, 97, 193}, .every_to = 17, .steps_to = 256},
    {"image-u16", .usual = {3, 5, 7, 9, 11, 15, 33, 97}},
    {"image-u8", .usual = {3, 5, 7, 9, 11, 15, 21, 31, 51, 193}},
    {"disc-f32", .usual = {33, 65, 97, 193}},
    {"disc-u16", .usual = {65}},
    {"disc-u8", .usual = {33, 193}},
    {"sorted.disc-f32", .usual = {97}},
    {"equal.disc-f32", .usual = {97}},
    {"few.disc-f32", .usual = {97}},
    {"nested.disc-f32", .usual = {97}},
    {"photo.disc-f32", .usual = {33, 97, 193}},
    {"photo.disc-u8", .usual = {33, 193}},
    {"least-f32", .usual = {5, 15, 45, 193}},
    {"least-u8", .usual = {45}},
    {"rgb-u8", .usual = {3, 5}},
    {"rgba-f32", .usual = {3, 5}},
    {"oddimage-u8", .usual = {3}},
    {"oddimage-f32", .usual = {3, 5}},
    {"quartile-f32", .usual = {5}},
    {"nanimage-f32", .usual = {5}},
    {"volume-f32", .usual = {3}},
    {"signal-f32", .usual = {9, 31, 101, 1001}},
    {"sliding-f32", .usual = {31, 5001, 50001}},
    {"running-f64", .usual = {3, 10, 31, 101, 1001, 10001}},
    {0},
};

/* Keys of two bytes have the targets of those of four, but a copy of single bytes is too quick to keep up with. */
#define SQUARE(family, side, wide, narrow)                                                                             \
    {family, 4, side, side, .gpu = (wide)}, {family, 2, side, side, .gpu = (wide)},                                    \
    {                                                                                                                  \
        family, 1, side, side, .gpu = (narrow)                                                                         \
    }
#define SQUARES(family, allowance)                                                                                     \
    SQUARE(family, 3, 1.15 * (allowance), 1.8 * (allowance)), SQUARE(family, 5, 1.9 * (allowance), 3.9 * (allowance)), \
        SQUARE(family, 7, 3.7 * (allowance), 7.3 * (allowance)),                                                       \
        SQUARE(family, 9, 6.3 * (allowance), 12.5 * (allowance)),                                                      \
        SQUARE(family, 11, 9 * (allowance), 18 * (allowance)), SQUARE(family, 15, 25 * (allowance), 50 * (allowance))
#define LINES(family)                                                                                                  \
    {family, 4, 9, 9, .gpu = 1.15}, {family, 4, 31, 31, .gpu = 1.6}, {family, 4, 101, 101, .gpu = 5},                  \
        {family, 4, 1001, 1001, .gpu = 30},                                                                            \
    {                                                                                                                  \
        family, 4, 1002, 5001, .gpu = 50                                                                               \
    }

/* So many millions of pixels a second, in copies of an H100, which copies 1.5 million million bytes. */
#define AT_RATE(family, size, from, to, rate)                                                                          \
    {                                                                                                                  \
        family, size, from, to, .gpu = 1.5e6 / (size) / (rate)                                                         \
    }
#define LARGE_WINDOWS(family, size)                                                                                    \
    AT_RATE(family, size, 17, 33, 2200), AT_RATE(family, size, 34, 65, 900), AT_RATE(family, size, 66, 97, 625),       \
        AT_RATE(family, size, 98, 193, 250)

static const case_target_row targets[] = {
    SQUARES("image", 1),
    SQUARES("rgb", 1.25),
    SQUARES("rgba", 1.25),
    SQUARES("oddimage", 1.25),
    SQUARES("quartile", 1.25),
    LINES("signal"),
    LINES("sliding"),
    LARGE_WINDOWS("image", 4),
    LARGE_WINDOWS("image", 2),
    LARGE_WINDOWS("image", 1),
    LARGE_WINDOWS("disc", 4),
    LARGE_WINDOWS("disc", 2),
    LARGE_WINDOWS("disc", 1),
    {"nanimage", 4, 5, 5, .gpu = 5},
    {"volume", 4, 3, 3, .gpu = 3.0},
    {0},
};

const case_set filter_cases = {families, series, targets};
