/* Source files, found where the profile says or below the folders of -I. */
#ifndef CG_SORT_REPORT_SOURCE_H
#define CG_SORT_REPORT_SOURCE_H

#include "cli/command.h"

#include <time.h>

/* Starts zeroed; the owner frees `text`. */
struct source_file {
    struct buffer text;
    struct timespec time; /* when it was last written */
};

/* False unless the name leads to a regular file that can be read to its end. */
bool source_file_read(struct source_file *source, struct span name, const struct command *command);

/*
 * Takes one line and its LF, CR or CRLF; false at the end. A last line without one loses its last
 * character instead, as it does in cg_annotate.
 */
bool lex_source_line(struct span *text, struct span *line);

#endif
