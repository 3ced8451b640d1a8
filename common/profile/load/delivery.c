#include "profile/load/delivery.h"

#include "table/read/tsv.h"
#include "text/lex.h"

/* A reader has renamed, selected and filtered its own rows, but for the filters that are late. */
static void begin_table(struct delivery *delivery, const struct header *header)
{
    static const struct filter_settings no_filter;
    struct source *source = delivery->source;
    const bool is_table = !source->probe.reader, has_stacks = header_has(header, "stack");

    delivery->cells = erealloc(delivery->cells, header->count, sizeof *delivery->cells);
    delivery->source_column =
        !is_table && source->probe.copy >= 0 ? header_column(header, "source") : NO_COLUMN;
    delivery->stack_column = header_column(header, "stack");
    source->overlap.size = 0;
    delivery->choosing = is_table || delivery->late ? source->on_functions : no_filter;
    if (has_stacks && (*delivery->sinks)->takes_all_rows)
        delivery->choosing.match = delivery->choosing.exclude = NULL;
    filter_open(&delivery->on_functions, &delivery->choosing, header);
    filter_open(&delivery->on_runs, is_table ? &source->on_runs : &no_filter, header);
    source_mark_table(source, header);
}

/* The reader knew a pipe as its standard input. */
static void restore_source(struct delivery *delivery, struct cell *source)
{
    struct span rest = cell_has_text(source) ? source->text : SPAN("");

    if (lex_char(&rest, '-')) {
        buffer_set(&delivery->source_name, span_of(delivery->source->probe.path));
        put_span(&delivery->source_name, rest);
        *source = cell_text(buffer_span(&delivery->source_name));
    }
}

/* Undoes shorten_stack of table/write/rows.c. */
static void restore_stack(struct delivery *delivery, struct cell *stack)
{
    struct span rest = cell_text_at(stack, 0);
    int64_t shared = 0;

    if (lex_count(&rest, &shared) && lex_char(&rest, ':') && (size_t)shared <= delivery->stack.size)
        delivery->stack.size = (size_t)shared;
    else
        delivery->stack.size = 0;
    delivery->source->overlap.row++;
    delivery->source->overlap.size = delivery->stack.size;
    put_span(&delivery->stack, rest);
    *stack = cell_stack(buffer_span(&delivery->stack));
}

/* A reader's row, as the reader would have given it to anyone else. */
static const struct cell *restore_row(struct delivery *delivery, const struct header *header,
                                      const struct cell *cells)
{
    if (delivery->source_column == NO_COLUMN && delivery->stack_column == NO_COLUMN)
        return cells;
    memcpy(delivery->cells, cells, header->count * sizeof *cells);
    if (delivery->source_column != NO_COLUMN)
        restore_source(delivery, &delivery->cells[delivery->source_column]);
    if (delivery->stack_column != NO_COLUMN)
        restore_stack(delivery, &delivery->cells[delivery->stack_column]);
    return delivery->cells;
}

/* Does to a table's row what a reader does to its own. False if it lies outside the focus. */
static bool prepare_row(struct delivery *delivery, const struct header *header,
                        const struct cell **cells)
{
    struct source *source = delivery->source;

    *cells = rename_row(&source->renamer, header, *cells);
    if (delivery->stack_column == NO_COLUMN)
        return true;
    *cells = memcpy(delivery->cells, *cells, header->count * sizeof **cells);
    return select_frames(&delivery->cells[delivery->stack_column], &source->frames,
                         &delivery->stack);
}

/* False if the row is of another run than the chosen ones. */
static bool filter_row(struct delivery *delivery, const struct cell *cells)
{
    delivery->source->is_chosen =
        !delivery->on_functions.is_active || filter_keeps(&delivery->on_functions, cells);
    return !delivery->on_runs.is_active || filter_keeps(&delivery->on_runs, cells);
}

static void deliver_table(struct delivery *delivery, struct tsv *tsv, const struct header *header)
{
    struct row_sink *takers[MOST_SINKS_OF_ROWS];
    size_t count = 0;

    begin_table(delivery, header);
    for (struct row_sink *const *sink = delivery->sinks; *sink; sink++)
        if ((*sink)->begin(*sink, delivery->source, header))
            takers[count++] = *sink;
    for (const struct cell *unrenamed; count && (unrenamed = tsv_next_row(tsv));) {
        const struct cell *cells = unrenamed;

        if (delivery->source->probe.reader)
            cells = unrenamed = restore_row(delivery, header, cells);
        else if (!prepare_row(delivery, header, &cells))
            continue;
        if (!filter_row(delivery, cells))
            continue;
        for (size_t i = 0; i < count; i++)
            if (delivery->source->is_chosen || takers[i]->takes_all_rows)
                takers[i]->add(takers[i], cells, unrenamed);
    }
    filter_close(&delivery->on_functions);
    filter_close(&delivery->on_runs);
}

void deliver_tables(struct input *in, void *context)
{
    struct delivery *delivery = context;
    struct source *source = delivery->source;
    /* --columns is about the user's tables. */
    struct tsv *tsv =
        tsv_open(in, source->probe.reader ? NULL : source->command->settings->input.columns);

    source->in = in;
    for (const struct header *header; (header = tsv_next_table(tsv));)
        deliver_table(delivery, tsv, header);
    tsv_close(tsv);
    for (struct row_sink *const *sink = delivery->sinks; *sink; sink++)
        if ((*sink)->end)
            (*sink)->end(*sink, in);
    source->in = NULL;
}

void delivery_free(struct delivery *delivery)
{
    free(delivery->cells);
    buffer_free(&delivery->source_name);
    buffer_free(&delivery->stack);
}
