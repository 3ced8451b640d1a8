/* The views of a printed report. */
#include "gprof-flat/printed/model.h"

#include "text/lex.h"

static struct function_row row_of_entry(const struct printed_report *report,
                                        const struct graph_entry *entry)
{
    const struct row_label *label = &report->functions[entry->function].label;
    const struct graph_figures *figures = &entry->figures;

    return (struct function_row){
        .self = cell_figure(figures->self),
        .inclusive = cell_figure(printed_inclusive(report, figures)),
        .calls = cell_if_known(figures->calls),
        .recursive_calls = cell_if_known(figures->calls < 0 ? UNCOUNTED : figures->more_calls),
        .name = label->name,
        .cycle = label->cycle,
        .index = index_as_printed(label->index),
    };
}

/* 0 if it is not known. */
static struct decimal graph_total(const struct printed_report *report)
{
    struct decimal total = {0, 0};

    for (size_t i = 0; i < report->entry_count; i++)
        if (!report->functions[report->entries[i].function].is_cycle &&
            !(is_known(report->entries[i].figures.self) &&
              decimal_add(&total, report->entries[i].figures.self)))
            return (struct decimal){0, 0};
    return total;
}

static void add_entries(const struct printed_report *report, const struct views *views)
{
    if (views->graph)
        rows_set_total(views->graph, graph_total(report));
    for (size_t i = 0; i < report->entry_count; i++) {
        const struct function_row row = row_of_entry(report, &report->entries[i]);

        if (views->graph)
            views_add_entry(views, &row);
        if (views->functions && report->row_count == 0 &&
            !report->functions[report->entries[i].function].is_cycle)
            views_add_function(views, &row);
    }
}

/*
 * Names repeat, so a flat row is matched to an entry by as much as it takes to leave only one:
 * the name and the calls, then the time too. An index, where the row has one, settles it.
 */
enum likeness { SAME_INDEX, SAME_CALLS, SAME_TIME, SAME_NAME, LIKENESSES };

struct row_candidate {
    const struct graph_entry *entry;
    bool is_ambiguous;
};

struct matcher {
    struct names keys;
    struct row_candidate *candidates; /* by key */
    size_t capacity;
    struct buffer key;
};

static struct span make_key(struct matcher *matcher, enum likeness likeness,
                            const struct row_label *label, int64_t calls, struct decimal self)
{
    const int64_t numbers[] = {likeness, likeness == SAME_INDEX ? label->index : 0,
                               likeness == SAME_NAME || calls < 0 ? 0 : calls,
                               likeness == SAME_TIME ? self.units : 0};

    matcher->key.size = 0;
    put_bytes(&matcher->key, numbers, sizeof numbers);
    /* Wrapping may have added or lost a blank. */
    for (struct span name = label->name; name.size;)
        put_span(&matcher->key, lex_word(&name));
    return buffer_span(&matcher->key);
}

static bool are_interchangeable(const struct printed_report *report, const struct graph_entry *a,
                                const struct graph_entry *b)
{
    return decimal_compare(a->figures.self, b->figures.self) == 0 &&
           decimal_compare(a->figures.children, b->figures.children) == 0 &&
           a->figures.more_calls == b->figures.more_calls &&
           report->functions[a->function].label.cycle == report->functions[b->function].label.cycle;
}

static void add_candidate(struct matcher *matcher, const struct printed_report *report,
                          const struct graph_entry *entry)
{
    for (enum likeness likeness = 0; likeness < LIKENESSES; likeness++) {
        const size_t known = matcher->keys.count;
        const uint32_t id = names_add(
            &matcher->keys, make_key(matcher, likeness, &report->functions[entry->function].label,
                                     entry->figures.calls, entry->figures.self));

        RESERVE(matcher->candidates, matcher->capacity, matcher->keys.count);
        if (id == known)
            matcher->candidates[id] = (struct row_candidate){entry, false};
        else if (!are_interchangeable(report, entry, matcher->candidates[id].entry))
            matcher->candidates[id].is_ambiguous = true;
    }
}

