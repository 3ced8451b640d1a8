/* gprof's symspecs, which choose the functions and arcs that a report is about. */
#ifndef GPROF_FLAT_GMON_SYMSPEC_H
#define GPROF_FLAT_GMON_SYMSPEC_H

#include "gprof-flat/gmon/executable.h"
#include "gprof-flat/gmon/recording.h"

/* What a function or an arc may be chosen for. Each is a bit. */
enum symspec_choice { CHOICE_FLAT = 1, CHOICE_GRAPH = 2, CHOICE_TIME = 4, CHOICE_ARC = 8 };

struct symspec {
    const char *text; /* NAME, FILE, LINE, FILE:NAME or FILE:LINE; for an arc, CALLER/CALLEE */
    unsigned choices;
    bool excludes;
};

/* Starts zeroed; the owner frees `items`. */
struct symspecs {
    struct symspec *items;
    size_t count, capacity;
};

void symspecs_add(struct symspecs *symspecs, struct symspec symspec);

/* The choices for which symspecs name one function or arc. */
struct marks {
    unsigned char included, excluded;
};

struct symspec_selection {
    struct marks *functions; /* by symbol, and one more; the caller frees it */
    unsigned restricted;     /* the choices for which anything is included */
};

/*
 * Marks the functions, and deletes the arcs that are not chosen. The profiler's own functions are
 * always excluded. Warns of a symspec that matches no function.
 */
struct symspec_selection symspecs_apply(const struct symspecs *symspecs,
                                        const struct executable *executable, struct arcs *arcs);

/* Including beats excluding, and both beat what a function inherits from its callers. */
static inline bool is_chosen(const struct symspec_selection *selection, struct marks marks,
                             enum symspec_choice choice, bool is_inherited)
{
    return marks.included & choice ||
           (!(marks.excluded & choice) && (is_inherited || !(selection->restricted & choice)));
}

#endif
