/* All that goes on the page: a chapter for each profile, and the sheets that they share. */
#ifndef DMT_HTML_MODEL_BOOK_H
#define DMT_HTML_MODEL_BOOK_H

#include "dmt-html/model/chapter.h"

/* It must not move until it is closed. */
struct book {
    const struct command *command;
    const char *cost; /* the column that tables are to have first, or NULL */
    bool has_cost;    /* some table had it */
    struct facts facts;
    struct names losses; /* each is a source that was not whole, and why */
    struct names texts;  /* that name the chapters */
    struct sheet **sheets;
    size_t sheet_count, sheet_capacity;
    struct chapter **chapters;
    size_t count, capacity;
    size_t left_out; /* profiles that have neither a chapter nor rows */
};

void book_open(struct book *book, const struct command *command);
void book_close(struct book *book);

/* The book owns what these return, and copies their arguments. */
struct sheet *book_add_sheet(struct book *book, const struct header *header);
struct chapter *book_add_chapter(struct book *book, struct span source, struct span benchmark);

/* The facts are finished. */
void book_add_losses(struct book *book, const struct facts *facts);

/* The only chapter, or else a new one before the others. */
struct chapter *book_chapter_for_runs(struct book *book);

/* Closes the chapters from this one on. */
void book_drop_chapters(struct book *book, size_t first);

/* After the last operand: finishes the chapters, and draws their flame graphs. */
void book_finish(struct book *book);

#endif