/* NULL if there is none, or no telling which. */
static const struct graph_entry *
find_entry(struct matcher *matcher, const struct printed_report *report, const struct flat_row *row)
{
    bool is_ambiguous = false;

    for (enum likeness likeness = row->label.index ? SAME_INDEX : SAME_CALLS; likeness < LIKENESSES;
         likeness++) {
        const uint32_t id =
            names_find(&matcher->keys, make_key(matcher, likeness, &row->label, row->figures.calls,
                                                row->figures.self));

        if (id == NO_ID)
            continue;
        if (likeness != SAME_NAME && !matcher->candidates[id].is_ambiguous)
            return matcher->candidates[id].entry;
        if (likeness != SAME_NAME)
            is_ambiguous = true;
        else if (is_ambiguous)
            input_note(report->in, 0,
                       "several entries could be the row of %.*s, so its inclusive time is unknown",
                       SPAN_QUOTE(row->label.name));
        else
            input_loss(report->in, 0,
                       "the flat profile and the call graph disagree on the calls of %.*s; both "
                       "are kept as printed, and not joined",
                       SPAN_QUOTE(row->label.name));
    }
    return NULL;
}

static struct cell per_call_cell(const struct printed_report *report, struct decimal figure)
{
    enum { TERA = 12 };

    /* gprof falls back on its largest unit when it has no figure to show. */
    if (!report->per_call_unit[0] || (report->per_call_exponent == TERA && figure.units == 0))
        return cell_empty();
    return cell_figure(figure);
}

static void add_rows(const struct printed_report *report, const struct views *views)
{
    struct matcher matcher = {0};

    for (size_t i = 0; i < report->entry_count; i++)
        add_candidate(&matcher, report, &report->entries[i]);
    for (size_t i = 0; i < report->row_count; i++) {
        const struct flat_row *flat = &report->rows[i];
        const struct graph_entry *entry = find_entry(&matcher, report, flat);
        struct function_row row =
            entry ? row_of_entry(report, entry) : (struct function_row){.cycle = flat->label.cycle};

        row.name = flat->label.name;
        row.self = cell_figure(flat->figures.self);
        if (flat->figures.calls >= 0)
            row.calls = cell_count(flat->figures.calls);
        row.self_per_call = per_call_cell(report, flat->figures.self_per_call);
        row.inclusive_per_call = per_call_cell(report, flat->figures.total_per_call);
        views_add_function(views, &row);
    }
    names_free(&matcher.keys);
    free(matcher.candidates);
    buffer_free(&matcher.key);
}

static void add_calls(const struct printed_report *report, const struct views *views)
{
    struct span *names = ecalloc(report->function_count, sizeof *names);

    for (size_t i = 0; i < report->function_count; i++)
        names[i] = report->functions[i].label.name;
    rows_set_total_of(views->calls, 1, graph_total(report));
    views_add_calls(views, names, report->function_count, report->calls.items, report->calls.count);
    free(names);
}

static void add_meta(const struct printed_report *report, const struct views *views)
{
    const char *covers = span_find(report->granularity, "covers ");
    struct span rest = covers ? span_between(covers, span_end(report->granularity)) : SPAN("");
    int64_t bytes;

    views_add_meta(views, "unit", cell_text(report->dimension));
    views_add_meta(views, "sample_period", cell_figure(report->sample_period));
    if (lex_keywords(&rest, "covers ") && lex_count(&rest, &bytes))
        views_add_meta(views, "sample_bytes", cell_count(bytes));
    if (report->row_count)
        views_add_meta(views, "total",
                       cell_figure(report->rows[report->row_count - 1].figures.cumulative));
}

void printed_tabulate(const struct printed_report *report, const struct gprof_request *request)
{
    struct views views =
        views_open(request, report->in->source, report->dimension, report->has_lines);

    add_entries(report, &views);
    if (views.functions || (views.lines && report->has_lines))
        add_rows(report, &views);
    if (views.lines && !(report->has_lines && report->has_flat) && !request->are_views_optional)
        input_error_at(report->in, 0,
                       "this report has no times by line; they come from a program built with -g: "
                       "gprof-flat -v lines PROGRAM gmon.out");
    if (views.calls)
        add_calls(report, &views);
    if ((views.calls || views.graph) && !report->has_graph)
        input_note(report->in, 0, "the report has no call graph");
    add_meta(report, &views);
    views_close(&views);
}
