/* An operand, looked into before it is read: is it a table, or which tool reads it? */
#ifndef FORMAT_PROBE_H
#define FORMAT_PROBE_H

#include "format/format.h"

struct origin {
    char *path;      /* without "#N" */
    uint64_t report; /* that N, or 0 */
    /* In a folder or archive, the first profile decides; without one, the tables are read. */
    const struct format *format;
    const char *tool; /* NULL for tables */
    int copy;         /* a file with all that came through a pipe, or -1 if `path` will do */

    /* Private. */
    struct input *table;
    struct buffer seen;
    bool is_folder, is_recording;
};

/* False, after a message, if no tool reads it. Else the origin must not move until it is closed. */
bool origin_open(struct origin *origin, const char *operand);

/* Calls `read` with each input that holds tables. Returns false if any was faulty. */
bool origin_read_tables(struct origin *origin, void (*read)(struct input *in, void *context),
                        void *context);

void origin_close(struct origin *origin);

#endif
