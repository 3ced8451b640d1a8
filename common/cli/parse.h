/* The option tables, handed to getopt_long. Private to cli/. */
#ifndef CLI_PARSE_H
#define CLI_PARSE_H

#include "cli/command.h"

/* Calls each option's setter, and fills in the command's operands and arguments. */
void parse_arguments(struct command *command, int argc, char **argv);

/* What the shared options write to, set to its defaults. Call once, before they are used. */
struct settings *shared_options_start(void);

/* The end of a list of options. */
static inline bool option_is_last(const struct option_spec *option)
{
    return !option->name && !option->letter;
}

static inline bool option_needs_value(const struct option_spec *option)
{
    return option->argument && option->argument[0] != '[';
}

#endif
