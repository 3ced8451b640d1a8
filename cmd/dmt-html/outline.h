/* Which sections a profile gets, in which order, and what they are called. */
#ifndef DMT_HTML_OUTLINE_H
#define DMT_HTML_OUTLINE_H

#include "dmt-html/sections/sections.h"

struct page_section {
    const char *anchor, *title;
    const char *explanation; /* or NULL */
    section_writer *write;
    const struct slice *slice;
    size_t repeat; /* how many earlier sections have the same anchor */
};

/* Starts zeroed. The caller frees `sections`. */
struct outline {
    struct page_section *sections;
    size_t count, capacity;
};

void outline_chapter(struct outline *outline, const struct chapter *chapter);

/* "Heap profile", and the like. */
const char *chapter_description(const struct chapter *chapter);

#endif
