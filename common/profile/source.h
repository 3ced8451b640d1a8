/*
 * Tables from any operand, for the tools that read only TSV. A table is read as it is; a profile
 * or report goes to the sibling that reads it, whose failure becomes ours.
 *
 *     struct feed feed = {.command = command};
 *
 *     for each operand, if feed_open(&feed, operand):
 *         feed_read(&feed, "the views for feed.origin.tool", NULL, take, context);
 *         feed_close(&feed);
 *     feed_finish(&feed);
 *
 * --match, --exclude, --where, --thread and --hide are applied to every operand, or refused.
 * --min-share is handed on too, but on a table only the consumer can apply it, by stacks_fold.
 */
#ifndef PROFILE_SOURCE_H
#define PROFILE_SOURCE_H

#include "cli/command.h"
#include "format/probe.h"
#include "table/filter.h"
#include "table/read/tsv.h"

/*
 * -v --snapshot --keep-contexts --thread --clock -f --mapping. A consumer lists this group, with
 * filter_options, stack_options, tsv_options and input_options.
 */
extern const struct option_group reader_options;

/* Starts zeroed, but for the first two members. */
struct feed {
    const struct command *command;
    const char
        *kept; /* long options that the consumer applies itself, separated by spaces; or NULL */

    struct origin origin; /* of the open operand; origin.tool is NULL for a table */
    struct input *in;     /* the TSV being read: for messages, and in->source to name a table */

    /* The rest is private. */
    struct tsv *tsv;
    const struct header *header;
    struct filter filter;
    struct cell *cells;
    struct buffer source, stack;
    int source_column, stack_column, thread_column;
    unsigned applied_here, applied; /* sets of options: to this operand, and to any */
};

/* Called for each table. The header is valid during the call; rows not taken are passed over. */
typedef void table_taker(struct feed *feed, const struct header *header, void *context);

/* Finds out what the operand is. False, after a message, if it cannot be read; else close it. */
bool feed_open(struct feed *feed, const char *operand);

/*
 * A sibling is asked for `views` ("A,B"), unless the user gave -v, and is given `arguments`, which
 * end with NULL or are NULL. It may be asked again; a table can be read only once. Returns false
 * if something was lost, which has been reported and fails the run.
 */
bool feed_read(struct feed *feed, const char *views, const char *const *arguments,
               table_taker *take, void *context);

/* For a table_taker: as tsv_next_row, after the filters. */
const struct cell *feed_next_row(struct feed *feed);

void feed_close(struct feed *feed);

/* Call after the last operand, before any output: an option that applied to none is refused. */
void feed_finish(const struct feed *feed);

/* Whether the open operand goes to this sibling. */
static inline bool feed_is_for(const struct feed *feed, const char *tool)
{
    return feed->origin.tool && strcmp(feed->origin.tool, tool) == 0;
}

#endif
