/* What a report has lost: rows that were left out, and names that were cut at the right edge. */
#include "gprof-flat/printed/model.h"

/* Sorted, so that a cut name finds those that it is the start of. */
struct entry_names {
    struct span *names;
    size_t count;
};

static int compare_spans(const void *a, const void *b)
{
    return span_compare(*(const struct span *)a, *(const struct span *)b);
}

static struct entry_names sort_entry_names(const struct printed_report *report)
{
    const struct entry_names sorted = {ecalloc(report->entry_count, sizeof *sorted.names),
                                       report->entry_count};

    for (size_t i = 0; i < sorted.count; i++)
        sorted.names[i] = report->functions[report->entries[i].function].label.name;
    qsort(sorted.names, sorted.count, sizeof *sorted.names, compare_spans);
    return sorted;
}

/* How many names start so, counting no further than 2. The first is stored in `whole`. */
static size_t complete(const struct entry_names *sorted, struct span start, struct span *whole)
{
    size_t low = 0, count = 0;

    for (size_t high = sorted->count; low < high;) {
        const size_t middle = low + (high - low) / 2;

        if (span_compare(sorted->names[middle], start) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    while (count < 2 && low + count < sorted->count &&
           span_equal(span_take(sorted->names[low + count], start.size), start))
        count++;
    if (count)
        *whole = sorted->names[low];
    return count;
}

/* Without indexes an arc's two lines cannot be paired, so the callee's entry is believed. */
static bool is_among_callers(const struct printed_function *callee,
                             const struct entry_names *sorted)
{
    struct span whole;

    if (callee->label.index)
        return callee->has_all_callers || callee->has_cut_callers;
    return complete(sorted, callee->label.name, &whole) != 0;
}

/* Keeps the arcs of which an excerpt holds only the caller's side. */
static void add_one_sided_calls(struct printed_report *report, const struct entry_names *sorted)
{
    struct pairs known = {0};

    for (size_t i = 0; i < report->calls.count; i++)
        if (!report->functions[report->calls.items[i].callee].has_all_callers)
            pairs_add(&known, report->calls.items[i].caller, report->calls.items[i].callee);
    for (size_t i = 0; i < report->callee_lines.count; i++) {
        const struct gprof_call *call = &report->callee_lines.items[i];

        report->functions[call->callee].calls_seen += (uint64_t)call->count;
        if (!is_among_callers(&report->functions[call->callee], sorted) &&
            pairs_find(&known, call->caller, call->callee) == NO_ID) {
            pairs_append(&known, call->caller, call->callee);
            *calls_append(&report->calls) = *call;
        }
    }
    pairs_free(&known);
    free(report->callee_lines.items);
    report->callee_lines = (struct calls){0};
}

static void settle_calls(struct printed_report *report)
{
    const bool has_cut_names = report->function_count > report->indexes.count;
    const struct entry_names sorted =
        has_cut_names ? sort_entry_names(report) : (struct entry_names){0};

    add_one_sided_calls(report, &sorted);
    for (size_t i = 0; i < report->function_count; i++) {
        struct printed_function *function = &report->functions[i];
        struct span whole;

        if (!function->label.index && complete(&sorted, function->label.name, &whole) == 1)
            function->label.name = whole;
    }
    free(sorted.names);
}

static void note_missing_entries(const struct printed_report *report)
{
    for (size_t i = 0; i < report->entry_count; i++) {
        const struct graph_entry *entry = &report->entries[i];
        const struct printed_function *function = &report->functions[entry->function];

        if (!function->has_all_callers || function->calls_seen > all_calls(&entry->figures))
            input_loss(report->in, 0, "the arcs into %.*s do not add up to its calls",
                       SPAN_QUOTE(function->label.name));
    }
    for (size_t i = 0; i < report->function_count; i++) {
        const struct printed_function *function = &report->functions[i];

        if (!function->has_entry && function->calls_seen && function->label.index &&
            !function->label.is_unlisted)
            input_loss(report->in, 0, "the call graph lacks the entry of %.*s",
                       SPAN_QUOTE(function->label.name));
    }
}

static bool are_multiples(const struct printed_report *report, int64_t unit)
{
    for (size_t i = 0; i < report->row_count; i++)
        if (report->rows[i].figures.cumulative.units % unit)
            return false;
    return true;
}

/* What the running sum's last digit is worth. Cycles may have been printed in thousands. */
static double last_digit(const struct printed_report *report)
{
    struct decimal digit = {1, report->row_count ? report->rows->figures.cumulative.scale : 0};

    if (span_is(report->dimension, "seconds"))
        return 0.01;
    while (digit.units < INT64_MAX / 10 && are_multiples(report, digit.units * 10))
        digit.units *= 10;
    return decimal_to_double(digit);
}

/* The running sum grows by each row's own time, give or take the rounding of three figures. */
static void note_missing_rows(const struct printed_report *report)
{
    const double most_of_the_time = 90;
    double before = 0, percent = 0;
    const double rounding = 2 * last_digit(report);

    for (size_t i = 0; i < report->row_count; i++) {
        const struct flat_figures *row = &report->rows[i].figures;
        const double cumulative = decimal_to_double(row->cumulative);

        if (is_known(row->self) && cumulative - before - decimal_to_double(row->self) > rounding)
            input_loss(report->in, 0, "the flat profile lacks rows above %.*s",
                       SPAN_QUOTE(report->rows[i].label.name));
        before = cumulative;
        percent += decimal_to_double(row->percent);
    }
    if (percent > 0 && percent < most_of_the_time)
        input_loss(report->in, 0, "the flat profile's rows hold only %.0f%% of the time", percent);
}

void printed_settle(struct printed_report *report)
{
    printed_end_entry(report);
    settle_calls(report);
    note_missing_rows(report);
    note_missing_entries(report);
}
