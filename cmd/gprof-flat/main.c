/* gprof-flat: gmon.out files and gprof reports as tables, or as gprof's report. */
#include "gprof-flat/detect.h"
#include "gprof-flat/gmon/graph.h"
#include "gprof-flat/gmon/reader.h"
#include "gprof-flat/printed/reader.h"

#include "base/diag.h"
#include "base/jobs.h"
#include "cli/command.h"
#include "format/walk.h"
#include "text/lex.h"

static struct gprof_request request;
static int symbol_rule;
static uint64_t load_address;

static void set_address(const struct option_spec *option, const char *value)
{
    struct span text = span_of(value);

    lex_literal(&text, "0x");
    if (!lex_hex(&text, option->target) || text.size)
        option_refuse(option, value, "a hexadecimal address");
}

static void set_part(const struct option_spec *option, const char *value)
{
    unsigned *parts = option->target;

    if (value)
        usage_error("-%c%s: choosing functions by a symspec is not supported", option->letter,
                    value);
    *parts |= option->letter == 'p' || option->letter == 'P' ? PART_FLAT : PART_GRAPH;
}

/* clang-format off */
static const struct view views[] = {
    [FUNCTIONS] = {"functions",
        "self_s incl_s calls recursive_calls self_s_per_call incl_s_per_call function cycle source",
        "the flat profile: time and calls by function", VIEW_RENAMED},
    [GRAPH] = {"graph", "self_s incl_s calls recursive_calls function cycle index source",
        "the call graph's entries, whole cycles included", VIEW_RENAMED},
    /* A sequence only because it is sorted here, and faster. */
    [CALLS] = {"calls", "calls incl_s caller callee source", "who calls whom",
        VIEW_SEQUENCE | VIEW_RENAMED},
    [META] = META_VIEW,
    {0},
};

static const struct option_group address_options = {"Symbols", (const struct option_spec[]){
    {"symbols", 0, "WHICH", "all, or only those that gprof keeps (the default for --report)",
     set_choice, .target = &symbol_rule, .choices = "all gprof"},
    {"load-address", 0, "ADDRESS", "where the executable was loaded, if gmon.out holds run-time "
     "addresses", set_address, .target = &load_address},
    {0},
}};

static const struct option_group name_options = {"Symbols", (const struct option_spec[]){
    {"display-unused-functions", 'z', NULL, "also list functions with neither time nor calls",
     set_flag, .target = &request.with_unused},
    {"no-demangle", 0, NULL, "leave C++ and Rust names as the executable has them",
     .set = NULL},
    
    {0},
}};

static const struct option_group report_options = {"Report", (const struct option_spec[]){
    {"report", 0, NULL, .help = "write the report of gprof -b instead of a table"},
    {"flat-profile", 'p', NULL, "write the flat profile", set_part, .target = &request.asked_parts},
    {"graph", 'q', NULL, "write the call graph", set_part, .target = &request.asked_parts},
    {"no-flat-profile", 'P', NULL, "leave out the flat profile",
     set_part, .target = &request.refused_parts},
    {"no-graph", 'Q', NULL, "leave out the call graph", set_part, .target = &request.refused_parts},
    {"brief", 'b', NULL, .help = NULL},
    {0},
}};

/* To gprof, "-pq" is -p for the function q. That is refused rather than read as two flags. */
static const struct option_group gprof_options = {"Report", (const struct option_spec[]){
    {"brief", 'b', NULL, .help = "leave out the explanations, as is always done"},
    {"demangle", 0, NULL, .help = NULL},
    {"flat-profile", 'p', "[=SYMSPEC]", "write the flat profile (no SYMSPEC is supported)",
     set_part, .target = &request.asked_parts},
    {"graph", 'q', "[=SYMSPEC]", "write the call graph", set_part, .target = &request.asked_parts},
    {"no-flat-profile", 'P', "[=SYMSPEC]", "leave out the flat profile",
     set_part, .target = &request.refused_parts},
    {"no-graph", 'Q', "[=SYMSPEC]", "leave out the call graph",
     set_part, .target = &request.refused_parts},
    {0},
}};

