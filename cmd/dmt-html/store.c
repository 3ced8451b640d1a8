#include "dmt-html/store.h"

#include "base/diag.h"

enum { TAG_EMPTY = DECIMAL_MOST_SCALE + 1, TAG_ADDRESS, TAG_TEXT, TAG_STACK };

void store_open(struct store *store, const struct settings *settings, uint64_t top)
{
    *store = (struct store){settings, .top = top};
    stacks_open(&store->stacks, 1);
}

void store_close(struct store *store)
{
    for (size_t i = 0; i < store->count; i++) {
        header_free(&store->tables[i]->header);
        free(store->tables[i]->values);
        free(store->tables[i]->tags);
        free(store->tables[i]);
    }
    free(store->tables);
    arena_free(&store->arena);

    names_free(&store->texts);
    stacks_close(&store->stacks);
}

struct stored_table *store_add_table(struct store *store, const struct header *header,
                                     struct span origin)
{
    struct stored_table *table = emalloc(sizeof *table);

    *table = (struct stored_table){store, header_copy(header),
                                   .origin = names_add(&store->texts, origin)};
    /* NOLINTNEXTLINE(bugprone-sizeof-expression): the elements are pointers */
    RESERVE(store->tables, store->capacity, store->count + 1);
    return store->tables[store->count++] = table;
}

/* A column often repeats the row above, and comparing is cheaper than hashing. */
static uint32_t add_text(struct stored_table *table, size_t at, struct span text)
{
    struct names *texts = &table->store->texts;
    const size_t above = at - table->header.count;

    if (table->row_count && table->tags[above] == TAG_TEXT &&
        span_equal(texts->items[table->values[above]], text))
        return (uint32_t)table->values[above];
    return names_add(texts, text);
}

static void set_value(struct stored_table *table, size_t at, const struct cell *cell)
{
    int64_t value = 0;
    int tag = TAG_EMPTY;

    if (cell->kind == CELL_NUMBER) {
        value = cell->number.units;
        tag = cell->number.scale;
    } else if (cell->kind == CELL_ADDRESS) {
        value = (int64_t)cell->address;
        tag = TAG_ADDRESS;
    } else if (cell->kind == CELL_TEXT) {
        value = add_text(table, at, cell->text);
        tag = TAG_TEXT;
    } else if (cell->kind == CELL_STACK) {
        value = stacks_push_all(&table->store->stacks, STACKS_ROOT, cell->text);
        tag = TAG_STACK;
    }
    table->values[at] = value;
    table->tags[at] = (uint8_t)tag;
}

/* A name stays a name, even one that looks like a number or an address. */
static bool is_name(const struct column *column)
{
    return column->meaning == MEANS_FUNCTION || column->meaning == MEANS_TEXT;
}

void table_add_row(struct stored_table *table, const struct cell *cells)
{
    const size_t width = table->header.count, start = table->row_count * width;
    struct buffer scratch = {0};

    if (table->row_count == NO_ID - 1)
        fatal("a table has too many rows for a page");
    RESERVE(table->values, table->value_capacity, start + width);
    RESERVE(table->tags, table->tag_capacity, start + width);
    for (size_t i = 0; i < width; i++) {
        struct cell cell = cells[i];

        if (cell.kind != CELL_TEXT && is_name(&table->header.columns[i]))
            cell = cell_text(cell_plain_text(&cell, &scratch));
        set_value(table, start + i, &cell);
    }
    table->row_count++;
    buffer_free(&scratch);
}

int table_column(const struct stored_table *table, const char *name)
{
    return header_column(&table->header, name);
}

bool table_has(const struct stored_table *table, const char *names)
{
    return header_has(&table->header, names);
}

static size_t place_of(const struct stored_table *table, uint32_t row, int column)
{
    return row * table->header.count + (size_t)column;
}

struct cell table_cell(const struct stored_table *table, uint32_t row, int column)
{
    if (column == NO_COLUMN)
        return cell_empty();

    const size_t at = place_of(table, row, column);

    switch (table->tags[at]) {
    case TAG_EMPTY:
        return cell_empty();
    case TAG_ADDRESS:
        return cell_address((uint64_t)table->values[at]);
    case TAG_TEXT:
        return cell_text(table->store->texts.items[table->values[at]]);
    case TAG_STACK:
        return (struct cell){.kind = CELL_STACK, .text = SPAN("")};
    default:
        return cell_decimal((struct decimal){table->values[at], table->tags[at]});
    }
}

uint32_t table_id(const struct stored_table *table, uint32_t row, int column)
{
    if (column == NO_COLUMN || table->tags[place_of(table, row, column)] < TAG_TEXT)
        return NO_ID;
    return (uint32_t)table->values[place_of(table, row, column)];
}

struct span table_text(const struct stored_table *table, uint32_t row, int column)
{
    const struct cell cell = table_cell(table, row, column);

    return cell.kind == CELL_TEXT ? cell.text : SPAN("");
}

void store_path(const struct store *store, uint32_t node, struct path *path)
{
    path->count = 0;
    for (; node != STACKS_ROOT && node != NO_ID; node = store->stacks.nodes.items[node].first) {
        RESERVE(path->nodes, path->capacity, path->count + 1);
        path->nodes[path->count++] = node;
    }
}

struct span store_frame(const struct store *store, uint32_t node)
{
    return store->stacks.frames.items[store->stacks.nodes.items[node].second];
}
