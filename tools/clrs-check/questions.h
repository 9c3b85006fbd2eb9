/* What clrs-check asks. Together the questions reach the sorts, selections and filters, and each width of key. */
#pragma once

#include "lib/check/question.h"

static const clrs_question questions[] = {
    {"sort a few rows of 9 f32", CLRS_SORT, CLRS_F32, .length = 9, .count = 300, .is_small = true},
    {"sort 9 f32", CLRS_SORT, CLRS_F32, .length = 9, .count = 10001},
    {"sort 5 u8, descending", CLRS_SORT, CLRS_U8, .length = 5, .count = 10001, .descending = true},
    {"sort 25 f16, interleaved", CLRS_SORT, CLRS_F16, .length = 25, .count = 5001, .is_interleaved = true},
    {"sort 16 f64", CLRS_SORT, CLRS_F64, .length = 16, .count = 5001},
    {"sort 32 i32 with values", CLRS_SORT, CLRS_I32, .length = 32, .count = 5001, .has_values = true},
    {"sort 200 f32", CLRS_SORT, CLRS_F32, .length = 200, .count = 1001},
    {"sort 3,000 u32", CLRS_SORT, CLRS_U32, .length = 3000, .count = 701},
    {"sort 100,000 i16 with values", CLRS_SORT, CLRS_I16, .length = 100000, .count = 11, .has_values = true},
    {"sort 0 to 20,000 f32 by offsets", CLRS_SORT, CLRS_F32, .length = 20000, .count = 501, .is_ragged = true},
    {"argsort small rows of 50 f32", CLRS_ARGSORT, CLRS_F32, .length = 50, .count = 100, .is_small = true},
    {"argsort 12 i64", CLRS_ARGSORT, CLRS_I64, .length = 12, .count = 5001},
    {"argsort 150 i32", CLRS_ARGSORT, CLRS_I32, .length = 150, .count = 1001},
    {"argsort 8,201 f32", CLRS_ARGSORT, CLRS_F32, .length = 8201, .count = 201},
    {"top 3 of 16 f32", CLRS_SELECT, CLRS_F32, .length = 16, .count = 5001, .k = 3, .descending = true},
    {"top 8 of 256 bf16", CLRS_SELECT, CLRS_BF16, .length = 256, .count = 1001, .k = 8, .descending = true},
    {"top 50 of 32,768 f32", CLRS_SELECT, CLRS_F32, .length = 32768, .count = 65, .k = 50, .descending = true},
    {"least 1,000 of 1,000,000 u64", CLRS_SELECT, CLRS_U64, .length = 1000000, .count = 1, .k = 1000},
    {"median of 25 u16", CLRS_MEDIAN, CLRS_U16, .length = 25, .count = 5001},
    {"median of 1,000 i8", CLRS_MEDIAN, CLRS_I8, .length = 1000, .count = 2001},
    {"median of 200,000 f32", CLRS_MEDIAN, CLRS_F32, .length = 200000, .count = 11},
    {"quantiles of 40 f32", CLRS_QUANTILE, CLRS_F32, .length = 40, .count = 5001},
    {"quantiles of 4,096 i32", CLRS_QUANTILE, CLRS_I32, .length = 4096, .count = 501},
    {"filter 3x3 u8", CLRS_MEDIAN, CLRS_U8, .length = 1001, .count = 701, .window = 3},
    {"filter 5x5 f32", CLRS_MEDIAN, CLRS_F32, .length = 501, .count = 301, .window = 5},
    {"filter 21x21 u16", CLRS_MEDIAN, CLRS_U16, .length = 151, .count = 101, .window = 21},
    {"filter 21x21 u8", CLRS_MEDIAN, CLRS_U8, .length = 151, .count = 101, .window = 21},
};
