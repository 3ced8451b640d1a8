/* Gives a series of runs its chart, and its table of steps. */
#ifndef DMT_HTML_TREND_H
#define DMT_HTML_TREND_H

#include "dmt-html/model/book.h"

/* Whether prof-trend wrote it: steps, growth, or costs in several runs. */
bool is_trend_sheet(const struct sheet *sheet);

/* For a chapter of such tables. */
void add_trend_of_tables(struct book *book, struct chapter *chapter);

/* For the operands, which are loaded and are all profiles of one kind. It reads them again. */
void add_trend_of_profiles(struct book *book);

#endif
