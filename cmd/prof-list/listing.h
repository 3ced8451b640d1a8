/* Lines with their costs, set among the text of their source files. */
#ifndef PROF_LIST_LISTING_H
#define PROF_LIST_LISTING_H

#include "io/files/source_file.h"
#include "profile/load/line_table.h"

/* Of the `most` costliest functions. Sources that are missing or newer get a warning. */
void write_listing(const struct view *view, const struct line_table *table,
                   const struct command *command, uint64_t context, size_t most);

#endif
