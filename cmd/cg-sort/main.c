/* cg-sort: group, sum and rank Cachegrind and Callgrind profiles, and any tool's TSV. */
#include "cg-sort/callgrind_report/report.h"
#include "cg-sort/detect.h"
#include "cg-sort/sum/views.h"

#include "base/diag.h"
#include "base/jobs.h"
#include "format/walk.h"
#include "text/lex.h"

#include <glob.h>

static const double usual_report_threshold = 0.1, largest_report_threshold = 20;

static struct choices choices;
static struct report_options report = {.shows_shares = true, .annotates = true, .context = 8};
static struct callgrind_options callgrind = {&report, .threshold = "99"};
static bool is_diff;

static void set_yes_or_no(const struct option_spec *option, const char *value)
{
    if (value && strcmp(value, "yes") != 0 && strcmp(value, "no") != 0)
        option_refuse(option, value, "yes or no");
    *(bool *)option->target = !value || value[0] == 'y';
}

/* The report repeats it as it was typed. */
static void set_threshold(const struct option_spec *option, const char *value)
{
    set_percent(&(struct option_spec){option->name, .target = &(double){0}}, value);
    set_string(option, value);
}

static void set_sort_with_thresholds(const struct option_spec *option, const char *value)
{
    for (struct span rest = span_of(value); rest.size;) {
        struct span item = lex_until(&rest, ',');

        lex_until(&item, ':');
        if (item.size && (!lex_run(&item, DIGITS ".").size || (lex_char(&item, '%'), item.size)))
            option_refuse(option, value, "events, each with or without :PERCENT");
    }
    set_list(option, value);
}

/* clang-format off */
static const struct option_group sum_options = {"Sums", (const struct option_spec[]){
    {"by", 0, "A,B", "group by these labels: function file line object address thread part source, "
     "or a table's own", set_list, &choices.by,
     .choices = "function file line object address thread part source", .offer = OFFER_LABELS},
    {"inclusive", 0, NULL, "add each function's or line's cost with its callees",
     set_flag, .target = &choices.is_inclusive},
    {"unsummed", 0, NULL, NULL, set_flag, .target = &choices.is_unsummed},
    {"call-objects", 0, NULL, NULL, set_flag, .target = &choices.has_call_objects},
    {0},
}};

static const struct option_group choice_options = {"Sums", (const struct option_spec[]){
    {"sort", 0, "A,B", "sort by these costs, falling, or labels, rising",
     set_list, &choices.sort, .offer = OFFER_COLUMNS},
    {"show", 0, "A,B", "show only these costs", set_list, &choices.show, .offer = OFFER_COSTS},
    {"threshold", 0, "P", "drop rows with under P% of the first sorted cost (default 0; 0.1 in the "
     "report)", set_percent, .target = &choices.threshold},
    {"diff", 0, NULL, "of two inputs, take the first from the second", set_flag, .target = &is_diff},
    {0},
}};

static const struct option_group context_options = {"Names", (const struct option_spec[]){
    {"keep-contexts", 0, NULL, "keep Callgrind's f'2 and f'caller apart from f",
     set_flag, .target = &choices.keeps_contexts},
    {0},
}};

static const struct option_group report_switch = {"Report", (const struct option_spec[]){
    {"report", 0, NULL, .help = "write cg_annotate's report instead of a table"},
    {0},
}};

static const struct option_group layout_options = {"Report", (const struct option_spec[]){
    {"show-percs", 0, "[=yes|no]", "show percentages (the default)",
     set_yes_or_no, &report.shows_shares, .choices = "yes no"},
    {"no-show-percs", 0, NULL, "show none", clear_flag, .target = &report.shows_shares},
    {"annotate", 0, NULL, "annotate source files (the default)", set_flag, .target = &report.annotates},
    {"no-annotate", 0, NULL, "annotate none", clear_flag, .target = &report.annotates},
    {"auto", 0, "yes|no", "the older name of those two",
     set_yes_or_no, &report.annotates, .choices = "yes no"},
    {"context", 0, "N", "lines of source around each cost (default 8)",
     set_count, .target = &report.context},
    {0},
}};

