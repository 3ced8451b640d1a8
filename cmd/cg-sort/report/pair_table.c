/* The report's two tables: files with their functions, and functions with their files. */
#include "cg-sort/report/columns.h"

#include <math.h>

/* A pair of file and function that is above the threshold. */
struct pair_member {
    struct span outer, inner;
    const int64_t *outer_counts, *counts;
};

struct pair_table {
    struct cg_report *page;
    bool is_by_file;
    struct tally groups;         /* by the outer name's id; only those with a member */
    struct pair_member *members; /* sorted, so those of a group are together */
    size_t count, capacity;
    struct count_widths columns;
};

static struct pair oriented(const struct pair_table *table, uint32_t entry)
{
    const struct pair key = tally_pair(&table->page->sums->pairs, entry);

    return table->is_by_file ? key : (struct pair){key.second, key.first};
}

static bool is_above_threshold(const struct cg_report *page, uint32_t entry)
{
    const size_t event = page->sorted.items[0];
    const double cutoff = page->options->threshold * fabs((double)page->sums->totals[event]) / 100;

    return (long double)count_magnitude(tally_counts(&page->sums->pairs, entry)[event]) >= cutoff;
}

/* A group's counts include those of its pairs below the threshold. */
static void collect(struct pair_table *table, bool *is_shown)
{
    const struct report_totals *sums = table->page->sums;

    for (uint32_t entry = 0; entry < tally_size(&sums->pairs); entry++)
        is_shown[oriented(table, entry).first] |= is_above_threshold(table->page, entry);
    for (uint32_t entry = 0; entry < tally_size(&sums->pairs); entry++) {
        const uint32_t outer = oriented(table, entry).first;

        if (is_shown[outer] &&
            !tally_add(&table->groups, KEY(outer), tally_counts(&sums->pairs, entry)))
            table->page->has_overflowed = true;
    }
    for (uint32_t entry = 0; entry < tally_size(&sums->pairs); entry++) {
        const struct pair key = oriented(table, entry);

        if (!is_above_threshold(table->page, entry))
            continue;
        RESERVE(table->members, table->capacity, table->count + 1);
        table->members[table->count++] = (struct pair_member){
            totals_text(sums, key.first), totals_text(sums, key.second),
            tally_counts(&table->groups, tally_entry(&table->groups, KEY(key.first))),
            tally_counts(&sums->pairs, entry)};
    }
}

static int compare_counts(const struct cg_report *page, const int64_t *a, const int64_t *b)
{
    for (size_t i = 0; i < page->sorted.count; i++) {
        const uint64_t first = count_magnitude(a[page->sorted.items[i]]);
        const uint64_t second = count_magnitude(b[page->sorted.items[i]]);

        if (first != second)
            return first > second ? -1 : 1;
    }
    return 0;
}

/* Ties go by name, from Z to A. */
static int compare_members(const void *first, const void *second, void *page)
{
    const struct pair_member *a = first, *b = second;
    const bool is_one_group = a->outer_counts == b->outer_counts;
    const int order = is_one_group ? compare_counts(page, a->counts, b->counts)
                                   : compare_counts(page, a->outer_counts, b->outer_counts);

    if (order)
        return order;
    return is_one_group ? span_compare(b->inner, a->inner) : span_compare(b->outer, a->outer);
}

static bool opens_group(const struct pair_table *table, size_t member)
{
    return member == 0 || member == table->count ||
           table->members[member].outer_counts != table->members[member - 1].outer_counts;
}

static void fit_columns(struct pair_table *table)
{
    const size_t width = table->page->sums->events.count;
    struct extent counts = {0}, sums = {0};
    int64_t running[LIMIT_EVENTS] = {0};

    for (size_t i = 0; i < table->count; i++) {
        extent_widen(&counts, table->members[i].counts, width);
        if (opens_group(table, i)) {
            page_add(table->page, running, table->members[i].outer_counts);
            extent_widen(&counts, table->members[i].outer_counts, width);
            extent_widen(&sums, running, width);
        }
    }
    columns_fit(&table->columns, table->page, &counts, &sums);
}

static void put_member(struct pair_table *table, size_t i, int64_t *running)
{
    const struct pair_member *member = &table->members[i];
    struct cg_report *page = table->page;
    const bool is_whole_group = opens_group(table, i) && opens_group(table, i + 1) &&
                                memcmp(member->counts, member->outer_counts,
                                       page->sums->events.count * sizeof *member->counts) == 0;

    if (opens_group(table, i)) {
        page_add(page, running, member->outer_counts);
        put_string(&page->text, table->is_by_file ? "< " : "> ");
        put_counts(page, &table->columns, member->outer_counts, running);
        put_char(&page->text, ' ');
        put_span(&page->text, member->outer);
        put_string(&page->text, is_whole_group ? ":" : ":\n");
    }
    if (!is_whole_group) {
        put_string(&page->text, "  ");
        put_counts(page, &table->columns, member->counts, NULL);
        put_string(&page->text, "   ");
    }
    put_span(&page->text, member->inner);
    put_string(&page->text, opens_group(table, i + 1) ? "\n\n" : "\n");
}

void put_pair_table(struct cg_report *page, bool is_by_file, bool *is_shown)
{
    struct pair_table table = {page, is_by_file, .groups = {.width = page->sums->events.count}};
    int64_t running[LIMIT_EVENTS] = {0};

    collect(&table, is_shown);
    if (table.count)
        qsort_r(table.members, table.count, sizeof *table.members, compare_members, page);
    fit_columns(&table);
    put_title(&page->text, is_by_file ? "File:function summary" : "Function:file summary",
              SPAN(""));
    put_string(&page->text, "  ");
    put_event_names(page, &table.columns);
    put_string(&page->text, is_by_file ? " file:function\n\n" : " function:file\n\n");
    for (size_t i = 0; i < table.count; i++)
        put_member(&table, i, running);
    tally_free(&table.groups);
    free(table.members);
}
