#include "profile/facts.h"

#include "profile/table_kind.h"

void note_source(struct names *sources, const struct cell *cells, int column)
{
    const struct span name = cell_text_at(cells, column);

    if (name.size && !(sources->count && span_equal(sources->items[sources->count - 1], name)))
        names_add(sources, name);
}

static bool begin(struct row_sink *sink, const struct source *source, const struct header *header)
{
    struct facts *facts = (struct facts *)sink;

    (void)source;
    facts->source_column = header_column(header, "source");
    facts->value_column = header_column(header, "value");
    return table_kind(header) == TABLE_META;
}

static void add(struct row_sink *sink, const struct cell *cells, const struct cell *unrenamed)
{
    struct facts *facts = (struct facts *)sink;
    const struct span key = cell_text_at(cells, 0),
                      value = cell_text_at(cells, facts->value_column);

    (void)unrenamed;
    note_source(&facts->sources, cells, facts->source_column);
    if (span_is(key, "clock_used"))
        buffer_set(&facts->clock, value);
    facts->is_cut_off |= span_is(key, "data-file-overflow") && span_is(value, "true");
}

void facts_open(struct facts *facts)
{
    *facts = (struct facts){.sink = {begin, add}};
}

void facts_close(struct facts *facts)
{
    names_free(&facts->sources);
    buffer_free(&facts->clock);
}
