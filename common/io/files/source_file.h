/* Source files, found where a profile says or below the folders of -I. */
#ifndef IO_FILES_SOURCE_FILE_H
#define IO_FILES_SOURCE_FILE_H

#include "base/buffer.h"
#include "collections/names.h"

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

/* The sources of a listing, one at a time, and what was wrong with them. */
struct source_reader {
    const struct include_folder *folders;
    struct timespec recorded; /* when the oldest profile was written; 0 if unknown */
    struct source_file last;
    struct buffer last_name;
    struct names missing, newer;
};

struct source_reader source_reader_open(const struct include_folder *folders,
                                        const char *const *profiles, size_t count);

/* The file's text, until the next call; empty if it cannot be read. */
struct span source_reader_text(struct source_reader *reader, struct span name);

/* Warns of the files that were missing, or newer than the profile. */
void source_reader_close(struct source_reader *reader);

#endif
