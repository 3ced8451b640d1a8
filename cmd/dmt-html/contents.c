#include "dmt-html/contents.h"

enum {
    DIFF,
    RUNS,
    STEPS,
    HEAP,
    LISTING,
    FLAME,
    EXCLUSIVE,
    FUNCTIONS,
    INCLUSIVE,
    CYCLES,
    CLASS,
    METHOD,
    LINES,
    THREAD,
    ABOUT
};

/* clang-format off */
static const struct page_section known[] = {
    [DIFF] = {"diff", "Changes", "New minus old. What did not change is left out.",
        put_table, .place = BEFORE_SCOPE},
    [RUNS] = {"runs", "Runs", "A dashed line marks a lasting step, at the first run that has it.",
        put_run_chart, .place = BEFORE_SCOPE},
    [STEPS] = {"steps", "Steps", "Lasting changes between the medians of two levels. Noise and a "
        "single bad run are none.", put_table, .place = BEFORE_SCOPE},
    [HEAP] = {"heap", "Memory over time",
        "The line is all memory. A column is a detailed snapshot, split by who allocated it. "
        "A click shows that snapshot below.", put_heap_chart, .place = BEFORE_SCOPE},
    [LISTING] = {"listing", "Hot code",
        "The deeper the colour, the larger the share. A jump links to its target.",
        put_assembly, .place = IN_SCOPE},
    [FLAME] = {"flame", "Flame graph", NULL, put_flame, .place = IN_SCOPE},
    [EXCLUSIVE] = {"exclusive", "Exclusive profile",
        "The cost of each one's own code, without what it calls.", put_table, .place = IN_SCOPE},
    [FUNCTIONS] = {"functions", "Functions", NULL, put_table, .place = IN_SCOPE},
    [INCLUSIVE] = {"inclusive", "Inclusive profile",
        "The cost of each with all that it calls. A name opens its callers, callees and lines.",
        put_inclusive, .place = IN_SCOPE},
    [CYCLES] = {"cycles", "Cycles",
        "Functions that call each other. A member costs at most what its cycle does.",
        put_cycles, .place = IN_SCOPE},
    [CLASS] = {"class", "Classes", "Exclusive time, summed over each class's methods.",
        put_classes, .place = IN_SCOPE},
    [METHOD] = {"method", "Method names", "Exclusive time, summed over the methods that share a name.",
        put_method_names, .place = IN_SCOPE},
    [LINES] = {"lines", "Lines", NULL, put_table, .place = IN_SCOPE},
    [THREAD] = {"thread", "Threads", NULL, put_threads, .place = AFTER_SCOPE},
    [ABOUT] = {"about", "About", "What the profile says about itself.", put_table, .place = AFTER_SCOPE},
};

