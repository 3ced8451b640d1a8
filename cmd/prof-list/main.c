/* prof-list: a function's source, with the cost of each line. */
#include "prof-list/listing.h"

enum { USUAL_FUNCTIONS = 5 };

static uint64_t context = 3;

/* clang-format off */
static const struct view views[] = {
    {"lines", "self_COST incl_COST line text function file",
     "each function's source, in line order", VIEW_SEQUENCE | VIEW_FILTERED},
    {0},
};

static const struct option_group listing_options = {"Source", (const struct option_spec[]){
    {"context", 0, "N", "lines of source around each cost (default 3)", set_count, .target = &context},
    {0},
}};

static const struct tool prof_list = {
    "prof-list", "[FILE]...",
    "List the source of the functions that -m matches, or of the five costliest, with each line's "
    "cost.",
    (const struct option_group *const[]){
        &view_options, &table_options, &listing_options, &source_options, &filter_options,
&frame_options, &symbol_options, &substitution_options, &cost_options, &reader_options, &tsv_options,
        &input_options, &general_options, NULL},
    views,
    .examples = (const struct example[]){
        {"the parser, with the cost of its calls", "prof-list -m '^parse' callgrind.out"},
        {"the lines of my own code that hold the heap", "prof-list --own 'src/' massif.out"},
        {"sources that have moved", "prof-list -I ~/src/app perf.data"},
        {"a gprof run", "gprof-flat -v lines ./prog gmon.out | prof-list"},
        {0},
    },
};
/* clang-format on */

int main(int argc, char **argv)
{
    const struct command *command = command_start(&prof_list, argc, argv);
    const uint64_t top = command->settings->tables.top;
    struct line_table lines;
    struct source source;

    source_start(&source, command, "view");
    line_table_open(&lines, command_value_or_null(command, "cost"));
    for (size_t i = 0; i == 0 || i < command->operand_count; i++)
        line_table_load(&lines, &source, command->operands[i]);
    source_finish(&source);
    if (line_table_finish(&lines))
        write_listing(views, &lines, command, context,
                      command_has(command, "match") || top != UINT64_MAX ? SIZE_MAX
                                                                         : USUAL_FUNCTIONS);
    line_table_close(&lines);
    return command_finish();
}
