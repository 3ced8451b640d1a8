/* An operand, looked into before it is read: is it a table, or which reader is it for? */
#ifndef FORMAT_PROBE_H
#define FORMAT_PROBE_H

#include "collections/names.h"
#include "format/registry.h"
#include "format/traverse.h"

struct probe {
    char *path;      /* without "#N" */
    uint64_t report; /* that N, or 0 */
    /* In a folder or archive, the first profile decides; without one, the tables are read. */
    const struct format *format;
    const struct reader_info *reader; /* NULL for tables */
    bool has_members;                 /* it is a folder or an archive */
    int copy; /* a file with all that came through a pipe, or -1 if `path` will do */

    struct names empty_members; /* beside the tables that were read; hidden files are none */

    const struct input_settings *settings;
    struct input *table;
    struct buffer seen;
    bool is_recording;
};

/* False, after a message, if no tool reads it. Else the probe must not move until it is closed. */
bool probe_open(struct probe *probe, const char *operand, const struct input_settings *settings);

/* Calls `read` with each input that holds tables. Returns false if any was faulty. */
bool probe_read_tables(struct probe *probe, void (*read)(struct input *in, void *context),
                       void *context);

void probe_close(struct probe *probe);

#endif
