/*
 * The one loader: from any operand to rows, for the tools that read only TSV. A table is read as it
 * is; a profile or report goes to its reader, whose failure becomes ours. Rows are renamed, their
 * frames hidden and filtered, and are then handed to sinks.
 *
 *     source_start(&source, command, NULL);
 *     for each operand, if source_open(&source, operand):
 *         source_read(&source, question, sinks);
 *         source_close(&source);
 *     source_finish(&source);
 *
 * A consumer has reader_options, filter_options, stack_options, tsv_options and
 * input_options. The filters and --hide are applied to every operand, or refused. --min-share and
 * --max-depth are handed on too, but on a table only the consumer can apply them, by stacks_fold.
 */
#ifndef PROFILE_LOAD_SOURCE_H
#define PROFILE_LOAD_SOURCE_H

#include "cli/command.h"
#include "format/probe.h"
#include "profile/stacks.h"

struct source {
    const struct command *command;
    struct probe probe; /* of the open operand */
    struct input *in;   /* the TSV being read: for messages, and in->source to name a table */

    bool is_chosen;               /* the current row passes the filters */
    struct stack_overlap overlap; /* of its stack, for stacks_push_next */

    const char *kept;
    /* The filters on a function's names, file and object; and the others, which pick a profile. */
    struct filter_settings on_functions, on_runs;
    struct condition *conditions;
    struct renamer renamer; /* these two are for tables */
    struct stack_settings frames;
    bool *is_applied, *is_applied_here; /* by argument: to any operand, and to this one */
};

/* The first member of whatever takes rows. */
struct row_sink {
    /* Returns whether it wants this table's rows. The header is valid while they come. */
    bool (*begin)(struct row_sink *sink, const struct source *source, const struct header *header);
    /* Functions that only share a new name are not the same, which `unrenamed` shows. */
    void (*add)(struct row_sink *sink, const struct cell *cells, const struct cell *unrenamed);
    /* Also the rows that are not chosen. It then applies --match and --exclude to stacks itself. */
    bool takes_all_rows;
    /* Optional. Follows the last table of an input, whose faults are then known. */
    void (*end)(struct row_sink *sink, const struct input *in);
};

enum { MOST_SINKS_OF_ROWS = 16, MOST_QUESTION_OPTIONS = 6 };

/* What to ask a reader. The user's -v and other options overrule it. */
struct question {
    const char *views; /* as for -v; NULL for everything */
    /* Each is "name" or "name=value", or NULL. A reader gets those that it takes. */
    const char *options[MOST_QUESTION_OPTIONS];
    const char *more_views; /* to follow the others, even the user's; or NULL */
    bool is_optional;       /* the views that an input lacks are left out in silence */
    /*
     * Of "match exclude where", the filters on functions that are applied here and not by the
     * reader, so that a sink can take all rows. Or NULL.
     */
    const char *late;
};

/* `kept` is the long options that the consumer applies itself, separated by spaces; or NULL. */
void source_start(struct source *source, const struct command *command, const char *kept);

/* Finds out what the operand is. False, after a message, if it cannot be read; else close it. */
bool source_open(struct source *source, const char *operand);

/* Whether the open operand goes to a reader with any of these capabilities. */
static inline bool source_provides(const struct source *source, unsigned capabilities)
{
    return source->probe.reader && (source->probe.reader->provides & capabilities);
}

/* Whether the open operand's reader takes the option with this long name. */
bool source_takes(const struct source *source, const char *option);

/* Whether the user gave this option, and the consumer does not keep it for itself. */
bool source_hands_on(const struct source *source, const char *option);

/* For a table that the consumer will not fold: a usage error if it was asked to. */
void source_forbid_folding(const struct source *source);

/* The consumer sees to these options, whatever the open operand turns out to hold. */
void source_mark_applied(struct source *source, const char *names);

/*
 * `sinks` ends with NULL. A reader may be asked again; a table can be read only once. Returns false
 * if something was lost, which has been reported and fails the run.
 */
bool source_read(struct source *source, struct question question, struct row_sink *const *sinks);

void source_close(struct source *source);

/* Call after the last operand, before any output: an option that applied to none is refused. */
void source_finish(struct source *source);

#endif
