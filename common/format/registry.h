/*
 * What each reader says about itself. Its cmd/TOOL/detect.c defines TOOL_reader, with _ for -, and
 * the Makefile links all of those into every tool.
 */
#ifndef FORMAT_REGISTRY_H
#define FORMAT_REGISTRY_H

#include "format/format.h"

/* What a reader's input may hold. It has a view of each name, and functions and meta besides. */
enum capability {
    PROVIDES_STACKS = 1,
    PROVIDES_CALLS = 2,
    PROVIDES_LINES = 4,
    PROVIDES_THREADS = 8,
    PROVIDES_SNAPSHOTS = 16,
    PROVIDES_SLICES = 32,
    MAY_LACK_STACKS = 64, /* an input may have just calls; and those say more than its stacks */
};

/* Asked for everything, a reader lists only this many source lines: the costliest with calls. */
enum { MOST_LINES_OF_EVERYTHING = 20000 };

struct reader_info {
    const char *tool;
    const char *subject; /* completes "--OPTION needs ..." */
    int priority;        /* where the formats of two readers fit, the lower number wins */
    /* Ends with NULL. Those without a tool are known only to be named in a message. */
    const struct format *const *formats;
    unsigned provides;
    const char *all_views; /* what --everything stands for, the largest that streams first */
    /* The long names of options that a consumer may hand it, beside those that all readers take. */
    const char *takes;
    /* More of them, which consumers offer on its behalf; ends with {0}. May be NULL. */
    const struct option_spec *options;
};

/* By priority; ends with NULL. */
const struct reader_info *const *all_readers(void);

/* NULL if the tool is no reader. */
const struct reader_info *reader_named(const char *tool);

#endif
