#include "test/cuda/check.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static _Atomic unsigned failures;

bool check(bool holds, const char *what, int line)
{
    if (!holds) {
        fprintf(stderr, "FAILED at line %d: %s\n", line, what);
        failures++;
    }
    return holds;
}

bool check_status(clrs_status status, clrs_status wanted, const char *words, const char *what, int line)
{
    const bool holds = check(status == wanted && (!words || strstr(clrs_last_error(), words)), what, line);
    if (!holds)
        fprintf(stderr, "  gave %s: %s\n", clrs_status_string(status), status == CLRS_OK ? "" : clrs_last_error());
    return holds;
}

void run_test(void (*test)(void), const char *name)
{
    fprintf(stderr, "%s\n", name);
    test();
}

void check_in_child(void (*test)(void))
{
    const pid_t child = fork();
    if (child == 0) {
        failures = 0;
        test();
        _exit(check_result());
    }
    int status = -1;
    CHECK(child > 0 && waitpid(child, &status, 0) == child && status == 0);
}

int check_result(void)
{
    return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
