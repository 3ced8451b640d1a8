/* A tool, declared as tables; and the start and end that every main shares. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include "base/buffer.h"
#include "cli/option.h"
#include "cli/settings.h"

struct example {
    const char *purpose, *command;
};

struct tool {
    const char *name;
    const char *operands; /* as in the usage line */
    const char *summary;
    const struct option_group *const *groups; /* ends with NULL */
    /*
     * Ends with {0}; the first is the default. NULL if the tool writes no table. A tool that writes
     * one table of its own and hands -v on to another has a -v of its own instead of view_options.
     */
    const struct view *views;
    const struct example *examples; /* ends with {0}; may be NULL */
    /* Options that only warn where they change nothing, as scripts give them there; or NULL. */
    const char *tolerated;
};

/* One option or operand, as it was typed. */
struct argument {
    const struct option_spec *option; /* NULL for an operand */
    const struct option_group *group;
    const char *value;        /* the option's, or the operand; may be NULL */
    const char *const *words; /* none for a letter that others follow in the same word */
    size_t word_count;
};

/* Lasts until command_finish. */
struct command {
    const struct tool *tool;
    const struct settings *settings;
    const char *invoked_as; /* argv[0] */
    const char **operands;  /* if there is none, the first is "-" all the same */
    size_t operand_count;
    struct argument *arguments;
    size_t argument_count;
};

/*
 * Parses the command line, and opens the output. Does not return for --help,
 * --version, a completion request or bad usage.
 */
const struct command *command_start(const struct tool *tool, int argc, char **argv);

/* Finishes the tables and the output. Returns the exit status. */
int command_finish(void);

/* Whether argv[0], less its folder, is `name`: how a tool knows that it runs through a link. */
bool command_is_named(char *const *argv, const char *name);

/* Whether the option with this long name was given. */
bool command_has(const struct command *command, const char *name);

/* The last value given for that option; without one, "" or NULL. */
const char *command_value(const struct command *command, const char *name);
const char *command_value_or_null(const struct command *command, const char *name);

/* Whether any value of that option is a list that has the word. */
bool command_lists(const struct command *command, const char *name, const char *word);

/* A usage error, "--X `complaint`", if any of `names` (separated by spaces) was given. */
void command_forbid(const struct command *command, const char *names, const char *complaint);

/* An option that was given changes nothing: a warning if the tool tolerates it, else bad usage. */
void command_reject(const struct command *command, const char *name, const char *need);

/* Setters for the shared options. */

void show_help(const struct option_spec *option, const char *value);
void show_version(const struct option_spec *option, const char *value);

/* Writes --help. */
void put_help(struct buffer *out, const struct tool *tool);

#endif
