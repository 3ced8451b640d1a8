#include "table/write/table.h"

#include "base/diag.h"
#include "base/jobs.h"
#include "collections/names.h"
#include "io/output.h"
#include "io/spool.h"
#include "table/ranking.h"
#include "table/write/writer.h"
#include "text/lex.h"

/* The rows under one header. */
struct section {
    struct header header;
    struct ranking top;
    struct cell *unpacked;
};

struct table {
    const struct view *view;
    struct names headers; /* of the sections, in the order met */
    struct section **sections, *current;
    size_t section_capacity;
    struct table_writer writer; /* its header is NULL until the first row */
    struct spool spool;         /* holds every table but the first */
    uint64_t row_count;
    bool is_refusing;
};

static struct table tables[MOST_VIEWS];

static size_t table_count;
static enum table_format chosen_format;

static struct table_setup setup;

void tables_open(struct table_setup given)
{
    setup = given;
    table_count = setup.settings->view_count;
    for (size_t i = 0; i < table_count; i++)
        tables[i] = (struct table){.view = setup.settings->views[i]};
    chosen_format = (enum table_format)setup.settings->format;
    if (chosen_format == AS_DEFAULT)
        chosen_format = output_is_terminal() ? AS_TERMINAL : AS_TSV;
}

struct table *table_of(const struct view *view)
{
    for (size_t i = 0; i < table_count; i++)
        if (tables[i].view == view)
            return &tables[i];
    return NULL;
}

bool view_is_chosen(const struct view *view)
{
    return table_of(view) != NULL;
}

const struct view *chosen_view(const char *name)
{
    for (size_t i = 0; i < table_count; i++)
        if (strcmp(tables[i].view->name, name) == 0)
            return tables[i].view;
    return NULL;
}

const struct table_setup *tables_setup(void)
{
    return &setup;
}

enum table_format table_format(void)
{
    return chosen_format;
}

static void put_gap(struct buffer *out)
{
    if (table_format() != AS_JSONL)
        put_char(out, '\n');
}

/* Whether --sort or --top holds the rows back, to put them in another order. */
static bool is_ranked_again(const struct table *table, const struct header *header)
{
    const struct table_settings *settings = setup.settings;

    return settings->sort || (settings->top != UINT64_MAX && !(table->view->flags & VIEW_SORTED) &&
                              header->columns[0].role != ROLE_LABEL);
}

static void begin_writer(struct table *table, const struct header *header)
{
    struct buffer *out = table == tables ? output() : &table->spool.buffer;

    if (table->writer.header) {
        writer_end(&table->writer);
        put_gap(out);
    } else if (table != tables) {
        spool_open(&table->spool);
    }
    table->writer = (struct table_writer){
        table->view,
        header,
        out,
        setup.settings->sort,
        .has_header = !setup.settings->no_header,
        .is_reordered = is_ranked_again(table, header),
        .is_filtered = !(table->view->flags & VIEW_FILTERED) &&
                       (filter_on_names(setup.filter) || setup.filter->conditions)};
    writer_begin(&table->writer, table_format());
}

static void write_row(struct table *table, const struct header *header, const struct cell *cells,
                      struct decimal total)
{
    if (table->writer.header != header) {
        if (table->writer.header && table_format() == AS_CSV) {
            if (!table->is_refusing)
                diag_error("CSV holds one table, and some rows have other columns; use TSV");
            table->is_refusing = true;
            return;
        }
        begin_writer(table, header);
    }
    table->writer.add(&table->writer, cells, total);
}

static void add_row(struct table *table, const struct cell *cells, struct decimal total)
{
    if (is_ranked_again(table, &table->current->header))
        ranking_add(&table->current->top, cells, total);
    else if (table->row_count++ < setup.settings->top)
        write_row(table, &table->current->header, cells, total);
}

