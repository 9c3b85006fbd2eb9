/* clrs-gen's command line. */
#pragma once

#include "gen/emit/check.h"

/* What a command line asks for. The strings point into argv. */
typedef struct clrs_command {
    enum { CLRS_COMMAND_GENERATE, CLRS_COMMAND_HELP, CLRS_COMMAND_VERSION } action;
    clrs_gen_options options;
    const char *output; /* NULL: standard output */
} clrs_command;

/* Parses and checks, and neither prints nor exits. Not for several threads at once, as it uses getopt_long. */
bool clrs_parse_command(int argc, char *const *argv, clrs_command *command, clrs_refusal *refusal);
