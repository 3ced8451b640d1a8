/* What a page and its chapters are called, and what a reader must know before trusting them. */
#ifndef DMT_HTML_HEADING_H
#define DMT_HTML_HEADING_H

#include "dmt-html/model/book.h"
#include "dmt-html/sections/writer.h"

/* `title` may be NULL in each. */
void put_page_title(struct buffer *out, const struct book *book, const char *title);
void put_chapter_name(struct buffer *out, const struct chapter *chapter);
void put_chapter_heading(struct page_writer *page, const struct command *command,
                         const char *title);

/* Says which inputs were not whole, if any. */
void put_losses(struct buffer *out, const struct book *book);

#endif
