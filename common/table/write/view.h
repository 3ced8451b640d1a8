/*
 * A table that a tool can write. Each tool declares its views once, in a list that ends with {0}.
 */
#ifndef TABLE_WRITE_VIEW_H
#define TABLE_WRITE_VIEW_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum view_flags {
    /* Rows stream as they are added. Others are ranked: by column 1, then by their labels. */
    VIEW_SEQUENCE = 1,
    /* The tool has sorted the rows as the user asked: they stream, and -n takes the first. */
    VIEW_SORTED = 2,
    /* The tool applies --match, --exclude and --where itself, before it groups. */
    VIEW_FILTERED = 4,
    /* Names are rewritten on the way out, and ranked rows that become equal are added up. */
    VIEW_RENAMED = 8,
    /* Its rows come from stacks, so that --hide and --own apply, or --focus too. */
    VIEW_HIDES = 16,
    VIEW_FOCUSES = 32,
    VIEW_OF_STACKS = VIEW_HIDES | VIEW_FOCUSES,
};

struct view {
    const char *name;
    const char *columns; /* separated by spaces; a word in capitals stands for a profile's events */
    const char *help;    /* NULL for a view that only consumers ask for; those come last */
    unsigned flags;
};

/* Every reader has this one. */
#define META_VIEW                                                                                  \
    {                                                                                              \
        "meta", "key value source", "what the profile says about itself", VIEW_SEQUENCE            \
    }

enum table_format { AS_DEFAULT, AS_TSV, AS_TERMINAL, AS_CSV, AS_JSONL, AS_MARKDOWN };
enum { MOST_VIEWS = 16 };

struct table_settings {
    const struct view *views[MOST_VIEWS]; /* in the order asked for; the default if none was */
    size_t view_count;
    int format; /* enum table_format */
    bool no_header;
    bool are_optional;    /* a view that no input had is left out */
    bool shortens_stacks; /* for a consumer: each leaves out what it shares with the one before */
    const char *sort;     /* columns separated by commas, or NULL */
    uint64_t top;         /* UINT64_MAX for all rows */
};

/* Whether it is among the tables that are being written (table/write/table.h). */
bool view_is_chosen(const struct view *view);

/* The one among those that has this name, or NULL. */
const struct view *chosen_view(const char *name);

#endif
