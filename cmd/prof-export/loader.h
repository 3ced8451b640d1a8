/* Adding one table's rows to the profile, once load.c has chosen the table and its cost. */
#ifndef PROF_EXPORT_LOADER_H
#define PROF_EXPORT_LOADER_H

#include "prof-export/load.h"

/* One operand being loaded. */
struct loader {
    struct profile *profile;
    struct feed *feed;
    struct buffer labels[TABLE_KINDS]; /* of its first table of each kind */
    bool has_tables;
};

/* Each takes all rows of the feed's table. `cost` is the column of the self cost. */
void load_stacks(struct loader *loader, const struct header *header, int cost);
void load_functions(struct loader *loader, const struct header *header, int cost);
void load_calls(struct loader *loader, const struct header *header);

/* Gives up the export, with a message if it is the first reason. Returns false. */
bool loader_refuse(struct loader *loader, const char *format, ...) PRINTF_LIKE(2, 3);

/* "us" for "self_us"; any other name as it is. */
const char *without_self(const char *name);

#endif
