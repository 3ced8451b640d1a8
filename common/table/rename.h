/* --demangle, --short-names, --mod-funcname and --mod-filename, applied in that order. */
#ifndef TABLE_RENAME_H
#define TABLE_RENAME_H

#include "collections/names.h"
#include "table/frames.h"
#include "table/header.h"

struct rename_settings {
    struct substitution *file, *function; /* NULL when not given */
    bool demangles, shortens;
};

/* Private: what each name seen so far became. */
struct rename_cache {
    struct names old;
    struct span *new;
    size_t capacity;
};

/* Belongs to one thread. */
struct renamer {
    const struct rename_settings *settings; /* borrowed */
    struct rename_cache functions, files;
    struct arena arena;
    struct buffer scratch[3], stacks;
    struct cell *row;
    size_t row_capacity;
};

void renamer_open(struct renamer *renamer, const struct rename_settings *settings);
void renamer_close(struct renamer *renamer);

/* Whether any of the options was given. */
bool renamer_is_active(const struct renamer *renamer);

/* Each returns `name` itself if no option applies, else text that lasts until renamer_close. */
struct span rename_function(struct renamer *renamer, struct span name);
struct span rename_file(struct renamer *renamer, struct span name);
struct frame rename_frame(struct renamer *renamer, struct frame frame);

/* A stack's frames; valid until the next call for a stack or a row. */
struct span rename_frames(struct renamer *renamer, struct span frames);

/*
 * The row with its functions, frames, files and objects renamed, valid until the next call and as
 * long as `cells` is; `cells` itself if no option was given.
 */
const struct cell *rename_row(struct renamer *renamer, const struct header *header,
                              const struct cell *cells);

#endif
