#include "cg-sort/sum/views.h"

#include "cg-sort/sum/emit.h"
#include "cg-sort/sum/home_file.h"
#include "cg-sort/sum/plan.h"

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
        emit(&tables->summaries[i], profile, i);
    if (tables->home)
        note_cost_away_from_home(profile, &profile->sites[tables->count], tables->home);
}

void summaries_open(struct summaries *tables, const struct command *command,
                    const struct choices *choices, struct cg_request *request)
{
    const struct settings *settings = command->settings;

    *tables = (struct summaries){.command = command};
    *request = (struct cg_request){settings, .keeps_contexts = choices->keeps_contexts,
                                   .deliver = deliver, .target = tables};
    for (size_t i = 0; i < settings->tables.view_count; i++) {
        const struct view *view = settings->tables.views[i];

        if (view == &views[META]) {
            request->meta = view;
            continue;
        }

        struct summary *summary = &tables->summaries[tables->count++];

        *summary = (struct summary){view, settings, .choices = choices};
        request->facets[request->tally_count++] = plan_facets(summary);
        request->wants_calls |= view == &views[CALLS] || choices->is_inclusive;
        request->wants_call_lines |= view == &views[LINES] && choices->has_inclusive_lines;
        if (shows_homes(summary))
            tables->home = condition_on(summary, FILE_NAME);
    }
    if (tables->home)
        request->facets[request->tally_count++] = FACET_FUNCTION | FACET_FILE;
}

/* --focus changes the total, so it must apply to every table. For the others, one will do. */
static void check_stack_options(const struct summaries *tables)
{
    static const char *const need = "stacks, as -v stacks has";
    const bool wants_everything = tables->command->settings->wants_everything;
    bool has_rows = false, has_stacks = false;

    for (const struct summary *summary = tables->summaries;
         summary < tables->summaries + tables->count; summary++) {
        has_rows |= summary->group != NULL;
        has_stacks |= summary->is_of_stacks;
        if (summary->group && !summary->is_of_stacks && !wants_everything)
            command_reject(tables->command, "focus", need);
    }
    if (wants_everything && !has_stacks) {
        command_reject(tables->command, "focus", "stacks; record with --separate-callers=N");
    } else if (has_rows && !has_stacks) {
        command_reject(tables->command, "hide", need);
        command_reject(tables->command, "min-share", need);
        command_reject(tables->command, "max-depth", need);
    }
}

void summaries_close(struct summaries *tables)
{
    check_stack_options(tables);
    for (size_t i = 0; i < tables->count; i++) {
        if ((!tables->command->settings->stacks.focus || tables->summaries[i].is_of_stacks) &&
            !tables->summaries[i].choices->is_unsummed)
            summary_write(&tables->summaries[i]);
        summary_free(&tables->summaries[i]);
    }
}
