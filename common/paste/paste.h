/*
 * The lines of a printed report, with what mail, trackers, logs and posters did to them undone.
 *
 * A margin or a note cannot be told by its looks: "> " is also cg_annotate's syntax, and a leading
 * number may be a cost. So this layer proposes, and the reader's grammar chooses: the margin under
 * which the most lines ahead are the report's own is kept, until lines fit only under another.
 *
 * Collapsed lines are left to the reader, which should go by tokens; wrapped ones to paste/join.h.
 */
#ifndef PASTE_PASTE_H
#define PASTE_PASTE_H

#include "paste/feed.h"
#include "paste/margin.h"

/* Its spans are valid until the next line is read. */
struct paste_line {
    int kind;         /* what the grammar said; 0 also for blank lines */
    struct span text; /* without margin, note and trailing blanks; empty for a fence */
    struct span body; /* the same without indentation */
    size_t indent;    /* in columns; includes what the paste added, so compare it between lines */
    bool is_fence;
    bool is_elision;  /* "...", "[snip]": someone left lines out here */
    bool is_like_row; /* of kind 0, but it holds a row, or has figures and stands among rows */
    bool is_numbered; /* the paste shows line numbers, so `skipped` can be trusted */
    int64_t skipped;  /* lines that those numbers show to be missing just before this one */
};

struct paste {
    struct feed feed; /* its in->line is the delivered line's place in the file */
    struct parser parser;
    struct margin margin;
    struct buffer mended; /* a line that had a mark or an arrow */

    bool has_begun;      /* a line of a sure kind has come */
    uint64_t since_sure; /* lines with text since the last */
    size_t edge;         /* where that one's first word ends */

    bool numbers_stand_alone;                        /* on lines of their own */
    int64_t margin_number, lone_number, last_number; /* 0 for none */

    bool has_old_side; /* a diff has had rows there */
    uint64_t row_count, run_on_count, reflowed_line;
};

/* The input, the grammar and the context are borrowed until paste_close. */
void paste_open(struct paste *paste, struct input *in, const struct paste_grammar *grammar,
                void *context);

/* False at the end of the input. */
bool paste_next(struct paste *paste, struct paste_line *line);

/* It is an error if the rows had been reflowed as a paragraph. */
void paste_close(struct paste *paste);

/* Sets the kind to 0 if another row starts within this one. paste_next does so itself. */
void paste_refuse_run_on(struct paste *paste, struct paste_line *line);

/* States the loss of the current line, which looks like a row and is not read. */
void paste_lose_row(struct input *in, struct span body);

#endif
