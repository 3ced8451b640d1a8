/* The views, and how profiles and tables become their rows. */
#ifndef CG_SORT_SUM_VIEWS_H
#define CG_SORT_SUM_VIEWS_H

#include "cg-sort/profile.h"
#include "cg-sort/sum/summary.h"

#include "cli/command.h"

enum view_kind { FUNCTIONS, FILES, LINES, CALLS, INSTRUCTIONS, STACKS, META };

extern const struct view views[];

/* The chosen views, but for meta. Summary N goes with the request's tally N. */
struct summaries {
    const struct command *command;
    struct summary summaries[MOST_VIEWS];
    size_t count;
    const struct pattern *home; /* of a --where that tests the functions' homes; else NULL */
};

/* Also fills in `request`, which then delivers to `tables`. */
void summaries_open(struct summaries *tables, const struct command *command,
                    const struct choices *choices, struct cg_request *request);
void summaries_close(struct summaries *tables);

/* A view's own labels, separated by commas. The first is the one that its rows are about. */
const char *view_labels(const struct view *view);

/* Adds any tool's TSV to the tables that `request` delivers to. */
void read_tsv(struct input *in, const struct cg_request *request);

#endif
