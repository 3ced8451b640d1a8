/*
 * The lines of a printed report, with what mail, trackers, logs and web pages did to them undone.
 *
 * A margin cannot be told by its looks: "> " is also cg_annotate's syntax, and a leading number may
 * be a cost. So this layer proposes, and the reader's grammar chooses: the margin under which the
 * most lines ahead are the report's own is kept, until a line fits only under another.
 *
 * Collapsed and wrapped lines are left to the reader, which should go by tokens.
 */
#ifndef PASTE_PASTE_H
#define PASTE_PASTE_H

#include "io/input.h"
#include "paste/margin.h"

struct paste_grammar {
    /*
     * Which kind of line `body` is, in the reader's own terms, or 0 for none of the report's. The
     * body is trimmed and not empty. This is called on guesses and on lines ahead too, so it must
     * change nothing but what it parses into `context`; the last call is for the line delivered.
     * Be strict: a line with a margin still on, or with too much taken off, should give 0.
     */
    int (*classify)(struct span body, void *context);
    bool keeps_entities; /* for HTML, whose tags must be told from its text first */
};

/* Its spans are valid until the next line is read. */
struct paste_line {
    int kind;         /* what the grammar said; 0 also for blank lines */
    struct span text; /* without margin and trailing blanks; a code fence is a blank line */
    struct span body; /* the same without indentation */
    size_t indent;    /* in columns; includes what the paste added, so compare it between lines */
    bool is_elision;  /* "...", "[snip]": someone left lines out here */
    bool is_numbered; /* the paste shows line numbers, so `skipped` can be trusted */
    int64_t skipped;  /* lines that those numbers show to be missing just before this one */
};

struct paste {
    struct input *in; /* in->line is the delivered line's place in the file */
    const struct paste_grammar *grammar;
    void *context;
    struct margin margin;
    bool has_margin_choice;
    bool numbers_stand_alone;
    int64_t last_number, pending_number; /* 0 for none */
    struct buffer cleaned, held, ahead;
};

/* The input, the grammar and the context are borrowed until paste_close. */
void paste_open(struct paste *paste, struct input *in, const struct paste_grammar *grammar,
                void *context);

/* False at the end of the input. */
bool paste_next(struct paste *paste, struct paste_line *line);

void paste_close(struct paste *paste);

#endif
