/* Source files, found where a profile says or below the folders of -I. */
#ifndef IO_SOURCE_FILE_H
#define IO_SOURCE_FILE_H

#include "base/buffer.h"

#include <time.h>

/* One -I. */
struct include_folder {
    const char *path;
    struct include_folder *next;
};

/* Starts zeroed; the owner frees `text`. */
struct source_file {
    struct buffer text;
    struct timespec time; /* when it was last written */
};

/* False unless the name leads to a regular file that can be read to its end. */
bool source_file_read(struct source_file *source, struct span name,
                      const struct include_folder *folders);

/* When a regular file was last written; false for anything else. */
bool file_time(const char *path, struct timespec *time);

static inline bool is_later(struct timespec a, struct timespec b)
{
    return a.tv_sec != b.tv_sec ? a.tv_sec > b.tv_sec : a.tv_nsec > b.tv_nsec;
}

#endif
