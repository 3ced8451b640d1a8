/* Fills the book with what changed between two profiles. */
#ifndef DMT_HTML_COMPARE_H
#define DMT_HTML_COMPARE_H

#include "dmt-html/model/book.h"

void load_comparison(struct book *book, const char *old, const char *new);

#endif
