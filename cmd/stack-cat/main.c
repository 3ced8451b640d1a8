/* stack-cat: sampled call stacks as tables. */
#include "stack-cat/detect.h"
#include "stack-cat/formats/formats.h"
#include "stack-cat/views.h"

#include "cli/command.h"
#include "format/walk.h"

static struct pattern *thread_pattern;

/* clang-format off */
static const struct {
    const struct format *format;
    void (*read)(struct recording *recording);
} formats[] = {
    {&format_perf_data, read_perf},
    {&format_perf_script, read_perf},
    {&format_loose_perf_script, read_perf},
    {&format_perf_report, read_perf_report},
    {&format_pprof, read_pprof},
    {&format_v8, read_v8},
    {&format_speedscope, read_speedscope},
    {&format_dhat, read_dhat},
    {&format_bpftrace, read_bpftrace},
    {&format_dtrace, read_dtrace},
    {&format_long_folded, read_folded},
    {&format_folded, read_folded},
    {&format_flat_folded, read_folded},
    {&format_loose_folded, read_folded},
};

static const struct option_group thread_options = {"Filters", (const struct option_spec[]){
    {"thread", 0, "RE", "count only the threads whose name matches",
     set_pattern, &thread_pattern, .offer = OFFER_THREADS},
    {0},
}};

static const struct tool stack_cat = {
    "stack-cat", "[FILE]...",
    "Turn perf, pprof, folded, bpftrace, V8 and other sampled stacks into tables.",
    (const struct option_group *const[]){
        &view_options, &table_options, &sort_options, &filter_options, &thread_options,
        &time_options, &own_options, &stack_options, &symbol_options, &substitution_options,
        &input_options, &general_options, NULL},
    views,
    .examples = (const struct example[]){
        {"the ten costliest functions", "stack-cat -n 10 perf.data"},
        {"my own code, with the libraries that it calls", "stack-cat --own 'src/' cpu.pprof"},
        {"who calls a function", "stack-cat -v calls -w 'callee=^memcpy' perf.data"},
        {"the hot lines of one thread, after start-up",
         "stack-cat -v lines --thread '^worker' --time 2s, perf.data"},
        {"what was never freed", "stack-cat --sort end_bytes -n 10 dhat.out"},
        {0},
    },
};
/* clang-format on */

static void read_recording(struct input *in, void *request)
{
    struct recording recording;
    size_t i = 0;

    while (formats[i].format != in->format)
        i++;
    recording_open(&recording, in, request);
    formats[i].read(&recording);
    recording_close(&recording);
}

int main(int argc, char **argv)
{
    const struct command *command = command_start(&stack_cat, argc, argv);
    struct stack_request request = {command->settings, thread_pattern, chosen_tables(),
                                    command_lists(command, "view", "lines") ||
                                        command->settings->stacks.has_locations ||
                                        command->settings->stacks.own};
    struct reader readers[COUNT_OF(formats) + 1] = {{0}};

    for (size_t i = 0; i < COUNT_OF(formats); i++)
        readers[i] = (struct reader){formats[i].format, read_recording};
    walk(command->operands, command->operand_count, &command->settings->input, readers, &request);
    return command_finish();
}
