/* The lines of the reports of cg_annotate, old and new, and of callgrind_annotate. */
#ifndef CG_SORT_PRINTED_GRAMMAR_H
#define CG_SORT_PRINTED_GRAMMAR_H

#include "base/decimal.h"
#include "base/limits.h"
#include "paste/join.h"

#define TOTALS_NAME "PROGRAM TOTALS"

enum cg_line_kind { LINE_RULE = 1, LINE_TITLE, LINE_BREAK, LINE_FIELD, LINE_HEADING, LINE_ROW };

enum cg_section {
    SECTION_UNKNOWN, /* an excerpt's start */
    SECTION_HEAD,
    SECTION_TABLE,
    SECTION_LISTING,
    SECTION_TAIL,
};

enum field {
    FIELD_OTHER,
    FIELD_INVOCATION,
    FIELD_DATA_FILE,
    FIELD_PROFILE_FILE,
    FIELD_DESCRIPTION,
    FIELD_COMMAND,
    FIELD_EVENTS
};

struct row {
    char marker; /* the new layout's '<' or '>' before a group, or NUL */
    size_t count;
    int64_t counts[LIMIT_EVENTS];
    bool has_shares, has_running_shares, lacks_a_share, starts_with_point;
    struct decimal share; /* of the first count, in percent */
};

struct grammar {
    /* What the reader knows so far. */
    size_t width; /* counts in a row; 0 if unknown */
    enum cg_section section;

    /* What the last line held. */
    struct span text; /* a row's name, a field's value, a heading's events, a listing's file */
    struct row row;
    enum field field;
    enum cg_section title;
    int64_t line; /* of a break in a listing */
};

/* An enum cg_line_kind, or 0, for a line whose margin is known to be off. */
int classify_line(struct span body, void *grammar);

/* For choosing a margin: takes only rows that leave no doubt. Its context is a struct grammar. */
int classify_strictly(struct span body, void *grammar);

/* Whether the text is nothing but counts and shares, as the first piece of a wrapped row is. */
bool is_only_cells(struct span text);

/* Whether a row's name could be a function's that has lost its file, and is no line of source. */
bool could_be_function(struct span name);

/* Whether every word could name an event. */
bool could_be_events(struct span text);

/* "file:function", or with `is_reversed` "function:file". False if there is no such colon. */
bool split_name(struct span name, bool is_reversed, struct span *file, struct span *function);

#endif
