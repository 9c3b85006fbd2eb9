/* All the framework that these tests have, since a machine with a GPU may have no cmocka. A check that fails is
 * reported, and its test goes on. */
#pragma once

#include "clrs_cuda.h"

#define CHECK(condition) check((condition), #condition, __LINE__)
bool check(bool holds, const char *what, int line);

/* The call gives this status, and its message has these words. */
#define CHECK_FAILS(call, status, words) check_status((call), (status), (words), #call, __LINE__)
#define CHECK_OK(call) check_status((call), CLRS_OK, NULL, #call, __LINE__)
bool check_status(clrs_status status, clrs_status wanted, const char *words, const char *what, int line);

#define RUN(test) run_test(test, #test)
void run_test(void (*test)(void), const char *name);

/* Checks that `test` passes in a forked child. */
void check_in_child(void (*test)(void));

/* For main to return. */
int check_result(void);