/* What a table without a section of its own is called. */
static const struct {
    const char *anchor, *title;
} others[TABLE_KIND_COUNT] = {
    [TABLE_META] = {"about", "About"},
    [TABLE_SNAPSHOTS] = {"snapshots", "Snapshots"},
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

static void add(struct contents *contents, struct page_section section, const struct slice *slice)
{
    section.slice = slice;
    for (size_t i = contents->count; i-- > 0 && !section.repeat;)
        if (strcmp(contents->sections[i].anchor, section.anchor) == 0)
            section.repeat = contents->sections[i].repeat + 1;
    RESERVE(contents->sections, contents->capacity, contents->count + 1);
    contents->sections[contents->count++] = section;
}

static void add_if(struct contents *contents, bool is_there, size_t which,
                   const struct slice *slice)
{
    if (is_there)
        add(contents, known[which], slice);
}

static void add_diff(struct contents *contents, const struct slice *slice)
{
    const struct span cost = span_of(slice->sheet->compared ? slice->sheet->compared : "");
    struct page_section section = known[DIFF];

    if (span_starts(cost, "incl_"))
        section.title = "Inclusive changes";
    else if (span_is(cost, "calls"))
        section.title = "Changes in calls";
    if (contents->count)
        section.place = AFTER_SCOPE;
    add(contents, section, slice);
}

/* A reader that has no source lines still lists each function's cost, as on an unknown one. */
static bool has_lines(const struct page_scope *scope)
{
    return scope->line_rows.sheet && (scope->lines.count || !scope->function_rows.sheet);
}

static void add_profile(struct contents *contents, const struct chapter *chapter,
                        const struct page_scope *scope)
{
    const struct slice *functions = &scope->function_rows;
    const bool has_classes = chapter->is_trace && slice_has(functions, "class method");
    const bool has_inclusive = scope->index.has_inclusive || has_classes;

    add_if(contents, functions->sheet, has_inclusive ? EXCLUSIVE : FUNCTIONS, functions);
    add_if(contents, has_inclusive, INCLUSIVE, functions);
    add_if(contents, scope->index.cycles.count, CYCLES, NULL);
    add_if(contents, has_classes, CLASS, functions);
    add_if(contents, has_classes, METHOD, functions);
    add_if(contents, has_lines(scope), LINES, &scope->line_rows);
}

/* Whether the known sections show all of the slice that needs showing. */
static bool is_shown(const struct chapter *chapter, const struct slice *slice)
{
    const enum table_kind kind = slice->sheet->kind;

    if (is_of_steps(&slice->sheet->header) || (kind == TABLE_CALLS && chapter->first->index.count))
        return true;
    return slice == chapter->of[kind] && kind != TABLE_SNAPSHOTS && kind != TABLE_LOOPS &&
           (kind != TABLE_FILTERS || chapter->of[TABLE_THREADS]);
}

static void add_other(struct contents *contents, const struct chapter *chapter,
                      const struct slice *slice)
{
    const enum table_kind kind = slice->sheet->kind;
    struct page_section section = {others[kind].anchor, others[kind].title, NULL, put_table,
                                   .place = AFTER_SCOPE};

    /* Hot code's two tables of functions differ only in that one names the compiler. */
    if (kind == TABLE_FUNCTIONS && slice_has(&chapter->first->function_rows, "compiler")) {
        section.anchor = "inlined";
        section.title = "Inlined methods";
    }
    if (slice_has(slice, "delta first last")) {
        section.anchor = "growth";
        section.title = "Growth";
    }
    if (kind == TABLE_DIFF)
        add_diff(contents, slice);
    else
        add(contents, section, slice);
}

struct contents contents_of(const struct chapter *chapter, const struct page_scope *scope)
{
    const struct slice *const *of = chapter->of;
    struct contents contents = {0};

    if (of[TABLE_DIFF])
        add_diff(&contents, of[TABLE_DIFF]);
    add_if(&contents, chapter->runs.run_count, RUNS, NULL);
    for (size_t i = 0; i < chapter->slice_count; i++)
        add_if(&contents, is_of_steps(&chapter->slices[i].sheet->header), STEPS,
               &chapter->slices[i]);
    add_if(&contents, chapter->has_timeline, HEAP, of[TABLE_SNAPSHOTS]);
    add_if(&contents, of[TABLE_INSTRUCTIONS], LISTING, of[TABLE_INSTRUCTIONS]);
    add_if(&contents, of[TABLE_DIFF] ? scope->flame.size != 0 : scope->down != NULL, FLAME, NULL);
    if (!chapter->is_comparison)
        add_profile(&contents, chapter, scope);
    add_if(&contents, (chapter->is_trace && !chapter->is_comparison) || of[TABLE_THREADS], THREAD,
           of[TABLE_THREADS]);
    for (size_t i = 0; i < chapter->slice_count; i++)
        if (!is_shown(chapter, &chapter->slices[i]))
            add_other(&contents, chapter, &chapter->slices[i]);
    add_if(&contents, of[TABLE_META], ABOUT, of[TABLE_META]);
    return contents;
}

const char *chapter_description(const struct chapter *chapter)
{
    const struct span cost = span_of(chapter->first->cost ? chapter->first->cost : "");

    if (chapter->of[TABLE_DIFF])
        return "Comparison";
    if (chapter->runs.run_count)
        return "Series of runs";
    if (chapter->is_trace)
        return "Method trace";
    if (chapter->of[TABLE_SNAPSHOTS] || span_ends(cost, "bytes"))
        return "Heap profile";
    if (chapter->of[TABLE_INSTRUCTIONS] || slice_has(&chapter->first->function_rows, "compiler"))
        return "Hot code";
    return cost.size ? "Profile" : "Table";
}
