/* prof-tree: who calls what, in any profile. */
#include "prof-tree/views.h"

#include "base/diag.h"

enum { TREE, CALLERS, PEEK };
enum { FLAGS = VIEW_SORTED | VIEW_FILTERED };

static const double usual_min_share = 0.5;

/* clang-format off */
static const struct view views[] = {
    [TREE] = {"tree", "incl_COST self_COST depth function basis",
        "top down: each function with what it calls", FLAGS},
    [CALLERS] = {"callers", "incl_COST depth function basis",
        "bottom up: each function's own cost, split among its callers", FLAGS},
    [PEEK] = {"peek", "incl_COST calls role function focus basis",
        "the callers and callees of each function that --focus matches", FLAGS},
    {0},
};

static const struct tool prof_tree = {
    "prof-tree", "[FILE]...",
    "Show who calls what in any profile, report or table: exactly from stacks, and as an estimate "
    "from a call graph.",
    (const struct option_group *const[]){
        &view_options, &table_options, &filter_options, &stack_options,
        &symbol_options, &substitution_options, &cost_options, &reader_options, &tsv_options, &input_options,
        &general_options, NULL},
    views,
    .examples = (const struct example[]){
        {"where the time goes", "prof-tree callgrind.out"},
        {"who is behind the copying", "prof-tree -v callers --focus '^memcpy' perf.data"},
        {"one function's callers and callees", "prof-tree -v peek --focus '^parse$' callgrind.out"},
        {"the heap, by my own code", "prof-tree --own 'src/' --short-names massif.out"},
        {0},
    },
};
/* clang-format on */

static struct profile_request request_for(const struct command *command, const struct view *view)
{
    static const enum profile_need needs[] = {
        [TREE] = NEEDS_TREE, [CALLERS] = NEEDS_CALLERS, [PEEK] = NEEDS_GRAPH};
    struct profile_request request = profile_request_for(command, needs[view - views]);

    if (view != &views[PEEK])
        return request;
    if (!request.selection.focus)
        usage_error("-v peek needs --focus, to name the functions");
    command_forbid(command, "max-depth", "needs a tree, and -v peek has only one level");
    request.selection.focus = NULL;
    return request;
}

static void write_view(const struct command *command, const struct view *view,
                       struct profile *profile)
{
    struct tree_request request = {view == &views[TREE] ? TOP_DOWN : ABOVE_FOCUS,
                                   command->settings->stacks, SIBLINGS_BY_COST};

    if (view == &views[PEEK]) {
        write_peek(view, profile, &request.settings);
        return;
    }
    if (!command_has(command, "min-share"))
        request.settings.min_share = usual_min_share;
    write_tree(view, profile, &request);
}

int main(int argc, char **argv)
{
    const struct command *command = command_start(&prof_tree, argc, argv);
    const struct view *view = command->settings->tables.views[0];
    struct source source;
    struct profile profile;

    if (command->settings->tables.view_count > 1)
        usage_error("--view: one view is written at a time");
    source_start(&source, command, KEPT_BY_PROFILE " view");
    profile_open(&profile, request_for(command, view));
    profile_load_all(&profile, &source);
    source_finish(&source);
    if (profile_finish(&profile))
        write_view(command, view, &profile);
    profile_close(&profile);
    return command_finish();
}
