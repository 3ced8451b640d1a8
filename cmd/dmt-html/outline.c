#include "dmt-html/outline.h"

enum { DIFF, HEAP, LISTING, FLAME, EXCLUSIVE, FUNCTIONS, INCLUSIVE, THREAD, CLASS, METHOD, ABOUT };

/* clang-format off */
static const struct section known[] = {
    [DIFF] = {"diff", "Changes", "New minus old. What did not change is left out.",
        .write = put_diff},
    [HEAP] = {"heap", "Memory over time",
        "The line is all memory. A column is a detailed snapshot, split by who allocated it.",
        .write = put_heap_chart},
    [LISTING] = {"listing", "Hot code",
        "The deeper the colour, the larger the share. A jump links to its target.",
        .write = put_listing},
    [FLAME] = {"flame", "Flame graph",
        "Callers are above their callees, and width is cost.", .write = put_flame},
    [EXCLUSIVE] = {"exclusive", "Exclusive profile",
        "The cost of each one's own code, without what it calls.", .write = put_table},
    [FUNCTIONS] = {"functions", "Functions", NULL, .write = put_table},
    [INCLUSIVE] = {"inclusive", "Inclusive profile",
        "The cost of each with all that it calls. Open a row for its callers and callees: there "
        "3/8 means 3 of the callee's 8 calls, and +2 two recursive ones.", .write = put_inclusive},
    [THREAD] = {"thread", "Threads", NULL, .write = put_threads},
    [CLASS] = {"class", "Classes", "Exclusive time, summed over each class's methods.",
        .write = put_classes},
    [METHOD] = {"method", "Method names",
        "Exclusive time, summed over the methods that share a name.", .write = put_method_names},
    [ABOUT] = {"about", "About", "What the profile says about itself.", .write = put_table},
};

/* A table without a section of its own is named for the first of these whose columns it has. */
static const struct {
    const char *columns, *anchor, *title;
} others[] = {
    {"total_bytes snapshot", "snapshots", "Snapshots"},
    {"key value", "about", "About"},
    {"length start_address", "loops", "Loops"},
    {"start_address region", "regions", "Regions"},
    {"action depth", "events", "Events"},
    {"incl_bytes depth", "tree", "Allocation trees"},
    {"index function", "graph", "Call graph"},
    {"caller callee", "calls", "Calls"},
    {"filter thread", "filters", "Filters"},
    {"stack", "stacks", "Stacks"},
    {"address", "instructions", "Instructions"},
    {"file line", "lines", "Lines"},
    {"function", "functions", "Functions"},
    {"file", "files", "Files"},
    {"thread", "threads", "Threads"},
    {"", "table", "Table"},
};
/* clang-format on */

static void add(struct plan *plan, struct section section, const struct slice *slice)
{
    section.slice = slice;
    for (size_t i = plan->count; i-- > 0 && !section.repeat;)
        if (strcmp(plan->sections[i].anchor, section.anchor) == 0)
            section.repeat = plan->sections[i].repeat + 1;
    RESERVE(plan->sections, plan->capacity, plan->count + 1);
    plan->sections[plan->count++] = section;
}

static void add_if_there(struct plan *plan, size_t which, const struct slice *slice)
{
    if (slice)
        add(plan, known[which], slice);
}

static bool has_threads(const struct profile *profile)
{
    return profile->of[KIND_THREADS] != NULL;
}

/* Whether the known sections show all of the slice that needs showing. */
static bool is_shown(const struct profile *profile, const struct slice *slice)
{
    switch (slice->kind) {
    case KIND_PLAIN:
    case KIND_SNAPSHOTS:
    case KIND_HISTORY:
        return slice->is_spare || slice->table->is_background;
    case KIND_CALLS:
        return profile->has_graph;
    case KIND_FILTERS:
        return has_threads(profile);
    default:
        return true;
    }
}

static void add_other(struct plan *plan, const struct profile *profile, const struct slice *slice)
{
    const struct table *table = slice->table;
    size_t i = 0;

    while (!table_has(table, others[i].columns))
        i++;

    struct section section = {others[i].anchor, others[i].title, table->note, .write = put_table};

    /* asm-hot's two tables of functions differ only in that one names the compiler. */
    if (profile->of[KIND_FUNCTIONS] && table_has(profile->of[KIND_FUNCTIONS]->table, "compiler") &&
        strcmp(section.anchor, "functions") == 0 && !table_has(table, "compiler"))
        section = (struct section){"inlined", "Inlined methods", .write = put_table};
    add(plan, section, slice);
}

static void add_diff(struct plan *plan, const struct slice *slice)
{
    const struct span cost = span_of(slice->table->compared ? slice->table->compared : "");
    struct section section = known[DIFF];

    if (span_starts(cost, "incl_"))
        section.title = "Inclusive changes";
    else if (span_is(cost, "calls"))
        section.title = "Changes in calls";
    add(plan, section, slice);
}

void plan_profile(struct plan *plan, const struct profile *profile)
{
    struct slice *const *of = profile->of;

    for (size_t i = 0; i < profile->slice_count; i++)
        if (profile->slices[i].kind == KIND_DIFF)
            add_diff(plan, &profile->slices[i]);
    add_if_there(plan, LISTING, of[KIND_INSTRUCTIONS]);
    add_if_there(plan, HEAP, profile->has_timeline ? of[KIND_SNAPSHOTS] : NULL);
    add_if_there(plan, FLAME, of[KIND_STACKS]);
    add_if_there(plan, profile->has_graph ? EXCLUSIVE : FUNCTIONS, of[KIND_FUNCTIONS]);
    add_if_there(plan, INCLUSIVE, profile->has_graph ? of[KIND_FUNCTIONS] : NULL);
    if (profile->is_trace || has_threads(profile))
        add(plan, known[THREAD], of[KIND_THREADS]);
    add_if_there(plan, CLASS, profile->is_trace ? of[KIND_FUNCTIONS] : NULL);
    add_if_there(plan, METHOD, profile->is_trace ? of[KIND_FUNCTIONS] : NULL);
    for (size_t i = 0; i < profile->slice_count; i++)
        if (!is_shown(profile, &profile->slices[i]))
            add_other(plan, profile, &profile->slices[i]);
    add_if_there(plan, ABOUT, of[KIND_META]);
}

const char *profile_description(const struct profile *profile)
{
    const struct span cost = span_of(profile->cost_name ? profile->cost_name : "");

    if (profile->of[KIND_DIFF])
        return "Comparison";
    if (profile->is_trace || has_threads(profile))
        return "Method trace";
    if (profile->of[KIND_SNAPSHOTS] || span_ends(cost, "bytes"))
        return "Heap profile";
    if (profile->of[KIND_INSTRUCTIONS] || span_ends(cost, "_pct"))
        return "Hot code";
    return cost.size ? "Profile" : "Table";
}
