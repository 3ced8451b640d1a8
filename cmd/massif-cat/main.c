/* massif-cat: heap profiles as tables, or as ms_print's report. */
#include "massif-cat/detect.h"
#include "massif-cat/report/report.h"
#include "massif-cat/views/choose.h"
#include "massif-cat/views/views.h"

#include "format/walk.h"

enum { SNAPSHOTS, FUNCTIONS, STACKS, TREE, LINES, META };
enum { SMALLEST_GRAPH = 4, LARGEST_GRAPH = 1000 };

static struct choice choice;
static bool has_choice;
static struct ms_print_layout report = {.threshold = 1, .width = 72, .height = 20};

static void set_snapshot(const struct option_spec *option, const char *value)
{
    has_choice = choice_parse(&choice, value);
    if (!has_choice)
        option_refuse(option, value, "a number, max, peak, first, last or all");
}

static void set_graph_size(const struct option_spec *option, const char *value)
{
    const uint64_t *size = option->target;

    set_count(option, value);
    if (*size < SMALLEST_GRAPH || *size > LARGEST_GRAPH)
        option_refuse(option, value, "4 to 1000");
}

/* clang-format off */
static const struct view views[] = {
    [SNAPSHOTS] = {"snapshots",
        "total_bytes heap_bytes extra_bytes stack_bytes time time_unit snapshot kind source",
        "memory over time", VIEW_SEQUENCE},
    [FUNCTIONS] = {"functions", "self_bytes incl_bytes function file object snapshot source",
        "who holds the memory", VIEW_OF_STACKS},
    [STACKS] = {"stacks", "bytes stack snapshot source",
        "the call stacks that allocated it", VIEW_SEQUENCE | VIEW_OF_STACKS},
    [TREE] = {"tree", "incl_bytes depth function file line object address snapshot source",
        "each node of Massif's trees, from the allocator outwards", VIEW_SEQUENCE | VIEW_HIDES},
    [LINES] = {"lines", "self_bytes incl_bytes file line function snapshot source",
        "the source lines that allocated it", VIEW_OF_STACKS},
    [META] = META_VIEW,
    {0},
};

static const struct option_group snapshot_options = {"Filters", (const struct option_spec[]){
    {"snapshot", 0, "WHICH", "a number, max, peak, first, last or all (the default is all for "
     "snapshots and tree, else max)", set_snapshot, .choices = "max peak first last all", .offer = OFFER_SNAPSHOTS},
    {0},
}};

static const struct option_group report_switch = {"Report", (const struct option_spec[]){
    {"report", 0, NULL, .help = "write ms_print's report instead of a table"},
    {0},
}};

static const struct option_group ms_print_options = {"Report", (const struct option_spec[]){
    {"threshold", 0, "P", "sum up tree nodes with under P% of the total (default 1)",
     set_percent, .target = &report.threshold},
    {"x", 0, "N", "the graph's width (default 72)", set_graph_size, .target = &report.width},
    {"y", 0, "N", "the graph's height (default 20)", set_graph_size, .target = &report.height},
    {0},
}};

static const struct tool massif_cat = {
    "massif-cat", "[FILE]...",
    "Turn Massif heap profiles and ms_print reports into tables.",
    (const struct option_group *const[]){
        &view_options, &table_options, &sort_options, &snapshot_options, &filter_options,
        &own_options, &stack_options, &symbol_options, &substitution_options,
        &report_switch, &ms_print_options, &input_options, &general_options, NULL},
    views,
    (const struct example[]){
        {"who holds the heap at its largest", "massif-cat -v functions -n 10 massif.out"},
        {"the same, looking through allocation wrappers",
         "massif-cat -v functions --hide '^(xmalloc|g_malloc)' massif.out"},
        {"the lines of my own code that asked for it", "massif-cat -v lines --own 'src/' massif.out"},
        {"the largest snapshot of every run in an archive", "massif-cat --snapshot max runs.tar.zst"},
        {"a pasted report, readable again", "massif-cat --report mail.txt"},
        {0},
    },
    .tolerated = "hide min-share",
};

static const struct tool ms_print = {
    "ms_print", "FILE", "Print the report of a Massif heap profile.",
    .groups = (const struct option_group *const[]){&ms_print_options, &link_options, NULL},
};
/* clang-format on */

static struct heap_sink *open_view(struct heap_profile *profile, size_t view, struct rows *rows)
{
    static const enum sample_table tables[] = {
        [FUNCTIONS] = BY_FUNCTION, [STACKS] = BY_STACK, [LINES] = BY_LINE};
    const struct choice all = {.rule = CHOOSE_ALL}, largest = {.rule = CHOOSE_MAX};

    switch (view) {
    case SNAPSHOTS:
        return choose(profile, has_choice ? choice : all, TREE_UNUSED,
                      snapshots_view(profile, rows));
    case TREE:
        return choose(profile, has_choice ? choice : all, TREE_NEEDED, tree_view(profile, rows));
    case META:
        return meta_view(profile, rows);
    default:
        return choose(profile, has_choice ? choice : largest, TREE_OR_TOTAL,
                      holders_view(profile, rows, tables[view]));
    }
}

/* Meta closes after the views of holders, since it says which snapshot they chose. */
static void attach_views(struct heap_profile *profile)
{
    for (size_t i = 0; views[i].name; i++)
        if (view_is_chosen(&views[i]))
            profile->sinks[profile->sink_count++] =
                open_view(profile, i, rows_open(&views[i], NULL));
}

static void attach_report(struct heap_profile *profile)
{
    profile->sinks[profile->sink_count++] = report_sink(profile, &report);
}

int main(int argc, char **argv)
{
    static const struct reader readers[] = {
        {&format_massif, read_raw},
        {&format_ms_print, read_printed},
        {&format_ms_print_rows, read_printed},
        {0},
    };
    const bool is_link = command_is_named(argv, ms_print.name);
    const struct command *command = command_start(is_link ? &ms_print : &massif_cat, argc, argv);
    const bool is_report = is_link || command_has(command, "report");
    struct heap_request request = {command->settings, is_report ? attach_report : attach_views};

    if (is_report)
        command_forbid(command,
                       "top sort snapshot match exclude where own " STACK_OPTIONS " " NAME_OPTIONS,
                       "cannot be combined with --report");
    else
        command_forbid(command, "threshold x y", "needs --report");
    report.command = command;
    report.echoed = &ms_print_options;
    /* ms_print reads its first file only. */
    walk(command->operands, is_link && command->operand_count ? 1 : command->operand_count,
         &command->settings->input, readers, &request);
    return command_finish();
}
