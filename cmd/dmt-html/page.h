/* The whole page: its head, its contents, and a chapter for each profile. */
#ifndef DMT_HTML_PAGE_H
#define DMT_HTML_PAGE_H

#include "dmt-html/model/book.h"

struct page_settings {
    const char *title; /* or NULL */
    uint64_t top;      /* the most rows of a table; UINT64_MAX for as many as fit in a small page */
    bool has_source;
};

/* The book is finished, and has a chapter. */
void put_page(struct buffer *out, const struct book *book, const struct page_settings *settings);

#endif
