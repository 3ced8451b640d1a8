/* Which sections a chapter gets, in which order, and what they are called. */
#ifndef DMT_HTML_CONTENTS_H
#define DMT_HTML_CONTENTS_H

#include "dmt-html/sections/sections.h"

/* Those in the middle change with the thread or snapshot that is chosen. */
enum section_place { BEFORE_SCOPE, IN_SCOPE, AFTER_SCOPE };

struct page_section {
    const char *anchor, *title;
    const char *explanation; /* or NULL */
    section_writer *write;
    enum section_place place;
    const struct slice *slice;
    size_t repeat; /* how many earlier sections have the same anchor */
};

/* The caller frees `sections`. */
struct contents {
    struct page_section *sections;
    size_t count, capacity;
};

struct contents contents_of(const struct chapter *chapter, const struct page_scope *scope);

/* "Heap profile", and the like. */
const char *chapter_description(const struct chapter *chapter);

#endif
