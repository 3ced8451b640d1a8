/* Samples as TSV: an address column, perhaps function and object, and costs. */
#include "asm-hot/samples/samples.h"

#include "table/read/tsv.h"
#include "text/suffix.h"

struct sample_columns {
    int address, function, object;
    int columns[LIMIT_EVENTS], events[LIMIT_EVENTS];
    size_t cost_count;
};

static bool add_cost(struct sample_columns *layout, struct sampled_addresses *samples, int column,
                     struct span name)
{
    if (!span_is(name, "_pct"))
        cut_literal(&name, "_pct");

    const int event = samples_event(samples, name);

    if (event < 0 || layout->cost_count == LIMIT_EVENTS)
        return false;
    samples->is_sampled[event] = true;
    layout->columns[layout->cost_count] = column;
    layout->events[layout->cost_count++] = event;
    return true;
}

/* Without a cost, each row is one sample. */
static bool find_layout(struct sample_columns *layout, struct input *in,
                        struct sampled_addresses *samples, const struct header *header)
{
    bool fits = true;

    *layout = (struct sample_columns){
        .address = header_column(header, "address"),
        .function = header_column(header, "function"),
        .object = header_column(header, "object"),
    };
    if (layout->address == NO_COLUMN) {
        input_error_at(in, 0, "the table has no column address; cg-sort -v instructions has one");
        return false;
    }
    for (size_t i = 0; i < header->count; i++)
        if (header->columns[i].role == ROLE_COST &&
            strcmp(header->columns[i].name, "unplaced_pct") != 0)
            fits &= add_cost(layout, samples, (int)i, span_of(header->columns[i].name));
    if (layout->cost_count == 0)
        fits &= add_cost(layout, samples, NO_COLUMN, SPAN("samples"));
    if (!fits)
        input_error_at(in, 0, BEYOND_EVENT_LIMIT);
    return fits;
}

static struct cell cell_at(const struct cell *row, int column)
{
    return column == NO_COLUMN ? cell_empty() : row[column];
}

static uint32_t find_site(struct sampled_addresses *samples, const struct sample_columns *layout,
                          const struct cell *row, struct buffer *scratch)
{
    const struct cell key[] = {row[layout->address], cell_at(row, layout->function),
                               cell_at(row, layout->object)};
    bool is_new;

    scratch->size = 0;
    put_packed_cells(scratch, key, COUNT_OF(key));

    const uint32_t id = samples_site(samples, buffer_span(scratch), &is_new);
    struct sample_site *site = &samples->sites[id];

    if (is_new) {
        site->address = key[0].address;
        site->symbol = asm_add_text(samples->profile, cell_plain_text(&key[1], scratch));
        site->path = asm_add_text(samples->profile, cell_plain_text(&key[2], scratch));
    }
    return id;
}

/* Returns what is wrong with the row, or NULL. */
static const char *take_row(struct sampled_addresses *samples, const struct sample_columns *layout,
                            const struct cell *row, struct buffer *scratch)
{
    if (row[layout->address].kind != CELL_ADDRESS)
        return "a row has no address such as 0x11c0; record with callgrind --dump-instr=yes";

    const uint32_t site = find_site(samples, layout, row, scratch);

    for (size_t i = 0; i < layout->cost_count; i++) {
        const int column = layout->columns[i];
        const struct decimal count =
            column == NO_COLUMN ? (struct decimal){1, 0} : cell_number(&row[column]);

        if (count.units < 0)
            return "a cost is negative, so it has no share";
        if (!samples_count(samples, site, layout->events[i], count))
            return BEYOND_COUNT_LIMIT;
    }
    return NULL;
}

void read_sample_table(struct input *in, void *context)
{
    struct sampled_addresses *samples = context;

    samples_begin_input(samples, in);
    if (!window_is_all(&samples->window)) {
        input_error_at(in, 0, "a table has no times for --delay and --length");
        return;
    }

    struct tsv *tsv = tsv_open(in, samples->input->columns);
    struct buffer scratch = {0};
    struct sample_columns layout;

    for (const struct header *header; (header = tsv_next_table(tsv));) {
        if (!find_layout(&layout, in, samples, header))
            continue;
        for (const struct cell *row; (row = tsv_next_row(tsv));) {
            const char *fault = take_row(samples, &layout, row, &scratch);

            if (fault && !in->has_errors)
                input_error(in, "%s", fault);
        }
    }
    buffer_free(&scratch);
    tsv_close(tsv);
}
