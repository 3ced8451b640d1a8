/* From operands to readers: files, pipes, folders and archives, decoded and known by content. */
#ifndef FORMAT_WALK_H
#define FORMAT_WALK_H

#include "format/format.h"
#include "format/traverse.h"

/* Keys that the walk adds to any reader's meta view, with the reason as their value. */
#define META_INCOMPLETE "incomplete" /* the report is not whole */
#define META_SKIPPED "skipped"       /* the source is empty, or a member in another format */

/* Keys that consumers heed, where a reader gives them. */
#define META_CUT_STACKS "cut_stacks"     /* some stacks lack their outermost frames */
#define META_TRUE_TOTAL "true_total"     /* of the snapshot that was asked for */
#define META_UNATTRIBUTED "unattributed" /* how much more that is than the total of the rows */
#define META_TOTALS_ONLY "totals_only"   /* why the rows name no function */

/* A tool lists one for each format that it reads, and ends the list with {0}. */
struct reader {
    const struct format *format;
    /*
     * Reads one input, which stays the walk's. Several calls may run at once (base/jobs.h), so a
     * reader keeps its state to itself and does not write to `context` without the turn.
     */
    void (*read)(struct input *in, void *context);
};

/*
 * Reads every operand, or standard input if there is none, and returns when all are done. An
 * operand FILE#N, unless a file has that name, asks for the Nth report. Failures are reported, and
 * the other inputs are still read.
 */
void walk(const char *const *operands, size_t count, const struct input_settings *settings,
          const struct reader *readers, void *context);

#endif
