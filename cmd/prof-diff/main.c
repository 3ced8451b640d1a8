/* prof-diff: what changed between two profiles, and a gate on it. */
#include "prof-diff/report.h"
#include "prof-diff/runs.h"

#include "base/diag.h"
#include "text/lex.h"

static bool normalizes;
static struct gate chosen_gate;

/* Returns what follows the number. */
static struct span parse_amount(const struct option_spec *option, const char *value,
                                struct decimal *amount)
{
    struct span rest = span_of(value);

    if (lex_peek(rest) == '-' || !lex_scientific(&rest, amount))
        option_refuse(option, value, "a number of 0 or more");
    return rest;
}

static void add_limit(const struct option_spec *option, const char *value)
{
    if (chosen_gate.limit_count == MOST_LIMITS)
        usage_error("--fail-above: more than %d limits", MOST_LIMITS);

    struct limit *limit = &chosen_gate.limits[chosen_gate.limit_count++];
    struct span rest = parse_amount(option, value, &limit->amount);

    limit->text = value;
    limit->is_percent = lex_char(&rest, '%');
    if (rest.size)
        option_refuse(option, value, "a number, or one with %");
}

static void set_amount(const struct option_spec *option, const char *value)
{
    if (parse_amount(option, value, option->target).size)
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
      .offer = OFFER_COSTS},
    {"by", 0, "A,B", "the labels that rows pair up by (default: function, stack or caller,callee)",
      .offer = OFFER_LABELS},
    {"runs", 0, NULL, "each side is repeated runs: compare their medians, and test for noise",
     set_flag, .target = &chosen_gate.is_of_runs},
    {"normalize", 0, NULL, "scale OLD to the total of NEW", set_flag, .target = &normalizes},
    {0},
}};

static const struct option_group gate_options = {"Gate", (const struct option_spec[]){
    {"fail-above", 0, "N[%]", "end with status 3 if the total grew by more; may be repeated",
     .set = add_limit},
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
        &comparison_options, &gate_options, &table_options, &sort_options, &filter_options, &stack_options,
        &symbol_options, &substitution_options, &reader_view_options, &reader_options, &tsv_options, &input_options,
        &general_options, NULL},
    views,
    (const struct example[]){
        {"the ten greatest changes", "prof-diff -n 10 main.callgrind branch.callgrind"},
        {"a gate in CI", "prof-diff --fail-above 2% main.callgrind branch.callgrind"},
        {"one that noise does not trip", "prof-diff --runs --fail-above 2% main/ branch/"},
        {"what grew between two snapshots", "prof-diff -v stacks --snapshot 10,last massif.out"},
        {"two reports in one mail", "prof-diff 'mail.txt#1' 'mail.txt#2'"},
        {0},
    },
    .tolerated = "min-share",
};
/* clang-format on */

static void check_usage(const struct command *command)
{
    const bool has_snapshots = strchr(command_value(command, "snapshot"), ',');

    if (command->operand_count > SIDE_COUNT ||
        (command->operand_count < SIDE_COUNT && !has_snapshots))
        usage_error("expected OLD and NEW, or one file and --snapshot A,B; see prof-diff --help");
    if (has_snapshots)
        command_forbid(command, "runs", "takes one snapshot of each run, not --snapshot A,B");
    if (!chosen_gate.limit_count)
        command_forbid(command, "each min-delta", "needs --fail-above");
    else if (!chosen_gate.is_for_each)
        command_forbid(command, "normalize", "makes the totals equal, so its gate needs --each");
}

/* The message follows the table, where the reader of a log looks first. */
static void finish(struct gate *gate, struct breakdown_terms *terms)
{
    command_finish();
    gate_conclude(gate, buffer_string(&terms->cost));
}

static void compare_runs(const struct command *command, struct gate *gate)
{
    struct breakdown_terms terms;

    check_sides(command, command->operands[OLD], command->operands[NEW]);
    breakdown_terms_of(&terms, command);
    write_runs(command, &terms, views, gate);
    finish(gate, &terms);
    breakdown_terms_close(&terms);
}

static void compare_sums(const struct command *command, struct gate *gate)
{
    const size_t count = command->operand_count;
    struct comparison comparison;
    struct diff diff;

    comparison_open(&comparison, command, count ? command->operands[0] : "-",
                    count ? command->operands[count - 1] : "-");
    comparison.is_gate = gate->limit_count != 0;
    comparison.tests_rows = gate->is_for_each;
    if (comparison_load(&comparison)) {
        if (diff_open(&diff, &comparison, 0, normalizes))
            write_diff(&comparison, &diff, views, gate);
        diff_close(&diff);
    }
    finish(gate, comparison.terms);
    comparison_close(&comparison);
}

int main(int argc, char **argv)
{
    const struct command *command = command_start(&prof_diff, argc, argv);
    struct gate gate = chosen_gate;

    check_usage(command);
    (gate.is_of_runs ? compare_runs : compare_sums)(command, &gate);
    return (int)diag_status();
}
