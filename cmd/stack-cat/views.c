#include "stack-cat/views.h"

#include "text/lex.h"

/* clang-format off */
const struct view views[] = {
    [FUNCTIONS] = {"functions", "EVENTS incl_EVENTS function file object source",
        "the cost of each function, alone and with its callees", VIEW_OF_STACKS},
    [STACKS] = {"stacks", "EVENTS stack thread source",
        "the cost of each call stack", VIEW_SEQUENCE | VIEW_OF_STACKS},
    [CALLS] = {"calls", "incl_EVENTS caller callee source",
        "what each caller spent in each callee", VIEW_OF_STACKS},
    [LINES] = {"lines", "EVENTS incl_EVENTS file line function source",
        "the cost of each source line", VIEW_OF_STACKS},
    [THREADS] = {"threads", "EVENTS tid thread source", "the cost of each thread", VIEW_OF_STACKS},
    [META] = META_VIEW,
    {0},
};
/* clang-format on */

static const enum sample_table tables[] = {
    [FUNCTIONS] = BY_FUNCTION, [STACKS] = BY_STACK, [CALLS] = BY_CALL, [LINES] = BY_LINE};

unsigned chosen_tables(void)
{
    unsigned chosen = 0;

    for (size_t i = 0; i < COUNT_OF(tables); i++)
        chosen |= view_is_chosen(&views[i]) ? 1U << tables[i] : 0;
    return chosen;
}

static struct span event_name(const struct recording *recording, size_t column)
{
    const struct recorded_event *event = &recording->events[column];
    size_t namesakes = 0;

    for (size_t i = 0; i < recording->event_count; i++)
        namesakes += recording->events[i].plain == event->plain;
    return recording->texts.items[namesakes > 1 ? event->name : event->plain];
}

static struct header event_columns(const struct recording *recording)
{
    struct header events = {0};

    for (size_t i = 0; i < recording->event_count; i++)
        header_add_event(&events, "", event_name(recording, i),
                         recording->is_in_percent ? "_pct" : "");
    return events;
}

static struct rows *open_view(const struct recording *recording, const struct view *view)
{
    struct span columns = span_of(view->columns);
    struct header events = event_columns(recording);
    struct header header =
        lex_literal(&columns, "EVENTS") ? header_copy(&events) : (struct header){0};

    for (size_t i = 0; span_find(columns, "incl_EVENTS") && i < events.count; i++)
        header_add_event(&header, "incl_", span_of(events.columns[i].name), "");
    header_add_all(&header, view->columns);

    struct rows *rows = rows_open(view, &header);

    header_free(&header);
    header_free(&events);
    return rows;
}

static struct rows *stack_rows(struct recording *recording)
{
    if (!recording->stack_rows)
        recording->stack_rows = open_view(recording, &views[STACKS]);
    return recording->stack_rows;
}

void write_stack(struct recording *recording, struct span frames, size_t shared)
{
    const size_t width = recording->event_count;
    struct cell cells[LIMIT_EVENTS + 3];

    for (size_t i = 0; i < width; i++)
        cells[i] =
            cell_decimal((struct decimal){recording->costs[i], recording->samples.scales[i]});
    cells[width] = cell_stack(frames);
    cells[width + 1] = cell_empty();
    cells[width + 2] = cell_text(recording->in->source);
    rows_add_stack(stack_rows(recording), cells, shared);
}

static void write_stacks(struct recording *recording)
{
    struct stack_cursor cursor;

    stack_cursor_open(&cursor, &recording->samples.stacks);
    for (size_t i = 0; i < recording->thread_names.count; i++) {
        const struct cell labels[] = {cell_text(recording->thread_names.items[i]),
                                      cell_text(recording->in->source)};

        stack_cursor_restart(&cursor, recording->roots[i].node);
        samples_write_stacks(&recording->samples, &cursor, stack_rows(recording), labels,
                             COUNT_OF(labels));
    }
    stack_cursor_close(&cursor);
}

static void write_threads(const struct recording *recording, struct rows *rows)
{
    const size_t width = recording->event_count;
    struct cell cells[LIMIT_EVENTS + 3];

    samples_set_totals(&recording->samples, rows);

    for (uint32_t entry = 0; entry < tally_size(&recording->threads); entry++) {
        const int64_t *costs = tally_counts(&recording->threads, entry);
        struct thread_key thread;

        tally_key(&recording->threads, entry, &thread);
        for (size_t i = 0; i < width; i++)
            cells[i] = cell_decimal((struct decimal){costs[i], recording->samples.scales[i]});
        cells[width] = cell_if_known(thread.tid);
        cells[width + 1] = cell_text(recording->thread_names.items[thread.name]);
        cells[width + 2] = cell_text(recording->in->source);
        if (!counts_are_zero(costs, width))
            rows_add(rows, cells);
    }
}

static void write_totals(const struct recording *recording)
{
    const struct samples *samples = &recording->samples;
    struct header events = event_columns(recording);
    struct buffer key = {0};

    for (size_t i = 0; i < events.count; i++, key.size = 0) {
        put_format(&key, "%s total", events.columns[i].name);
        rows_add_meta(recording->meta, buffer_string(&key),
                      cell_decimal((struct decimal){samples->totals[i], samples->scales[i]}),
                      recording->in->source);
    }
    buffer_free(&key);
    header_free(&events);
}

static void write_sums(struct recording *recording, size_t view)
{
    const struct cell source = cell_text(recording->in->source);
    struct rows *rows = open_view(recording, &views[view]);

    if (view == THREADS)
        write_threads(recording, rows);
    else
        samples_write(&recording->samples, tables[view], rows, &source, 1);
    rows_close(rows);
}

void write_views(struct recording *recording)
{
    write_totals(recording);
    for (size_t i = 0; i < META; i++) {
        if (view_is_chosen(&views[i]) && i == STACKS)
            write_stacks(recording);
        else if (view_is_chosen(&views[i]))
            write_sums(recording, i);
    }
}
