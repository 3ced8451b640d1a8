#include "cg-sort/sum/views.h"

#include "cg-sort/sum/emit.h"
#include "cg-sort/sum/plan.h"

#include "base/diag.h"

enum { OWN_FLAGS = VIEW_SORTED | VIEW_FILTERED };

/* clang-format off */
const struct view views[] = {
    [FUNCTIONS] = {"functions", "EVENTS function file object",
        "each function's own cost, inlined code included", OWN_FLAGS},
    [FILES] = {"files", "EVENTS file", "each source file's cost", OWN_FLAGS},
    [LINES] = {"lines", "EVENTS file line function", "each source line's cost", OWN_FLAGS},
    [CALLS] = {"calls", "calls incl_EVENTS caller callee caller_file callee_file",
        "who calls whom, how often and at what cost", OWN_FLAGS},
    [INSTRUCTIONS] = {"instructions", "EVENTS address function object",
        "each instruction's cost; needs --dump-instr=yes", OWN_FLAGS},
    [STACKS] = {"stacks", "EVENTS stack",
        "the cost of each chain of callers; needs --separate-callers=N", OWN_FLAGS},
    [META] = META_VIEW,
    {0},
};
/* clang-format on */

const char *view_labels(const struct view *view)
{
    static const char *const labels[] = {
        [FUNCTIONS] = "function,file,object",
        [FILES] = "file",
        [LINES] = "file,line,function",
        [CALLS] = "caller,callee,caller_file,callee_file",
        [INSTRUCTIONS] = "address,function,object",
        [STACKS] = "stack",
    };

    return labels[view - views];
}

static void deliver(const struct cg_profile *profile, void *target)
{
    struct summaries *tables = target;

    for (size_t i = 0; i < tables->count; i++)
        emit(&tables->summaries[i], profile, &profile->sites[i]);
}

void summaries_open(struct summaries *tables, const struct settings *settings,
                    const struct choices *choices, struct cg_request *request)
{
    *tables = (struct summaries){.settings = settings};
    *request = (struct cg_request){settings, .keeps_contexts = choices->keeps_contexts,
                                   .deliver = deliver, .target = tables};
    for (size_t i = 0; i < settings->tables.view_count; i++) {
        const struct view *view = settings->tables.views[i];

        if (view == &views[META]) {
            request->meta = view;
            continue;
        }
        tables->summaries[tables->count] = (struct summary){view, settings, .choices = choices};
        request->facets[tables->count] = plan_facets(&tables->summaries[tables->count]);
        request->tally_count = ++tables->count;
        request->wants_calls |= view == &views[CALLS] || choices->is_inclusive;
    }
}

void summaries_close(struct summaries *tables)
{
    const struct settings *settings = tables->settings;
    bool has_stacks = false, has_rows = false;

    for (size_t i = 0; i < tables->count; i++) {
        has_stacks |= tables->summaries[i].has_stacks;
        has_rows |= tables->summaries[i].group != NULL;
        summary_write(&tables->summaries[i]);
        summary_free(&tables->summaries[i]);
    }
    if (has_rows && !has_stacks && !settings->wants_everything &&
        stack_option_given(&settings->stacks))
        diag_warning(NULL, "--%s is about stacks, and changed nothing here",
                     stack_option_given(&settings->stacks));
}
