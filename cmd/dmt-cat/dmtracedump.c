#include "dmt-cat/dmtracedump.h"

#include "base/diag.h"
#include "base/jobs.h"
#include "dmt-cat/inputs.h"
#include "dmt-cat/report/picture.h"
#include "dmt-cat/report/report.h"
#include "io/output.h"
#include "io/process.h"
#include "text/lex.h"

#include <unistd.h>

enum { USUAL_THRESHOLD = 20 };

static bool wants_page, wants_records;
static const char *filters_path, *old_path;
static struct graph_options graph = {.threshold = USUAL_THRESHOLD};

/* Like dmtracedump, this takes a number outside 0 to 99 for the default. */
static void set_threshold(const struct option_spec *option, const char *value)
{
    struct span text = span_of(value);

    if (!lex_integer(&text, &graph.threshold) || text.size)
        option_refuse(option, value, "a whole percentage");
    if (graph.threshold < 0 || graph.threshold >= 100)
        graph.threshold = USUAL_THRESHOLD;
}

/* clang-format off */
static const struct option_group options = {"Options", (const struct option_spec[]){
    {NULL, 'h', NULL, "write dmt-html's page instead of text", set_flag, .target = &wants_page},
    {NULL, 'o', NULL, "list the records instead of the profile", set_flag, .target = &wants_records},
    {NULL, 'd', "OLD", "compare with this earlier trace",
     set_string, &old_path, .offer = OFFER_FILES},
    {NULL, 'f', "FILE", "measure time in, and waiting for, the methods listed there",
     set_string, &filters_path, .offer = OFFER_FILES},
    {NULL, 's', "PREFIX", .help = "ignored: the page needs no other file"},
    {NULL, 'g', "PNG", "also draw the call graph, with Graphviz",
     set_string, &graph.path, .offer = OFFER_FILES},
    {NULL, 't', "P", "draw callees with at least P% of their caller's time (default 20)",
     set_threshold, .target = &graph.threshold},
    {NULL, 'k', NULL, "keep the graph's source as PNG.dot", set_flag, .target = &graph.keeps_dot},
    {0},
}};

static const struct tool dmtracedump = {
    LINK_NAME, "FILE", "Print the profile of an Android method trace.",
    .groups = (const struct option_group *const[]){&options, &link_options, NULL},
};
/* clang-format on */

static void write_page(const char *path)
{
    struct words argv = {0};

    words_add(&argv, "dmt-html");
    if (filters_path)
        words_add(&argv, "--filters=%s", filters_path);
    if (old_path)
        words_add(&argv, "--diff=%s", old_path);
    words_add(&argv, "--");
    words_add(&argv, "%s", path);
    process_run(PROCESS_SIBLING, path, argv.items, STDIN_FILENO, output());
    words_free(&argv);
}

static bool write_difference(const char *cost, const char *path)
{
    const char *format = output_is_terminal() ? "--format=table" : "--format=tsv";
    const char *argv[] = {
        "prof-diff", "--by=function,signature", cost, format, "--", old_path, path, NULL};

    return process_run(PROCESS_SIBLING, path, argv, STDIN_FILENO, output());
}

static void present(const struct trace *profile)
{
    await_turn();
    if (!wants_page)
        put_report(output(), profile);
    if (graph.path)
        draw_graph(profile, &graph);
}

static struct trace_sink *trace_sink(struct trace *profile)
{
    return whole_profile_sink(profile, present);
}

int link_main(int argc, char **argv)
{
    const struct command *command = command_start(&dmtracedump, argc, argv);
    const struct trace_request request = {wants_records ? dump_sink : trace_sink,
                                          .clock = ANY_TIME};

    if (command->operand_count != 1)
        usage_error("expected one trace");
    if (wants_records || (!wants_page && !old_path)) {
        read_inputs(command, request, filters_path, NULL);
    } else if (wants_page) {
        write_page(command->operands[0]);
        diag_set_policy(WARNINGS_DROPPED); /* the page's reader has given the warnings */
        if (graph.path && !old_path && diag_status() == STATUS_DONE)
            read_inputs(command, request, NULL, NULL);
    } else if (write_difference("--cost=self_us", command->operands[0])) {
        put_char(output(), '\n');
        write_difference("--cost=incl_us", command->operands[0]);
    }
    return command_finish();
}
