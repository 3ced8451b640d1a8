/* Where the page is being written, and how much of each list fits on it. */
#ifndef DMT_HTML_SECTIONS_WRITER_H
#define DMT_HTML_SECTIONS_WRITER_H

#include "dmt-html/model/chapter.h"
#include "io/files/source_file.h"

struct page_writer {
    struct buffer *out;
    const struct chapter *chapter;
    struct page_scope *scope;
    struct source_reader *sources; /* NULL unless the page is to carry source */

    uint64_t rows;    /* the most of a table. A function has a view if its place is below this. */
    uint64_t details; /* the most callers, callees or lines of a view */
    size_t left_out;  /* for either: the most items that one list lacks */

    /* Names would be most of a large page. While this is set, views.js fills them in. */
    bool is_terse;
    struct buffer scratch;
};

/* Whether the current scope's tables were made of stacks of which some were folded. */
static inline bool has_lower_bounds(const struct page_writer *page)
{
    return page->chapter->division == BY_THREAD && page->scope->id && page->scope->folded;
}

#endif