static const struct option_group callgrind_options = {"Report", (const struct option_spec[]){
    {"show", 0, "A,B", "show only these events", set_list, &report.show, .offer = OFFER_COSTS},
    {"sort", 0, "A[:P],B[:P]", "sort by these events, each with a threshold of its own or none",
     set_sort_with_thresholds, &report.sort, .offer = OFFER_COSTS},
    {"threshold", 0, "P", "list functions until they cover P% of the first sorted event (default 99)",
     set_threshold, .target = &callgrind.threshold},
    {"inclusive", 0, "yes|no", "give each function's cost with its callees (default no)",
     set_yes_or_no, &callgrind.is_inclusive, .choices = "yes no"},
    {"tree", 0, "WHICH", "also list each function's callers, callees or both",
     set_choice, &callgrind.tree, .choices = "none caller calling both"},
    {0},
}};

static const struct option_group short_help = {"General", (const struct option_spec[]){
    {NULL, 'h', NULL, NULL, .set = show_help},
    {0},
}};

static const struct tool cg_sort = {
    "cg-sort", "[FILE]...",
    "Group, sum and rank Cachegrind and Callgrind profiles, their reports, and any tool's TSV.",
    (const struct option_group *const[]){
        &view_options, &table_options, &sum_options, &choice_options, &filter_options,
        &stack_options, &substitution_options, &symbol_options, &context_options, &report_switch,
        &layout_options, &source_options, &tsv_options, &input_options, &general_options, NULL},
    views,
    (const struct example[]){
        {"the ten costliest functions, with their callees", "cg-sort --inclusive -n 10 callgrind.out"},
        {"the lines that miss the last-level cache", "cg-sort -v lines --show DLmr,DLmw cachegrind.out"},
        {"the parser's cost in each run of an archive",
         "cg-sort --by source -m '^parse' --sort source nightly.tar.zst"},
        {"another tool's table, summed again", "massif-cat -v functions massif.out | cg-sort --by object"},
        {0},
    },
    .tolerated = "hide min-share",
};

static const struct tool cg_annotate = {
    "cg_annotate", "FILE...", "Print the report of Cachegrind profiles.",
    .groups = (const struct option_group *const[]){&choice_options, &substitution_options,
        &layout_options, &source_options, &link_options, &short_help, NULL},
};

static const struct tool callgrind_annotate = {
    "callgrind_annotate", "[FILE [SOURCE]...]", "Print the report of a Callgrind profile.",
    .groups = (const struct option_group *const[]){&callgrind_options, &layout_options,
        &source_options, &link_options, &short_help, NULL},
};
/* clang-format on */

/* One walk over some of the operands. */
struct cg_pass {
    const struct cg_request *request;
    uint64_t profile_count, empty_count; /* written only with the turn */
};

static void count_input(void *target, struct span unused)
{
    (void)unused;
    ++*(uint64_t *)target;
}

static void read_input(struct input *in, void *context)
{
    struct cg_pass *pass = context;

    if (in->format == &format_callgrind)
        read_raw(in, pass->request);
    else if (in->format == &format_cg_report)
        read_printed(in, pass->request);
    else if (in->format != &format_empty && pass->request->is_for_report)
        input_error_at(in, 0, "this is a table, and the report is made of profiles");
    else if (in->format != &format_empty)
        read_tsv(in, pass->request);
    in_order(count_input, in->format == &format_empty ? &pass->empty_count : &pass->profile_count,
             SPAN(""));
}

/* Beside its files for each thread, Callgrind leaves an empty one. */
static void read_all(const char *const *operands, size_t count, const struct cg_request *request)
{
    static const struct reader readers[] = {
        {&format_callgrind, read_input}, {&format_cg_report, read_input}, {&format_tsv, read_input},
        {&format_empty, read_input},     {&format_loose_tsv, read_input}, {0},
    };
    struct cg_pass pass = {.request = request};

    walk(operands, count, &request->settings->input, readers, &pass);
    if (pass.empty_count && !pass.profile_count)
        diag_error("%s: %s", count ? operands[0] : "-",
                   pass.empty_count == 1 ? "the input is empty"
                                         : "this input is empty, and so are the others");
}

