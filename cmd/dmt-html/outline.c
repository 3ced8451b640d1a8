#include "dmt-html/outline.h"

enum { DIFF, HEAP, LISTING, FLAME, EXCLUSIVE, FUNCTIONS, INCLUSIVE, THREAD, CLASS, METHOD, ABOUT };

/* clang-format off */
static const struct page_section known[] = {
    [DIFF] = {"diff", "Changes", "New minus old. What did not change is left out.",
        .write = put_diff},
    [HEAP] = {"heap", "Memory over time",
        "The line is all memory. A column is a detailed snapshot, split by who allocated it.",
        .write = put_heap_chart},
    [LISTING] = {"listing", "Hot code",
        "The deeper the colour, the larger the share. A jump links to its target.",
        .write = put_assembly},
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

/* What a table without a section of its own is called. */
static const struct {
    const char *anchor, *title;
} others[TABLE_KIND_COUNT] = {
    [TABLE_META] = {"about", "About"},
    [TABLE_SNAPSHOTS] = {"snapshots", "Snapshots"},
    [TABLE_HISTORY] = {"functions", "Functions"},
    [TABLE_FILTERS] = {"filters", "Filters"},
    [TABLE_STACKS] = {"stacks", "Stacks"},
    [TABLE_EVENTS] = {"events", "Events"},
    [TABLE_TREE] = {"tree", "Trees"},
    [TABLE_CALLS] = {"calls", "Calls"},
    [TABLE_LOOPS] = {"loops", "Loops"},
    [TABLE_REGIONS] = {"regions", "Regions"},
    [TABLE_GRAPH] = {"graph", "Call graph"},
    [TABLE_INSTRUCTIONS] = {"instructions", "Instructions"},
    [TABLE_LINES] = {"lines", "Lines"},
    [TABLE_FUNCTIONS] = {"functions", "Functions"},
    [TABLE_FILES] = {"files", "Files"},
    [TABLE_THREADS] = {"threads", "Threads"},
    [TABLE_OTHER] = {"table", "Table"},
};
/* clang-format on */

static void add(struct outline *outline, struct page_section section, const struct slice *slice)
{
    section.slice = slice;
    for (size_t i = outline->count; i-- > 0 && !section.repeat;)
        if (strcmp(outline->sections[i].anchor, section.anchor) == 0)
            section.repeat = outline->sections[i].repeat + 1;
    RESERVE(outline->sections, outline->capacity, outline->count + 1);
    outline->sections[outline->count++] = section;
}

static void add_if_there(struct outline *outline, size_t which, const struct slice *slice)
{
    if (slice)
        add(outline, known[which], slice);
}

static bool has_threads(const struct chapter *chapter)
{
    return chapter->of[TABLE_THREADS] != NULL;
}

/* Whether the known sections show all of the slice that needs showing. */
static bool is_shown(const struct chapter *chapter, const struct slice *slice)
{
    switch (slice->kind) {
    case TABLE_OTHER:
    case TABLE_SNAPSHOTS:
    case TABLE_HISTORY:
        return slice->is_spare || table_kind(&slice->table->header) == TABLE_HISTORY;
    case TABLE_CALLS:
        return chapter->has_graph;
    case TABLE_FILTERS:
        return has_threads(chapter);
    default:
        return true;
    }
}

static void add_other(struct outline *outline, const struct chapter *chapter,
                      const struct slice *slice)
{
    const struct stored_table *table = slice->table;
    const enum table_kind kind = table_kind(&table->header);
    struct page_section section = {others[kind].anchor, others[kind].title, table->note,
                                   .write = put_table};

    /* Hot code's two tables of functions differ only in that one names the compiler. */
    if (chapter->of[TABLE_FUNCTIONS] &&
        table_has(chapter->of[TABLE_FUNCTIONS]->table, "compiler") &&
        strcmp(section.anchor, "functions") == 0 && !table_has(table, "compiler"))
        section = (struct page_section){"inlined", "Inlined methods", .write = put_table};
    add(outline, section, slice);
}

static void add_diff(struct outline *outline, const struct slice *slice)
{
    const struct span cost = span_of(slice->table->compared ? slice->table->compared : "");
    struct page_section section = known[DIFF];

    if (span_starts(cost, "incl_"))
        section.title = "Inclusive changes";
    else if (span_is(cost, "calls"))
        section.title = "Changes in calls";
    add(outline, section, slice);
}

void outline_chapter(struct outline *outline, const struct chapter *chapter)
{
    struct slice *const *of = chapter->of;

    for (size_t i = 0; i < chapter->slice_count; i++)
        if (chapter->slices[i].kind == TABLE_DIFF)
            add_diff(outline, &chapter->slices[i]);
    add_if_there(outline, LISTING, of[TABLE_INSTRUCTIONS]);
    add_if_there(outline, HEAP, chapter->has_timeline ? of[TABLE_SNAPSHOTS] : NULL);
    add_if_there(outline, FLAME, of[TABLE_STACKS]);
    add_if_there(outline, chapter->has_graph ? EXCLUSIVE : FUNCTIONS, of[TABLE_FUNCTIONS]);
    add_if_there(outline, INCLUSIVE, chapter->has_graph ? of[TABLE_FUNCTIONS] : NULL);
    if (chapter->is_trace || has_threads(chapter))
        add(outline, known[THREAD], of[TABLE_THREADS]);
    add_if_there(outline, CLASS, chapter->is_trace ? of[TABLE_FUNCTIONS] : NULL);
    add_if_there(outline, METHOD, chapter->is_trace ? of[TABLE_FUNCTIONS] : NULL);
    for (size_t i = 0; i < chapter->slice_count; i++)
        if (!is_shown(chapter, &chapter->slices[i]))
            add_other(outline, chapter, &chapter->slices[i]);
    add_if_there(outline, ABOUT, of[TABLE_META]);
}

const char *chapter_description(const struct chapter *chapter)
{
    const struct span cost = span_of(chapter->cost_name ? chapter->cost_name : "");

    if (chapter->of[TABLE_DIFF])
        return "Comparison";
    if (chapter->is_trace || has_threads(chapter))
        return "Method trace";
    if (chapter->of[TABLE_SNAPSHOTS] || span_ends(cost, "bytes"))
        return "Heap profile";
    if (chapter->of[TABLE_INSTRUCTIONS] || span_ends(cost, "_pct"))
        return "Hot code";
    return cost.size ? "Profile" : "Table";
}
