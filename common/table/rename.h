/*
 * --demangle, --short-names, --mod-funcname and --mod-filename, applied in that order. A tool that
 * uses this links with -liberty.
 */
#ifndef TABLE_RENAME_H
#define TABLE_RENAME_H

#include "cli/option.h"
#include "collections/names.h"
#include "table/cell.h"
#include "table/header.h"

extern const struct option_group substitution_options; /* --mod-filename --mod-funcname */
extern const struct option_group symbol_options;       /* --demangle --short-names */

/* Private: what each name seen so far became. */
struct rename_cache {
    struct names old;
    struct span *new;
    size_t capacity;
};

/* Starts zeroed, and belongs to one thread. */
struct renamer {
    struct rename_cache functions, files;
    struct arena arena;
    struct buffer scratch[2], stacks;
    struct cell *row;
    size_t row_capacity;
};

/* Whether any of the options was given. */
bool rename_is_active(void);

/* Each returns `name` itself if no option applies, else text that lasts until renamer_free. */
struct span rename_function(struct renamer *renamer, struct span name);
struct span rename_file(struct renamer *renamer, struct span name);

/*
 * The row with its functions, frames, files and objects renamed, valid until the next call and as
 * long as `cells` is; `cells` itself if no option was given.
 */
const struct cell *rename_row(struct renamer *renamer, const struct header *header,
                              const struct cell *cells);

void renamer_free(struct renamer *renamer);

#endif
