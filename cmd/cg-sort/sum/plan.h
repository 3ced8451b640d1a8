/* What a view needs of a profile, given --by, --inclusive and the filters. */
#ifndef CG_SORT_SUM_PLAN_H
#define CG_SORT_SUM_PLAN_H

#include "cg-sort/sum/views.h"

enum cg_label {
    FUNCTION,
    FILE_NAME,
    OBJECT,
    LINE,
    ADDRESS,
    STACK,
    CALLER,
    CALLEE,
    CALLER_FILE,
    CALLEE_FILE,
    CALLER_OBJECT,
    CALLEE_OBJECT,
    THREAD,
    PART,
    SOURCE,
    LABEL_COUNT
};

const char *label_name(enum cg_label label);

static inline bool is_view(const struct summary *summary, enum view_kind kind)
{
    return summary->view == &views[kind];
}

/* Whether `file` is the function's home, and not the line's file. */
static inline bool shows_homes(const struct summary *summary)
{
    return is_view(summary, FUNCTIONS) && !summary->choices->by;
}

static inline bool shows_inclusive(const struct summary *summary)
{
    return (is_view(summary, FUNCTIONS) && summary->choices->is_inclusive) ||
           (is_view(summary, LINES) && summary->choices->has_inclusive_lines);
}

/* Rows have only the labels that are grouped by or tested, or that make a sum right. */
bool has_label(const struct summary *summary, enum cg_label label);

/* The pattern of a --where on this label, or NULL. */
const struct pattern *condition_on(const struct summary *summary, enum cg_label label);

/* What the view's tally must tell apart. */
unsigned plan_facets(const struct summary *summary);

/* False, after a message, if the profile lacks what those facets need. */
bool plan_can_be_met(const struct summary *summary, const struct cg_profile *profile,
                     unsigned facets);

#endif
