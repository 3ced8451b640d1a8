/* gprof-flat: gmon.out files and gprof reports as tables, or as gprof's report. */
#include "gprof-flat/detect.h"
#include "gprof-flat/gmon/file.h"
#include "gprof-flat/request.h"

#include "base/diag.h"
#include "base/jobs.h"
#include "cli/command.h"
#include "format/walk.h"
#include "text/demangle.h"
#include "text/lex.h"

#include <ctype.h>

#define SUM_FILE "gmon.sum"

static struct gprof_request request = {.width = 80};
static int symbol_rule;
static uint64_t load_address;

static void set_address(const struct option_spec *option, const char *value)
{
    struct span text = span_of(value);

    lex_literal(&text, "0x");
    if (!lex_hex(&text, option->target) || text.size)
        option_refuse(option, value, "a hexadecimal address");
}

/* A capital letter excludes what its small one includes, but for -e and -f. */
static void add_symspec(const struct option_spec *option, const char *value)
{
    const int letter = tolower(option->letter);
    struct symspec symspec = {value, CHOICE_GRAPH, strchr("PQNeEk", option->letter) != NULL};

    if (letter == 'k' && !strchr(value, '/'))
        option_refuse(option, value, "CALLER/CALLEE");
    if (letter == 'p')
        symspec.choices = CHOICE_FLAT;
    else if (letter == 'n')
        symspec.choices = CHOICE_TIME;
    else if (letter == 'k' || (letter == 'q' && strchr(value, '/')))
        symspec.choices = CHOICE_ARC;
    else if (strchr("EF", option->letter))
        symspec.choices |= CHOICE_TIME;
    symspecs_add(&request.symspecs, symspec);
}

/* With a symspec, -P and -Q ask for their part too. */
static void set_part(const struct option_spec *option, const char *value)
{
    const int letter = tolower(option->letter);
    const unsigned part = letter == 'p' ? PART_FLAT : letter == 'q' ? PART_GRAPH : PART_SUM;

    if (value)
        add_symspec(option, value);
    if (value || letter == option->letter) {
        request.asked_parts |= part;
    } else {
        request.asked_parts &= ~part;
        request.refused_parts |= part;
    }
}

static void set_style(const struct option_spec *option, const char *value)
{
    set_choice(option, value ? value : "auto");
}

/* It also undoes the shared --demangle, which is the first of its group. */
static void keep_mangling(const struct option_spec *option, const char *value)
{
    (void)option;
    clear_flag(symbol_options.options, value);
    request.style = STYLE_NONE;
}

/* clang-format off */
static struct view views[] = {
    [FUNCTIONS] = {"functions",
        "self_s incl_s calls recursive_calls self_s_per_call incl_s_per_call function cycle source",
        "the flat profile: time and calls by function", VIEW_RENAMED},
    [GRAPH] = {"graph", "self_s incl_s calls recursive_calls function cycle index source",
        "the call graph's entries, whole cycles included", VIEW_RENAMED},
    /* A sequence only because it is sorted here, which is faster; see make_request. */
    [CALLS] = {"calls", "calls incl_s caller callee source", "who calls whom",
        VIEW_SEQUENCE | VIEW_RENAMED},
    [LINES] = {"lines", "self_s file line function source", "time by source line", VIEW_RENAMED},
    [META] = META_VIEW,
    {0},
};

static const struct option_group rule_options = {"Symbols", (const struct option_spec[]){
    {"symbols", 0, "WHICH", "all, or only those that gprof keeps (the default for --report)",
     set_choice, .target = &symbol_rule, .choices = "all gprof"},
    {0},
}};

static const struct option_group executable_options = {"Symbols", (const struct option_spec[]){
    {"load-address", 0, "ADDRESS", "where the executable was loaded, if gmon.out holds run-time "
     "addresses", set_address, .target = &load_address},
    {"display-unused-functions", 'z', NULL, "also list functions with neither time nor calls",
     set_flag, .target = &request.with_unused},
    {"no-demangle", 0, NULL, "leave C++ and Rust names as the executable has them",
     keep_mangling, .target = NULL},
    {0},
}};

static const struct option_group report_options = {"Report", (const struct option_spec[]){
    {"report", 0, NULL, .help = "write the report of gprof -b instead of a table"},
    {"flat-profile", 'p', NULL, "write the flat profile", .set = set_part},
    {"graph", 'q', NULL, "write the call graph", .set = set_part},
    {"no-flat-profile", 'P', NULL, "leave out the flat profile", .set = set_part},
    {"no-graph", 'Q', NULL, "leave out the call graph", .set = set_part},
    {"brief", 'b', NULL, .help = NULL},
    {0},
}};

