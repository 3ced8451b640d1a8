/* What a report has lost: rows that were left out, and names that were cut at the right edge. */
#include "listing.h"

#include <inttypes.h>

/* Sorted, so that a cut name finds those that it is the start of. */
struct entry_names {
    struct span *names;
    size_t count;
};

static int compare_spans(const void *a, const void *b)
{
    return span_compare(*(const struct span *)a, *(const struct span *)b);
}

static struct entry_names sort_entry_names(const struct listing *listing)
{
    const struct entry_names sorted = {ecalloc(listing->entry_count, sizeof *sorted.names),
                                       listing->entry_count};

    for (size_t i = 0; i < sorted.count; i++)
        sorted.names[i] = listing->functions[listing->entries[i].function].label.name;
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

/*
 * Without indexes, an arc's two lines cannot be paired. An entry lists all its callers, though, so
 * the line among the callees is needed only where the callee has no entry.
 */
static bool is_counted_elsewhere(const struct listing *listing, uint32_t arc,
                                 const struct entry_names *sorted)
{
    const struct function *callee = &listing->functions[listing->arcs.items[arc].second];
    struct span whole;

    if (listing->sightings[arc] & SEEN_AS_CALLER)
        return false;
    if (!callee->label.index)
        return complete(sorted, callee->label.name, &whole) != 0;
    return callee->has_cut_callers ||
           (callee->has_all_callers && listing->sightings[arc] == SEEN_AFTER_GAP);
}

static void settle_arcs(struct listing *listing)
{
    const struct entry_names sorted = sort_entry_names(listing);

    for (uint32_t arc = 0; arc < listing->arcs.count; arc++)
        if (is_counted_elsewhere(listing, arc, &sorted))
            listing->calls[arc].count = UNCOUNTED;
    for (size_t i = 0; i < listing->function_count; i++) {
        struct function *function = &listing->functions[i];
        struct span whole;

        if (!function->label.index && complete(&sorted, function->label.name, &whole) == 1)
            function->label.name = whole;
    }
    free(sorted.names);
}

static void note_missing_entries(const struct listing *listing)
{
    for (size_t i = 0; i < listing->function_count; i++) {
        const struct function *function = &listing->functions[i];

        if (function->has_entry && !function->has_all_callers)
            input_note(listing->in, 0, "the callers of %.*s do not add up to its calls",
                       SPAN_QUOTE(function->label.name));
        else if (!function->has_entry && function->is_called && function->label.index &&
                 !function->label.is_unlisted)
            input_note(listing->in, 0, "the call graph lacks the entry of %.*s",
                       SPAN_QUOTE(function->label.name));
    }
}

/* The running sum grows by each row's own time, give or take the rounding of three figures. */
static void note_missing_rows(const struct listing *listing)
{
    const double rounding = decimal_to_double(listing->rounding), most_of_the_time = 90;
    double before = 0, percent = 0;

    for (size_t i = 0; i < listing->row_count; i++) {
        const struct flat_figures *row = &listing->rows[i].figures;
        const double cumulative = decimal_to_double(row->cumulative);

        if (is_known(row->self) && cumulative - before - decimal_to_double(row->self) > rounding)
            input_note(listing->in, 0, "the flat profile lacks rows above %.*s",
                       SPAN_QUOTE(listing->rows[i].label.name));
        before = cumulative;
        percent += decimal_to_double(row->percent);
    }
    if (percent > 0 && percent < most_of_the_time)
        input_note(listing->in, 0, "the flat profile's rows hold only %.0f%% of the time", percent);
}

void listing_settle(struct listing *listing)
{
    listing_end_entry(listing);
    settle_arcs(listing);
    note_missing_rows(listing);
    note_missing_entries(listing);
}
