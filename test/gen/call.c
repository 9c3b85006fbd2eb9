#include "test/gen/call.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_WORDS = 64 };

char *call(const char *line, char separator, clrs_refusal *refusal)
{
    char name[] = "clrs-gen", *const words = strdup(line), *argv[MAX_WORDS + 1] = {name}, *source = NULL;
    if (!words)
        abort();
    int argc = 1;
    for (char *at = *words ? words : NULL; at && argc < MAX_WORDS;) {
        argv[argc++] = at;
        if ((at = strchr(at, separator)))
            *at++ = '\0';
    }
    clrs_command command;
    /* The library must accept whatever the command line does. */
    if (clrs_parse_command(argc, argv, &command, refusal) && command.action == CLRS_COMMAND_GENERATE &&
        clrs_gen_source(&command.options, &source) != CLRS_GEN_OK)
        abort();
    free(words);
    return source;
}
