/* The whole page: its head, its contents, and a chapter for each profile. */
#ifndef DMT_HTML_PAGE_H
#define DMT_HTML_PAGE_H

#include "dmt-html/chapter.h"

/* There must be a profile. `title` may be NULL. */
void put_page(struct buffer *out, const struct chapters *chapters, const char *title);

#endif
