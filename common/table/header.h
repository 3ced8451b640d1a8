/* A table's columns, and what their names say about adding them up. */
#ifndef TABLE_HEADER_H
#define TABLE_HEADER_H

#include "base/buffer.h"

enum column_role {
    ROLE_COST,      /* adds */
    ROLE_INCLUSIVE, /* incl_*: adds only over the same function or call */
    ROLE_RATIO,     /* *_per_call, change_pct: never adds */
    ROLE_LABEL,
};

/* What a name is known to stand for, whichever tool wrote it. */
enum column_meaning {
    MEANS_UNKNOWN, /* an event, or a column that a user added */
    MEANS_NUMBER,  /* a cost, an inclusive cost or a ratio */
    MEANS_TEXT,
    MEANS_FUNCTION, /* function, caller, callee */
    MEANS_STACK,
    MEANS_ADDRESS,
    MEANS_ORDINAL, /* a label that is usually a number: line, snapshot, depth */
};

struct column {
    char *name;
    enum column_role role;
    enum column_meaning meaning;
};

/* A cost of any kind, or a ratio. */
static inline bool holds_numbers(const struct column *column)
{
    return column->role != ROLE_LABEL;
}

/* Starts zeroed, and owns its names. */
struct header {
    struct column *columns;
    size_t count, capacity;
};

enum { NO_COLUMN = -1 };

/* Adds a column, spelled as put_column_name does. A name of unknown meaning is taken for a cost. */
void header_add(struct header *header, struct span name);

/* Adds each of the names, separated by spaces, but for a view's EVENTS, COST and SHARES. */
void header_add_all(struct header *header, const char *names);

/* Add a label, whatever its name; and the columns of `other` from `first` on, likewise. */
void header_add_label(struct header *header, struct span name);
void header_add_labels(struct header *header, const struct header *other, size_t first);

/* A view's columns, in which COST stands for this name. The caller frees the header. */
struct header header_for_cost(const char *names, const char *cost);

/* Adds a profile's event. Underscores are appended to a name that is taken, or is a label's. */
void header_add_event(struct header *header, const char *prefix, struct span event,
                      const char *suffix);

/* The index of a column, named in either spelling; or NO_COLUMN. */
int header_find(const struct header *header, struct span name);

static inline int header_column(const struct header *header, const char *name)
{
    return header_find(header, span_of(name));
}

/* Whether it has all of these columns, separated by spaces or commas. */
bool header_has(const struct header *header, const char *names);

/* The column of a cost, with or without self_ before either name; or NO_COLUMN. */
int header_cost(const struct header *header, const char *name);

/* The column that adds the callees to this self cost; for NULL, the first such. Or NO_COLUMN. */
int header_inclusive(const struct header *header, const char *cost);

/* The first column that is no label, which in our own tables is the first of all; else 0. */
int header_main_cost(const struct header *header);

bool header_equal(const struct header *a, const struct header *b);

/* The caller frees the copy. */
struct header header_copy(const struct header *header);

void header_free(struct header *header);

/* The names joined by `separator`. */
void put_header(struct buffer *out, const struct header *header, const char *separator);

/* The same for some of them. `out` must be empty. */
void put_columns(struct buffer *out, const struct header *header, const char *separator,
                 bool (*is_wanted)(const struct column *column));

/* Whether a list separated by commas has the name, in either spelling. The list may be NULL. */
bool list_has(const char *list, const char *name);

/* Only A-Z a-z 0-9 _: "Time_(10ns)" becomes "Time_10ns", "cpu-clock" "cpu_clock". */
void put_column_name(struct buffer *out, struct span name);

enum column_meaning column_meaning(struct span name);

static inline bool means_label(enum column_meaning meaning)
{
    return meaning > MEANS_NUMBER;
}

#endif
