/* prof-diff: what changed between two profiles, and a gate on it. */
#include "prof-diff/compare.h"

#include "base/diag.h"
#include "text/lex.h"

static const char *chosen_cost, *chosen_labels;
static bool normalizes;
static struct gate chosen_gate;

/* Returns what follows the number. */
static struct span parse_amount(const struct option_spec *option, const char *value)
{
    struct span rest = span_of(value);

    if (lex_peek(rest) == '-' || !lex_scientific(&rest, option->target))
        option_refuse(option, value, "a number of 0 or more");
    return rest;
}

static void set_limit(const struct option_spec *option, const char *value)
{
    struct span rest = parse_amount(option, value);

    chosen_gate.limit_text = value;
    chosen_gate.is_percent = lex_char(&rest, '%');
    if (rest.size)
        option_refuse(option, value, "a number, or one with %");
}

static void set_amount(const struct option_spec *option, const char *value)
{
    if (parse_amount(option, value).size)
        option_refuse(option, value, "a number in the cost's unit");
}

/* clang-format off */
static const struct view views[] = {
    {"diff", "delta old new change_pct LABELS", "the rows that changed, the greatest change first",
     VIEW_FILTERED},
    {0},
};

static const struct option_group comparison_options = {"Comparison", (const struct option_spec[]){
    {"cost", 0, "NAME", "the column to compare (default: the first)",
     set_string, &chosen_cost, .offer = OFFER_COSTS},
    {"by", 0, "A,B", "the labels that rows pair up by (default: function, stack or caller,callee)",
     set_string, &chosen_labels, .offer = OFFER_LABELS},
    {"normalize", 0, NULL, "scale OLD to the total of NEW", set_flag, .target = &normalizes},
    {0},
}};

static const struct option_group gate_options = {"Gate", (const struct option_spec[]){
    {"fail-above", 0, "N[%]", "end with status 3 if the total grew by more",
     set_limit, .target = &chosen_gate.limit},
    {"each", 0, NULL, "test every row instead of the total",
     set_flag, .target = &chosen_gate.is_for_each},
    {"min-delta", 0, "N", "let growth of less than N pass",
     set_amount, .target = &chosen_gate.min_delta},
    {0},
}};

static const struct tool prof_diff = {
    "prof-diff", "OLD NEW",
    "Compare two profiles, reports or tables, and fail a build on a regression. With --snapshot "
    "A,B, compare two snapshots of one Massif profile.",
    (const struct option_group *const[]){
        &comparison_options, &gate_options, &table_options, &filter_options, &stack_options,
        &symbol_options, &substitution_options, &reader_options, &tsv_options, &input_options,
        &general_options, NULL},
    views,
    (const struct example[]){
        {"the ten greatest changes", "prof-diff -n 10 main.callgrind branch.callgrind"},
        {"a gate in CI", "prof-diff --fail-above 2% main.callgrind branch.callgrind"},
        {"what grew between two snapshots", "prof-diff -v stacks --snapshot 10,last massif.out"},
        {"two reports in one mail", "prof-diff 'mail.txt#1' 'mail.txt#2'"},
        {0},
    },
};
/* clang-format on */

static void choose_snapshots(const struct command *command, struct side sides[SIDE_COUNT])
{
    struct span pair = span_of(command_value(command, "snapshot"));

    if (!span_find_byte(pair, ','))
        return;
    sides[OLD].snapshot = lex_until(&pair, ',');
    sides[NEW].snapshot = pair;
    if (!sides[OLD].snapshot.size || !pair.size || span_find_byte(pair, ','))
        usage_error("--snapshot: expected one snapshot, or A,B for the two sides");
}

static void choose_operands(const struct command *command, struct side sides[SIDE_COUNT])
{
    const size_t count = command->operand_count;
    const bool has_snapshots = sides[OLD].snapshot.size != 0;

    if (count > SIDE_COUNT || (count < SIDE_COUNT && !has_snapshots))
        usage_error("expected OLD and NEW, or one file and --snapshot A,B; see prof-diff --help");
    sides[OLD].operand = count ? command->operands[0] : "-";
    sides[NEW].operand = count ? command->operands[count - 1] : "-";
    if (!has_snapshots && strcmp(sides[OLD].operand, "-") == 0 &&
        strcmp(sides[NEW].operand, "-") == 0)
        usage_error("standard input can be only one of OLD and NEW");
}

static void check_options(const struct command *command)
{
    if (!chosen_gate.limit_text)
        command_forbid(command, "each min-delta", "needs --fail-above");
    else if (!chosen_gate.is_for_each)
        command_forbid(command, "normalize", "makes the totals equal, so its gate needs --each");
    if (strchr(command_value(command, "view"), ','))
        usage_error("--view: one view is compared at a time");
}

int main(int argc, char **argv)
{
    const struct command *command = command_start(&prof_diff, argc, argv);
    struct side sides[SIDE_COUNT] = {0};
    struct gate gate = chosen_gate;
    struct terms terms = {.has_cost = chosen_cost != NULL,
                          .has_by = chosen_labels != NULL,
                          .is_gate = gate.limit_text != NULL};

    check_options(command);
    choose_snapshots(command, sides);
    choose_operands(command, sides);
    put_string(&terms.cost, chosen_cost ? chosen_cost : "");
    put_string(&terms.by, chosen_labels ? chosen_labels : "");
    if (load_sides(sides, &terms, command))
        compare(sides, views, &gate, normalizes);
    for (size_t i = 0; i < SIDE_COUNT; i++)
        side_free(&sides[i]);
    /* The verdict follows the table, where the reader of a log looks first. */
    command_finish();
    gate_conclude(&gate, buffer_string(&terms.cost));
    buffer_free(&terms.cost);
    buffer_free(&terms.by);
    return (int)diag_status();
}
