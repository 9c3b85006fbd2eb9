#include "test/builtin/child.h"

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "clrs_core.h"

void fail_check(const char *file, int line, const char *claim)
{
    fprintf(stderr, "%s:%d: false: %s\nThe last error: %s\n", file, line, claim, clrs_last_error());
    _exit(EXIT_FAILURE);
}

bool passes_in_child(void (*test)(void))
{
    const pid_t child = fork();
    if (child == 0) {
        alarm(300);
        test();
        _exit(EXIT_SUCCESS);
    }
    int status = -1;
    return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

int run_child_tests(const child_test *tests, size_t count)
{
    const char *const only = getenv("CLRS_TEST_ONLY");
    int status = EXIT_SUCCESS;
    for (size_t i = 0; i < count; i++) {
        if (only && fnmatch(only, tests[i].name, 0) != 0)
            continue;
        const bool ok = passes_in_child(tests[i].run);
        fprintf(stderr, "%s: %s\n", ok ? "ok" : "FAILED", tests[i].name);
        status = ok ? status : EXIT_FAILURE;
    }
    return status;
}