static const struct option_group gprof_options = {"Report", (const struct option_spec[]){
    {"flat-profile", 'p', "[=SYMSPEC]", "write the flat profile, of these functions only",
     .set = set_part},
    {"graph", 'q', "[=SYMSPEC]", "write the call graph, from these functions down",
     .set = set_part},
    {"no-flat-profile", 'P', "[=SYMSPEC]", "leave out the flat profile, or these functions",
     .set = set_part},
    {"no-graph", 'Q', "[=SYMSPEC]", "leave out the call graph, or these functions",
     .set = set_part},
    {"time", 'n', "SYMSPEC", "in the graph, count only the time from these functions down",
     .set = add_symspec},
    {"no-time", 'N', "SYMSPEC", "in the graph, leave out their time", .set = add_symspec},
    {NULL, 'f', "SYMSPEC", "graph only these functions and those below", .set = add_symspec},
    {NULL, 'F', "SYMSPEC", "the same as -f with -n", .set = add_symspec},
    {NULL, 'e', "SYMSPEC", "give these functions no entry in the graph", .set = add_symspec},
    {NULL, 'E', "SYMSPEC", "the same as -e with -N", .set = add_symspec},
    {NULL, 'k', "FROM/TO", "delete the arcs between two symspecs", .set = add_symspec},
    {"sum", 's', NULL, "write the sum of the files to " SUM_FILE, .set = set_part},
    {"no-static", 'a', NULL, .help = "charge a local function to the one before it"},
    {"width", 'w', "COLUMNS", "the width of the name index (default 80)",
     set_count, .target = &request.width},
    {"demangle", 0, "[=STYLE]", "the language of the names",
     set_style, .target = &request.style, .choices = MANGLING_STYLES},
    {"brief", 'b', NULL, .help = "leave out the explanations, as is always done"},
    {"min-count", 'm', "N", .help = "has no effect on these two tables, as in gprof"},
    {0},
}};

static const struct tool gprof_flat = {
    "gprof-flat", "[PROGRAM] [FILE]...",
    "Turn gmon.out files and gprof reports into tables.",
    (const struct option_group *const[]){
        &view_options, &table_options, &sort_options, &filter_options, &rule_options,
&executable_options, &symbol_options, &substitution_options,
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
        &gprof_options, &executable_options, &link_options, NULL},
};
/* clang-format on */

/* All gmon.out files of a run are summed, and so come out after any printed reports. */
struct sum {
    const struct input_settings *input;
    struct executable executable; /* its path is NULL if none was given */
    struct gmon_recording recording;
    struct names files;
};

static void read_gmon(struct input *in, void *context)
{
    struct sum *sum = context;
    struct gmon_recording recording = {0};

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
    if (request.symspecs.count || request.asked_parts & PART_SUM)
        input_error_at(in, 0, "this is a printed report; symspecs and -s need a gmon.out file");
    else
        read_printed(in, &request);
}

static void write_sum(struct sum *sum)
{
    struct gprof_graph graph;

    arcs_merge(&sum->recording.arcs);

    const struct symspec_selection selection =
        symspecs_apply(&request.symspecs, &sum->executable, &sum->recording.arcs);

    graph_build(&graph, &sum->recording, &sum->executable, &selection);
    free(selection.functions);
    /* The old sum may be the very file that could not be read. */
    if (request.asked_parts & PART_SUM && diag_status() == STATUS_FAILED)
        diag_error(SUM_FILE " is not written, as it would lack what could not be read");
    else if (request.asked_parts & PART_SUM)
        gmon_write(SUM_FILE, &graph, &sum->executable);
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
    free(request.symspecs.items);
}

static void make_request(const struct command *command, bool is_report)
{
    const struct rename_settings *names = &command->settings->names;

    if (is_report)
        command_forbid(command,
                       "top sort match exclude where short-names mod-funcname mod-filename",
                       "cannot be combined with --report");
    else
        command_forbid(command, "flat-profile graph no-flat-profile no-graph", "needs --report");
    request.views = is_report ? NULL : views;
    request.names = names;
    request.are_views_optional = command->settings->wants_everything;
    if (names->demangles)
        request.style = STYLE_AUTO;
    /* Renamed arcs are left to the table to add up and rank. A consumer needs their times apart. */
    if ((names->demangles || names->shortens || names->function) &&
        !command->settings->wants_everything)
        views[CALLS].flags = VIEW_RENAMED;
}

int main(int argc, char **argv)
{
    const bool is_link = command_is_named(argv, gprof.name);
    const struct command *command = command_start(is_link ? &gprof : &gprof_flat, argc, argv);
    const bool is_report = is_link || command_has(command, "report");
    struct sum sum = {&command->settings->input,
                      .executable.rule = is_report ? SYMBOLS_GPROF : SYMBOLS_ALL};

    make_request(command, is_report);
    if (command_has(command, "symbols"))
        sum.executable.rule = (enum symbol_rule)symbol_rule;
    sum.executable.drops_locals = command_has(command, "no-static");
    sum.executable.has_load_address = command_has(command, "load-address");
    sum.executable.start = load_address;
    if (command->operand_count && (is_link || is_executable(command->operands[0])))
        read_operands(&sum, command->operands[0], command->operands + 1,
                      command->operand_count - 1);
    else
        read_operands(&sum, is_link ? "a.out" : NULL, command->operands, command->operand_count);
    return command_finish();
}
