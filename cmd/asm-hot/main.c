/* asm-hot: hot instructions, loops and inlining, from reports and from raw samples. */
#include "asm-hot/detect.h"
#include "asm-hot/readers.h"
#include "asm-hot/resolve.h"
#include "asm-hot/samples/regions.h"
#include "asm-hot/views.h"

#include "base/diag.h"
#include "cli/command.h"
#include "format/walk.h"
#include "perf/formats.h"
#include "text/lex.h"

static struct sampling sampling = {
    .window.length_ms = UINT64_MAX,
    .hot_threshold = 0.1,
    .merge_margin = USUAL_MERGE_MARGIN,
    .print_margin = 10,
};

/* JMH takes a fraction; a percentage says so with its sign. */
static void set_threshold(const struct option_spec *option, const char *value)
{
    struct span text = span_of(value);
    struct decimal number = {-1, 0};

    lex_scientific(&text, &number);
    sampling.hot_threshold = decimal_to_double(number) / (lex_char(&text, '%') ? 100 : 1);
    if (text.size || sampling.hot_threshold < 0 || sampling.hot_threshold > 1)
        option_refuse(option, value, "a fraction such as 0.05, or a percentage such as 5%");
}

/* clang-format off */
static const struct option_group sample_options = {"Raw samples", (const struct option_spec[]){
    {"samples", 0, "FILE", "perf.data, perf script text or TSV with addresses; the operands are "
     "then HotSpot logs, objdump listings or executables",
     set_string, .target = &sampling.path, .offer = OFFER_FILES},
    {"delay", 0, "MS", "leave out the samples of the first MS milliseconds",
     set_count, .target = &sampling.window.delay_ms},
    {"length", 0, "MS", "keep only the samples of MS milliseconds from there",
     set_count, .target = &sampling.window.length_ms},
    {"hot-threshold", 0, "SHARE", "list regions with more than this share (default 0.1, or 10%)",
     set_threshold, .target = NULL},
    {"merge-margin", 0, "BYTES", "a wider gap between samples starts a new region (default 32)",
     set_count, .target = &sampling.merge_margin},
    {"print-margin", 0, "LINES", "list this much code around a region (default 10)",
     set_count, .target = &sampling.print_margin},
    {0},
}};

static const struct option_group report_switch = {"Report", (const struct option_spec[]){
    {"report", 0, NULL, .help = "write perfasm's layout, with jump arrows, instead of a table"},
    {0},
}};

static const struct tool asm_hot = {
    "asm-hot", "[FILE]...",
    "Find hot instructions, loops and inlined methods, in reports and in raw samples.",
    (const struct option_group *const[]){
        &view_options, &table_options, &sort_options, &filter_options, &stack_options,
        &symbol_options, &substitution_options, &sample_options,
        &report_switch, &input_options, &tsv_options, &general_options, NULL},
    views,
    (const struct example[]){
        {"the loops of a JMH perfasm report", "asm-hot -v loops jmh.log"},
        {"its cost by inlined method", "asm-hot -v inlined -n 10 jmh.log"},
        {"a pasted listing, readable again", "asm-hot --report bug-report.txt"},
        {"the hot code of a native program", "asm-hot --report --samples perf.data ./prog"},
        {"a JVM's samples and log, with a lower threshold",
         "asm-hot --report --samples perf.txt --hot-threshold 2% hotspot.log"},
        {0},
    },
    .tolerated = "hide min-share mod-filename",
};
/* clang-format on */

static void ask_for_option(struct input *in, void *unused)
{
    (void)unused;
    input_error_at(in, 0, "this is %s; name it with --samples, or use stack-cat",
                   in->format->description);
}

static void ask_for_samples(struct input *in, void *unused)
{
    (void)unused;
    input_error_at(in, 0, "this is %s, which has no samples; name those with --samples",
                   in->format->description);
}

static struct asm_request make_request(const struct command *command)
{
    const bool sums_listings = view_is_chosen(&views[INLINED]) || view_is_chosen(&views[LOOPS]) ||
                               view_is_chosen(&views[STACKS]);

    if (command_has(command, "report"))
        return (struct asm_request){command->settings, write_report, .needs_listings = true};
    return (struct asm_request){
        command->settings,
        write_views,
        .needs_listings = sums_listings || view_is_chosen(&views[INSTRUCTIONS]),
        .compares_regions =
            sums_listings || view_is_chosen(&views[REGIONS]) || view_is_chosen(&views[FUNCTIONS]),
    };
}

int main(int argc, char **argv)
{
    static const struct reader readers[] = {
        {&format_perfasm, read_perfasm},        {&format_perf_annotate, read_annotate},
        {&format_perf_data, ask_for_option},    {&format_perf_script, ask_for_option},
        {&format_hotspot_log, ask_for_samples}, {&format_print_assembly, ask_for_samples},
        {&format_objdump, ask_for_samples},     {0},
    };
    const struct command *command = command_start(&asm_hot, argc, argv);
    struct asm_request request = make_request(command);

    if (command_has(command, "report"))
        command_forbid(command, "top sort match exclude where " STACK_OPTIONS " " NAME_OPTIONS,
                       "cannot be combined with --report");
    command_reject(command, "mod-filename", "a profile with source files");
    if (sampling.path) {
        read_sampled(&sampling, command->operands, command->operand_count, &request);
    } else {
        command_forbid(command, "delay length hot-threshold merge-margin print-margin columns",
                       "needs --samples");
        walk(command->operands, command->operand_count, &command->settings->input, readers,
             &request);
    }
    return command_finish();
}
