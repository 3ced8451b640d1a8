/* dmt-cat: Android method traces as tables, or as dmtracedump's report. */
#include "dmt-cat/dmtracedump.h"
#include "dmt-cat/inputs.h"
#include "dmt-cat/report/report.h"
#include "dmt-cat/views.h"

static const char *filters_path, *mapping_path;
static struct pattern *thread_pattern;
static int clock_choice = ANY_TIME;

/* clang-format off */
static const struct option_group trace_options = {"Traces", (const struct option_spec[]){
    {"clock", 0, "CLOCK", "cpu or wall (default: cpu where it was recorded)",
     set_choice, &clock_choice, .choices = "cpu wall"},
    {"thread", 0, "RE", "count only the threads whose name matches",
     set_pattern, &thread_pattern, .offer = OFFER_THREADS},
    {"filters", 'f', "FILE", "measure time in, and waiting for, the methods listed there",
     set_string, &filters_path, .offer = OFFER_FILES},
    {"mapping", 0, "FILE", "restore names from an R8 or ProGuard mapping",
     set_string, &mapping_path, .offer = OFFER_FILES},
    {"timeline", 0, NULL, .help = NULL},
    {0},
}};

static const struct option_group report_switch = {"Report", (const struct option_spec[]){
    {"report", 0, NULL, .help = "write dmtracedump's text report instead of a table"},
    {0},
}};

static const struct tool dmt_cat = {
    "dmt-cat", "[FILE]...",
    "Turn Android method traces and dmtracedump reports into tables.",
    (const struct option_group *const[]){
        &view_options, &table_options, &sort_options, &trace_options, &filter_options,
        &time_options, &stack_options, &symbol_options, &substitution_options,
        &report_switch, &input_options, &general_options, NULL},
    views,
    (const struct example[]){
        {"the ten costliest methods", "dmt-cat -n 10 app.trace"},
        {"what kept the main thread busy or blocked", "dmt-cat --clock wall --thread '^main$' app.trace"},
        {"the ten longest calls of the second second", "dmt-cat -v slices -n 10 --time 1s,2s app.trace"},
        {"who calls a method", "dmt-cat -v calls -w 'callee=\\.inflate$' app.trace"},
        {"a release build, with its real names", "dmt-cat --mapping mapping.txt app.trace"},
        {0},
    },
    .tolerated = "hide min-share max-depth",
};
/* clang-format on */

int main(int argc, char **argv)
{
    if (command_is_named(argv, LINK_NAME))
        return link_main(argc, argv);

    const struct command *command = command_start(&dmt_cat, argc, argv);
    const struct trace_request request = {
        command_has(command, "report") ? report_sink : views_sink, .threads = thread_pattern,
        .clock = (enum trace_clock)clock_choice, .prefers_wall = command_has(command, "timeline")};

    if (command_has(command, "report"))
        command_forbid(command, "top sort match exclude where time " STACK_OPTIONS " " NAME_OPTIONS,
                       "cannot be combined with --report");
    read_inputs(command, request, filters_path, mapping_path);
    return command_finish();
}
