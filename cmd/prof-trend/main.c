/* prof-trend: what changed over a series of profiles, and when. */
#include "prof-trend/views.h"

#include "analysis/series/trend.h"
#include "base/diag.h"

enum { STEPS, GROWTH, SERIES };

/* clang-format off */
static const struct view views[] = {
    [STEPS] = {"steps", "delta before after change_pct function source",
        "lasting changes, and the first run that has each", VIEW_SORTED | VIEW_FILTERED},
    [GROWTH] = {"growth", "delta first last change_pct rising_pct function",
        "first against last; what rises steadily, as a leak does, comes first",
        VIEW_SORTED | VIEW_FILTERED},
    [SERIES] = {"series", "COST function source",
        "each run's total, or the cost of the functions that -m matches",
        VIEW_SEQUENCE | VIEW_FILTERED},
    {0},
};

static const struct option_group series_options = {"Series", (const struct option_spec[]){
    {"cost", 0, "NAME", "the column to follow (default: the first)", .offer = OFFER_COSTS},
    {"by", 0, "A,B", "the labels that rows pair up by (default: function, stack or caller,callee)",
     .offer = OFFER_LABELS},
    {0},
}};

static const struct tool prof_trend = {
    "prof-trend", "[FILE]...",
    "Find the run in which a function got slower, or the function that leaks: in a series of "
    "profiles, reports or tables, or in the snapshots of one Massif profile.",
    (const struct option_group *const[]){
        &view_options, &series_options, &table_options, &sort_options, &filter_options, &stack_options,
        &symbol_options, &substitution_options, &reader_options, &tsv_options, &input_options,
        &general_options, NULL},
    views,
    .examples = (const struct example[]){
        {"on which night it got slower, and where", "prof-trend nightly.tar.zst"},
        {"which of my functions leaks", "prof-trend -v growth --own 'src/' massif.out"},
        {"one function's cost, night by night", "prof-trend -v series -m '^parse$' nightly.tar.zst"},
        {0},
    },
};
/* clang-format on */

static void write_views(const struct command *command, const struct series *series)
{
    const double min_share =
        command_has(command, "min-share") ? command->settings->stacks.min_share : USUAL_TREND_SHARE;

    if (series->run_count < 2 &&
        (view_is_chosen(&views[STEPS]) || view_is_chosen(&views[GROWTH]))) {
        diag_error("%s: one %s is no series; %s", series->runs->source.data,
                   series->runs->snapshot == UNKNOWN ? "run" : "snapshot",
                   series->runs->snapshot == UNKNOWN
                       ? "give several, or a folder, an archive or a table of them"
                       : "give several profiles, or one with several trees (--detailed-freq=1)");
        return;
    }
    if (view_is_chosen(&views[STEPS]))
        write_steps(&views[STEPS], series, min_share);
    if (view_is_chosen(&views[GROWTH]))
        write_growth(&views[GROWTH], series, min_share);
    if (view_is_chosen(&views[SERIES]))
        write_series(&views[SERIES], series, command_has(command, "match"));
}

int main(int argc, char **argv)
{
    const struct command *command = command_start(&prof_trend, argc, argv);
    const size_t count = command->operand_count;
    struct breakdown_terms terms;
    struct series series;

    breakdown_terms_of(&terms, command);
    if (series_load(&series, (struct series_request){command, &terms, "view min-share", true},
                    count ? command->operands : (const char *[]){"-"}, count ? count : 1))
        write_views(command, &series);

    const int status = command_finish();

    series_close(&series);
    breakdown_terms_close(&terms);
    return status;
}