static void add_packed_row(void *target, struct span packed)
{
    struct table *table = target;
    struct decimal total;

    memcpy(&total, lex_take(&packed, sizeof total).data, sizeof total);
    unpack_cells(packed, table->current->unpacked,
                 table->current->header.count + note_count(chosen_format));
    add_row(table, table->current->unpacked, total);
}

void table_add(struct table *table, const struct cell *cells, size_t count, struct decimal total,
               struct buffer *scratch)
{
    if (has_turn()) {
        add_row(table, cells, total);
        return;
    }
    scratch->size = 0;
    put_bytes(scratch, &total, sizeof total);
    put_packed_cells(scratch, cells, count);
    in_order(add_packed_row, table, buffer_span(scratch));
}

/* Among several views, each is sorted by those of the columns that it has. */
static void check_sort(const struct header *header, struct buffer *line)
{
    for (struct span rest = span_of(setup.settings->sort); rest.size && table_count == 1;) {
        const struct span name = lex_until(&rest, ',');

        if (header_find(header, name) == NO_COLUMN)
            usage_error("--sort: no column '%.*s'; there are %s", SPAN_QUOTE(name),
                        buffer_string(line));
    }
}

/* Takes over the header in `payload`. */
static void choose_section(void *target, struct span payload)
{
    struct table *table = target;
    const size_t count = table->headers.count;
    struct buffer line = {0};
    struct header header;

    memcpy(&header, payload.data, sizeof header);
    put_header(&line, &header, " ");

    const uint32_t id = names_add(&table->headers, buffer_span(&line));

    if (setup.settings->sort)
        check_sort(&header, &line);
    buffer_free(&line);
    if (id < count) {
        header_free(&header);
    } else {
        struct section *section = ecalloc(1, sizeof *section);

        section->header = header;
        section->top =
            (struct ranking){&section->header, setup.settings->top, .sort = setup.settings->sort,
                             .note_count = note_count(chosen_format)};
        section->unpacked = ecalloc(header.count + NOTE_COUNT, sizeof *section->unpacked);
        /* NOLINTNEXTLINE(bugprone-sizeof-expression): pointers, since a section must not move */
        RESERVE(table->sections, table->section_capacity, count + 1);
        table->sections[id] = section;
    }
    table->current = table->sections[id];
}

void table_use_header(struct table *table, const struct header *header)
{
    const struct header copy = header_copy(header);

    in_order(choose_section, table, (struct span){(const char *)&copy, sizeof copy});
}

/* For a view that no input reached. */
static void use_declared_header(struct table *table)
{
    struct header header = {0};

    header_add_all(&header, table->view->columns);
    table_use_header(table, &header);
    header_free(&header);
}

static void write_held_rows(struct table *table)
{
    for (size_t id = 0; id < table->headers.count; id++) {
        struct section *section = table->sections[id];

        ranking_sort(&section->top);
        for (size_t i = 0; i < section->top.count; i++)
            write_row(table, &section->header, section->top.rows[i].cells,
                      section->top.rows[i].total);
    }
    /* A header alone says "no rows", which is not true of input that could not be read. */
    if (!table->writer.header && diag_status() != STATUS_FAILED &&
        (table->sections || !setup.settings->are_optional)) {
        if (!table->sections)
            use_declared_header(table);
        begin_writer(table, &table->current->header);
    }
}

static void free_sections(struct table *table)
{
    for (size_t id = 0; id < table->headers.count; id++) {
        struct section *section = table->sections[id];

        ranking_free(&section->top);
        header_free(&section->header);
        free(section->unpacked);
        free(section);
    }
    free(table->sections);
    names_free(&table->headers);
}

void tables_finish(void)
{
    bool is_first = true;

    for (struct table *table = tables; table < tables + table_count; table++) {
        write_held_rows(table);
        if (table->writer.header) {
            writer_end(&table->writer);
            if (!is_first)
                put_gap(output());
            if (table != tables)
                spool_copy(&table->spool, output());
            is_first = false;
        }
        free_sections(table);
    }
}
