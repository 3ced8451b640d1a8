/* The report's table of functions, with their callers and callees. */
#include "cg-sort/callgrind_report/rows.h"

#include "text/lex.h"

static struct listed_rows rank_functions(struct callgrind_page *page)
{
    const struct tally *costs = &page->sums->costs;
    struct listed_rows rows = {ecalloc(tally_size(costs), sizeof *rows.items), 0};

    for (uint32_t id = 0; id < tally_size(costs); id++)
        if (page->sums->functions[id].is_listed)
            rows.items[rows.count++] = (struct listed_row){0, id, tally_counts(costs, id)};
    rank_rows(page, &rows);
    return rows;
}

/* `covered` has each event's cost in the rows so far. */
static bool reaches_thresholds(const struct callgrind_page *page, const double *covered)
{
    for (size_t i = 0; i < page->sorted.count; i++) {
        const size_t event = page->sorted.items[i];
        const double threshold = strtod(page->thresholds[i].data, NULL);
        const double total = page->totals[event] > 0 ? (double)page->totals[event] : 1;

        if (covered[event] * 100 / total < threshold)
            return false;
    }
    return !page->lists_all;
}

/* Inclusive costs do not add, so they cover all but the last one's cost. */
static void cover(const struct callgrind_page *page, double *covered, const int64_t *costs)
{
    for (size_t event = 0; event < page->sums->events.count; event++)
        if (is_given(page->sums, costs, event))
            covered[event] = page->options->is_inclusive
                                 ? (double)page->totals[event] - (double)costs[event]
                                 : covered[event] + (double)costs[event];
}

void put_functions(struct callgrind_page *page)
{
    static const struct tally none;
    const struct callgrind_sums *sums = page->sums;
    const int tree = page->options->tree;
    const struct listed_rows functions = rank_functions(page);
    const struct listed_rows callers =
        rank_calls(page, tree & TREE_CALLERS ? &sums->calls : &none, false);
    const struct listed_rows callees =
        rank_calls(page, tree & TREE_CALLEES ? &sums->calls : &none, true);
    double covered[LIMIT_EVENTS] = {0};

    begin_columns(page);
    for (size_t i = 0; i < functions.count; i++)
        widen_columns(page, functions.items[i].costs);
    put_rule(&page->text);
    put_column_heads(page);
    put_string(&page->text, " file:function\n");
    put_rule(&page->text);
    for (size_t i = 0; i < functions.count && !reaches_thresholds(page, covered); i++) {
        const struct listed_row *row = &functions.items[i];
        struct span label = function_label(sums, row->function);

        put_string(&page->text, tree ? "\n" : "");
        put_calls(page, &callers, row->function, " < ", true);
        put_costs(page, row->costs);
        put_string(&page->text, tree ? " *  " : " ");
        put_span(&page->text, label);
        put_object(page, row->function, false);
        put_calls(page, &callees, row->function, " >   ", true);
        names_add(&page->files, lex_until(&label, ':'));
        cover(page, covered, row->costs);
    }
    put_char(&page->text, '\n');
    free(functions.items);
    free(callers.items);
    free(callees.items);
}
