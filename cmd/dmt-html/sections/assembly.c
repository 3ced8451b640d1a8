/* Assembly, region by region, each instruction coloured by its share. */
#include "dmt-html/sections/sections.h"

#include "text/lex.h"
#include "text/number.h"

/* How many instructions the page opens with, in a region and in all. */
enum { REGION_ROWS = 300, PAGE_ROWS = 2000 };

struct assembly {
    struct buffer *out;
    const struct chapter *chapter;
    struct shown_columns columns;
    int address, instruction, inlined, function, region;
    double hottest;
    size_t region_count;
    struct pairs addresses; /* those of the current region */
    bool *is_target;        /* by their ids */
};

static double cost_at(const struct stored_table *table, uint32_t row)
{
    const struct cell cost = table_cell(table, row, 0);

    return decimal_to_double(cell_number(&cost));
}

static uint32_t find_address(const struct assembly *listing, uint64_t address)
{
    return pairs_find(&listing->addresses, (uint32_t)(address >> 32), (uint32_t)address);
}

/* The word that names an address of this region, as 0x1a40 or 1a40; else an empty span. */
static struct span find_target(const struct assembly *listing, struct span instruction,
                               uint64_t *address)
{
    lex_word(&instruction);
    for (struct span word; (word = lex_word(&instruction)).size;) {
        struct span rest = word;

        if ((lex_address(&rest, address) || lex_hex(&rest, address)) && !rest.size &&
            word.size > 2 && find_address(listing, *address) != NO_ID)
            return word;
    }
    return SPAN("");
}

static void find_targets(struct assembly *listing, const struct slice *region)
{
    uint64_t address;

    for (size_t i = 0; i < region->count && i < region->table->store->top; i++) {
        const struct cell cell = table_cell(region->table, region->rows[i], listing->address);

        if (cell.kind == CELL_ADDRESS)
            pairs_add(&listing->addresses, (uint32_t)(cell.address >> 32), (uint32_t)cell.address);
    }
    listing->is_target = ecalloc(listing->addresses.count, sizeof *listing->is_target);
    for (size_t i = 0; i < region->count; i++)
        if (find_target(listing, table_text(region->table, region->rows[i], listing->instruction),
                        &address)
                .size)
            listing->is_target[find_address(listing, address)] = true;
}

static void put_anchor(const struct assembly *listing, uint64_t address)
{
    put_format(listing->out, "%sr%zu-", listing->chapter->prefix, listing->region_count);
    put_address(listing->out, address);
}

static void put_instruction(const struct assembly *listing, struct span text, uint64_t own_address)
{
    struct buffer *out = listing->out;
    uint64_t address = 0;
    const struct span target = find_target(listing, text, &address);

    open_field(out, IN_ROW, "label code");
    if (target.size) {
        put_text(out, lex_take(&text, (size_t)(target.data - text.data)));
        put_format(out, "<a class=\"%s\" href=\"#", address <= own_address ? "back" : "ahead");
        put_anchor(listing, address);
        put_string(out, "\">");
        put_text(out, lex_take(&text, target.size));
        put_string(out, "</a>");
    }
    put_text(out, text);
}

static void put_inlined(struct buffer *out, struct span method)
{
    open_field(out, IN_ROW, "label");
    put_text(out, without_package(method));
}

static void open_row(struct assembly *listing, const struct cell *address, double cost)
{
    const uint32_t id =
        address->kind == CELL_ADDRESS ? find_address(listing, address->address) : NO_ID;

    put_string(listing->out, "<tr");
    if (id != NO_ID && listing->is_target[id]) {
        listing->is_target[id] = false;
        put_string(listing->out, " id=\"");
        put_anchor(listing, address->address);
        put_char(listing->out, '"');
    }
    if (cost > 0)
        put_format(listing->out, " class=\"hot\" style=\"--heat:%.0f%%\"",
                   8 + 92 * cost / listing->hottest);
    put_char(listing->out, '>');
}