static void write_tables(const struct command *command)
{
    const bool has_graph = view_is_chosen(&views[FUNCTIONS]) || view_is_chosen(&views[CALLS]);
    struct summaries tables;
    struct cg_request request;

    command_forbid(command, "show-percs no-show-percs annotate no-annotate auto context include",
                   "needs --report");
    if (!has_graph && !view_is_chosen(&views[LINES]))
        command_forbid(command, "inclusive", "needs the functions or the lines view");
    /* Beside those views, the lines keep their columns. */
    choices.has_inclusive_lines =
        choices.is_inclusive && (!has_graph || command->settings->wants_everything);
    choices.has_view = command_has(command, "view");
    if (choices.is_unsummed)
        command_forbid(command, "min-share max-depth", "cannot be applied to each of several runs");
    summaries_open(&tables, command, &choices, &request);
    if (is_diff) {
        read_all(command->operands, 1, &request);
        for (size_t i = 0; i < tables.count; i++)
            summary_negate(&tables.summaries[i]);
    }
    read_all(command->operands + is_diff, command->operand_count - is_diff, &request);
    summaries_close(&tables);
}

static void write_report(const struct command *command)
{
    static const struct option_group *const echoed[] = {&choice_options, &substitution_options,
                                                        &layout_options, NULL};
    struct report_totals sums;
    struct cg_request request;

    command_forbid(command, "top by inclusive where columns " STACK_OPTIONS,
                   "cannot be combined with --report");
    if (choices.threshold > largest_report_threshold)
        usage_error("--threshold: expected a percentage from 0 to 20 for the report");
    report.command = command;
    report.echoed = command->tool == &cg_annotate ? NULL : echoed;
    report.sort = choices.sort;
    report.show = choices.show;
    report.threshold =
        command_has(command, "threshold") ? choices.threshold : usual_report_threshold;
    totals_open(&sums, command->settings, report.annotates, &request);
    request.keeps_contexts = choices.keeps_contexts;
    if (is_diff) {
        read_all(command->operands, 1, &request);
        totals_negate(&sums);
    }
    read_all(command->operands + is_diff, command->operand_count - is_diff, &request);
    totals_finish(&sums);
    report_write(&sums, &report);
    totals_close(&sums);
}

static void write_callgrind_report(const struct command *command)
{
    const char *const *profile = command->operands;
    glob_t found = {0};
    struct callgrind_sums sums;
    struct cg_request request;

    if (command->operand_count == 0) {
        if (glob("{callgrind,cachegrind}.out*", GLOB_BRACE, NULL, &found) != 0)
            usage_error(
                "name a profile, as no callgrind.out* is here; see callgrind_annotate --help");
        profile = (const char *const *)found.gl_pathv;
    }
    report.command = command;
    callgrind_sums_open(&sums, command->settings, report.annotates || command->operand_count > 1,
                        &request);
    read_all(profile, 1, &request);
    callgrind_report_write(&sums, &callgrind);
    callgrind_sums_close(&sums);
    globfree(&found);
}

int main(int argc, char **argv)
{
    if (command_is_named(argv, callgrind_annotate.name)) {
        write_callgrind_report(command_start(&callgrind_annotate, argc, argv));
        return command_finish();
    }

    const bool is_link = command_is_named(argv, cg_annotate.name);
    const struct command *command = command_start(is_link ? &cg_annotate : &cg_sort, argc, argv);

    if (is_diff && command->operand_count != 2)
        usage_error("--diff needs two inputs, the old and the new");
    if (is_link && command->operand_count == 0)
        usage_error("name a profile; see cg_annotate --help");
    if (is_link || command_has(command, "report"))
        write_report(command);
    else
        write_tables(command);
    return command_finish();
}
