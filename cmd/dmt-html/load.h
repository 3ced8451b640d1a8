/* Fills the book from an operand: its rows go to their chapters, scopes and sheets as they come. */
#ifndef DMT_HTML_LOAD_H
#define DMT_HTML_LOAD_H

#include "dmt-html/model/book.h"

/* For source_start: the flame graph folds itself, after the tables have been made. */
#define KEPT_BY_PAGE "min-share max-depth"

/* A chapter for each profile of each operand. */
void load_operands(struct book *book);

/* One side of a comparison, whose warnings have been given, into this chapter. */
void load_side(struct book *book, struct chapter *chapter, const char *operand,
               struct span snapshot);

#endif