static void put_row(struct assembly *listing, uint32_t row)
{
    const struct stored_table *table = listing->columns.slice->table;
    const struct cell address = table_cell(table, row, listing->address);

    open_row(listing, &address, cost_at(table, row));
    for (size_t i = 0; i < listing->columns.count; i++) {
        const int column = listing->columns.items[i];
        const struct cell cell = table_cell(table, row, column);

        if (column == listing->instruction)
            put_instruction(listing, table_text(table, row, column),
                            address.kind == CELL_ADDRESS ? address.address : 0);
        else if (column == listing->inlined)
            put_inlined(listing->out, table_text(table, row, column));
        else if (table->header.columns[column].role == ROLE_COST && cell.kind == CELL_NUMBER &&
                 !cell.number.units)
            open_field(listing->out, IN_ROW, NULL); /* zeros would hide the few that matter */
        else
            put_column_field(listing->out, &listing->columns, i, row);
    }
}

static void link_to_hottest(struct assembly *listing, const struct slice *region)
{
    size_t hottest = 0;

    for (size_t i = 0; i < region->count && i < region->table->store->top; i++)
        if (cost_at(region->table, region->rows[i]) > cost_at(region->table, region->rows[hottest]))
            hottest = i;

    const struct cell address = table_cell(region->table, region->rows[hottest], listing->address);

    if (address.kind != CELL_ADDRESS || cost_at(region->table, region->rows[hottest]) <= 0)
        return;
    listing->is_target[find_address(listing, address.address)] = true;
    put_string(listing->out, ", hottest at <a href=\"#");
    put_anchor(listing, address.address);
    put_string(listing->out, "\">");
    put_address(listing->out, address.address);
    put_string(listing->out, "</a>");
}

static void put_region(struct assembly *listing, const struct slice *region, bool is_early)
{
    const struct stored_table *table = region->table;
    struct list list = {listing->out, table->store->top, IN_ROW, "listing",
                        .visible = is_early ? REGION_ROWS : USUAL_ROWS};

    listing->region_count++;
    put_string(listing->out, "<h3>");
    put_text(listing->out, without_package(table_text(table, region->rows[0], listing->function)));
    put_string(listing->out, " <small>");
    put_headline(listing->out, slice_sum(region, 0), table->header.columns[0].name);
    find_targets(listing, region);
    link_to_hottest(listing, region);
    put_string(listing->out, "</small></h3>\n");
    for (size_t i = 0; i < listing->columns.count; i++)
        put_column_heading(&list, &listing->columns, i);
    for (size_t i = 0; i < region->count; i++)
        if (list_item(&list))
            put_row(listing, region->rows[i]);
    list_close(&list);
    pairs_free(&listing->addresses);
    free(listing->is_target);
}

/* Regions in order of first appearance, each with its rows wherever a sort has put them. */
static struct slice *split_regions(const struct assembly *listing, size_t *count)
{
    const struct slice *slice = listing->columns.slice;
    struct slice *regions = NULL;
    struct pairs keys = {0};
    size_t capacity = 0;

    *count = 0;
    for (size_t i = 0; i < slice->count; i++) {
        const uint32_t row = slice->rows[i];
        const struct cell number = table_cell(slice->table, row, listing->region);
        const uint32_t region = pairs_add(&keys, (uint32_t)cell_number(&number).units,
                                          table_id(slice->table, row, listing->function));

        RESERVE(regions, capacity, keys.count);
        if (*count < keys.count)
            regions[(*count)++] = (struct slice){.table = slice->table};
        slice_add_row(&regions[region], row);
    }
    pairs_free(&keys);
    return regions;
}

void put_assembly(struct buffer *out, const struct chapter *chapter, const struct slice *slice)
{
    const struct stored_table *table = slice->table;
    struct assembly listing = {out,
                               chapter,
                               .address = table_column(table, "address"),
                               .instruction = table_column(table, "instruction"),
                               .inlined = table_column(table, "inlined"),
                               .function = table_column(table, "function"),
                               .region = table_column(table, "region")};
    size_t count, rows = 0;

    columns_open(&listing.columns, slice, "function region landing_address jump_address");
    for (size_t i = 0; i < slice->count; i++)
        if (cost_at(table, slice->rows[i]) > listing.hottest)
            listing.hottest = cost_at(table, slice->rows[i]);

    struct slice *regions = split_regions(&listing, &count);

    for (size_t i = 0; i < count; i++) {
        put_region(&listing, &regions[i], rows < PAGE_ROWS);
        rows += regions[i].count;
        free(regions[i].rows);
    }
    free(regions);
    columns_close(&listing.columns);
}
