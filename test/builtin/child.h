/* Tests that each run in a process of their own, since the pool and the kept memory last as long as a process. They use
 * no cmocka, whose assertions must not fail on other threads. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define IS_SANITIZED 1
#else
#define IS_SANITIZED 0
#endif

#define CHECK(claim) ((claim) ? (void)0 : fail_check(__FILE__, __LINE__, #claim))
_Noreturn void fail_check(const char *file, int line, const char *claim);

/* False too if the child hangs. */
bool passes_in_child(void (*test)(void));

typedef struct child_test {
    const char *name;
    void (*run)(void);
} child_test;

#define CHILD_TEST(function) ((child_test){#function, function})

/* Returns the program's exit status. $CLRS_TEST_ONLY, if set, is a pattern for the names of those to run. */
int run_child_tests(const child_test *tests, size_t count);