static const struct tool gprof_flat = {
    "gprof-flat", "[PROGRAM] [FILE]...",
    "Turn gmon.out files and gprof reports into tables.",
    (const struct option_group *const[]){
        &view_options, &table_options, &sort_options, &filter_options, &address_options,
        &name_options, &symbol_options, &substitution_options,
        &report_options, &input_options, &general_options, NULL},
    views,
    .examples = (const struct example[]){
        {"the ten hottest functions of the last run", "gprof-flat -n 10 ./prog gmon.out"},
        {"who calls a function", "gprof-flat -v calls -w callee=parse ./prog gmon.out"},
        {"many runs, summed", "gprof-flat ./prog runs.tar.zst"},
        {"the second of two reports pasted into a mail", "gprof-flat mail.txt#2"},
        {0},
    },
};

static const struct tool gprof = {
    "gprof", "[PROGRAM [GMON]...]", "Print the flat profile and the call graph of a program.",
    .groups = (const struct option_group *const[]){
        &gprof_options, &name_options, &link_options, NULL},
};
/* clang-format on */

/* All gmon.out files of a run are summed, and so come out after any printed reports. */
struct sum {
    const struct input_settings *input;
    struct executable executable; /* its path is NULL if none was given */
    struct recording recording;
    struct names files;
};

static void read_gmon(struct input *in, void *context)
{
    struct sum *sum = context;
    struct recording recording = {0};

    if (!sum->executable.path) {
        input_error_at(in, 0,
                       "a gmon.out file holds only addresses, and needs the ELF executable that "
                       "wrote it as the first operand: %s PROGRAM %s",
                       diag_program(), in->name);
    } else if (gmon_read(in, &sum->executable, &recording)) {
        await_turn();

        const char *obstacle = recording_add(&sum->recording, &recording);

        if (obstacle)
            input_error_at(in, 0, "cannot be added to the files before it: %s", obstacle);
        else
            names_add(&sum->files, in->source);
    }
    recording_free(&recording);
}

static void read_report(struct input *in, void *context)
{
    (void)context;
    read_printed(in, &request);
}

static void write_sum(struct sum *sum)
{
    struct gprof_graph graph;

    arcs_merge(&sum->recording.arcs);
    graph_build(&graph, &sum->recording, &sum->executable.symbols, sum->executable.rule);
    if (request.views)
        graph_tabulate(&graph, &request, &sum->executable, &sum->files);
    else
        graph_report(&graph, &request, &sum->executable, sum->files.items[0]);
    graph_free(&graph);
}

static void read_operands(struct sum *sum, const char *program, const char *const *files,
                          size_t count)
{
    static const char *const usual_file[] = {"gmon.out"};
    const struct reader readers[] = {
        {&format_gmon, read_gmon},
        {&format_gprof_report, read_report},
        {program ? &format_old_gmon : NULL, read_gmon},
        {0},
    };

    if (program && count == 0) {
        files = usual_file;
        count = COUNT_OF(usual_file);
    }
    if (!program || executable_open(&sum->executable, program))
        walk(files, count, sum->input, readers, sum);
    if (sum->files.count)
        write_sum(sum);
    executable_close(&sum->executable);
    recording_free(&sum->recording);
    names_free(&sum->files);
}

int main(int argc, char **argv)
{
    const bool is_link = command_is_named(argv, gprof.name);
    const struct command *command = command_start(is_link ? &gprof : &gprof_flat, argc, argv);
    const bool is_report = is_link || command_has(command, "report");
    struct sum sum = {&command->settings->input,
                      .executable.rule = is_report ? SYMBOLS_GPROF : SYMBOLS_ALL};

    if (is_report)
        command_forbid(command,
                       "top sort match exclude where short-names mod-funcname mod-filename",
                       "cannot be combined with --report");
    else
        command_forbid(command, "flat-profile graph no-flat-profile no-graph", "needs --report");
    for (const struct argument *given = command->arguments;
         given < command->arguments + command->argument_count; given++)
        if (given->option && given->option->name && strstr(given->option->name, "demangle"))
            request.keeps_mangling = given->option->name[0] == 'n';
    request.views = is_report ? NULL : views;
    if (command_has(command, "symbols"))
        sum.executable.rule = (enum symbol_rule)symbol_rule;
    sum.executable.has_load_address = command_has(command, "load-address");
    sum.executable.start = load_address;
    if (command->operand_count && (is_link || is_executable(command->operands[0])))
        read_operands(&sum, command->operands[0], command->operands + 1,
                      command->operand_count - 1);
    else
        read_operands(&sum, is_link ? "a.out" : NULL, command->operands, command->operand_count);
    return command_finish();
}
