/* Assembly, region by region, with its jumps and loops. An instruction's colour is its share. */
#include "dmt-html/sections/sections.h"

#include "draw/arrows.h"
#include "text/number.h"
#include "text/shorten.h"

/* The instructions of a region that the page has room for: those around the hottest. */
struct code_window {
    uint32_t first, end;
};

static struct code_window window_of(const struct page_writer *page, uint32_t id)
{
    const struct code_region *region = &page->chapter->code.regions[id];
    const uint32_t count = (uint32_t)region->instructions.count;
    const uint32_t size = id >= page->details  ? 0
                          : count < page->rows ? count
                                               : (uint32_t)page->rows;
    const uint32_t first = region->hottest > size / 2 ? region->hottest - size / 2 : 0;

    return first + size < count ? (struct code_window){first, first + size}
                                : (struct code_window){count - size, count};
}

static bool is_listed(const struct page_writer *page, struct pair instruction)
{
    return instruction.first != NO_ID &&
           instruction.second >= window_of(page, instruction.first).first &&
           instruction.second < window_of(page, instruction.first).end;
}

static void put_code_anchor(const struct page_writer *page, struct pair instruction)
{
    put_anchor(page, "r", instruction.first + 1U);
    put_char(page->out, '-');
    put_integer(page->out, instruction.second, 0);
}

bool open_code_link(const struct page_writer *page, struct pair instruction)
{
    if (!is_listed(page, instruction))
        return false;
    put_string(page->out, "<a href=\"#");
    put_code_anchor(page, instruction);
    put_string(page->out, "\">");
    return true;
}

struct assembly {
    struct page_writer *page;
    const struct code_map *map;
    struct shown_columns columns;
    int inlined;

    /* About the current region. */
    uint32_t region;
    struct gutter gutter;
    struct pairs bounds; /* of loops: an instruction's place, and whether a loop ends there */
    struct slice loops;  /* by bound: the costliest loop that has it */
};

static void find_bounds(struct assembly *assembly)
{
    const struct slice *loops = assembly->page->chapter->of[TABLE_LOOPS];
    static const char *const columns[] = {"start_address", "end_address"};

    for (size_t i = 0; loops && i < loops->count; i++) {
        for (uint32_t is_end = 0; is_end < COUNT_OF(columns); is_end++) {
            const struct cell address =
                cell_at(loops->rows[i], slice_column(loops, columns[is_end]));
            const struct pair bound = code_find(assembly->map, assembly->region, address);

            if (bound.first != NO_ID &&
                pairs_add(&assembly->bounds, bound.second, is_end) == assembly->loops.count)
                slice_add(&assembly->loops, loops->rows[i]);
        }
    }
}

static void put_bound(const struct assembly *assembly, uint32_t place, bool is_end)
{
    const struct slice *loops = assembly->page->chapter->of[TABLE_LOOPS];
    const uint32_t bound = pairs_find(&assembly->bounds, place, is_end);

    if (bound != NO_ID) {
        put_string(assembly->page->out,
                   is_end ? " <b>end of the loop with " : " <b>start of a loop with ");
        put_headline(assembly->page->out, *assembly->loops.rows[bound], slice_cost(loops));
        put_string(assembly->page->out, "</b>");
    }
}

static void put_instruction(struct assembly *assembly, const struct cell *row, uint32_t place)
{
    struct buffer *out = assembly->page->out;

    put_string(out, "<td class=\"gutter\">");
    put_gutter(out, &assembly->gutter, place);
    put_string(out, "<td class=\"code\">");

    const bool is_link = open_code_link(
        assembly->page, code_jump_target(assembly->map, (struct pair){assembly->region, place}));

    put_cell(out, &row[assembly->map->instruction], ESCAPE_MARKUP);
    put_string(out, is_link ? "</a>" : "");
    put_bound(assembly, place, false);
    put_bound(assembly, place, true);
}

static void put_row(struct assembly *assembly, uint32_t place)
{
    struct page_writer *page = assembly->page;
    const struct code_region *region = &assembly->map->regions[assembly->region];
    const struct cell *row = region->instructions.rows[place];

    put_string(page->out, "\n<tr id=\"");
    put_code_anchor(page, (struct pair){assembly->region, place});
    if (number_at(row, 0) > 0)
        put_format(page->out, "\" class=\"%s\" style=\"--heat:%.0f%%",
                   place == region->hottest ? "hot hottest" : "hot",
                   8 + 92 * number_at(row, 0) / assembly->map->hottest);
    put_string(page->out, "\">");
    for (size_t i = 0; i < assembly->columns.count; i++) {
        const int column = assembly->columns.items[i];

        if (column == assembly->map->instruction) {
            put_instruction(assembly, row, place);
        } else if (column == assembly->inlined) {
            put_string(page->out, "<td class=\"label\">");
            put_brief_name(page, without_package(cell_text_at(row, column)));
        } else if (row[column].kind == CELL_NUMBER && !row[column].number.units) {
            put_string(page->out, "<td>"); /* zeros would hide the few that matter */
        } else {
            put_field(page, assembly->columns.slice, row, column);
        }
    }
}

static void put_region_heading(struct assembly *assembly)
{
    struct page_writer *page = assembly->page;
    const struct code_region *region = &assembly->map->regions[assembly->region];
    const struct slice *slice = &region->instructions;
    const struct cell *hottest = slice->rows[region->hottest];

    put_string(page->out, "<h3>");
    put_titled_name(page, without_package(cell_text_at(hottest, slice_column(slice, "function"))));
    put_string(page->out, " <small>");
    put_headline(page->out, slice_sum(slice, 0), slice_cost(slice));
    if (number_at(hottest, 0) > 0 && page->rows) {
        put_string(page->out, ", ");
        open_code_link(page, (struct pair){assembly->region, region->hottest});
        put_string(page->out, hottest[assembly->map->address].kind ? "hottest at " : "hottest");
        put_cell(page->out, &hottest[assembly->map->address], ESCAPE_MARKUP);
        put_string(page->out, "</a>");
    }
    put_string(page->out,
               "</small></h3>\n<div class=\"listing\" tabindex=\"0\"><table><thead><tr>");
    for (size_t i = 0; i < assembly->columns.count; i++) {
        const struct column *column = &slice->sheet->header.columns[assembly->columns.items[i]];

        put_string(page->out,
                   assembly->columns.items[i] == assembly->map->instruction ? "<th>" : "");
        put_string(page->out, class_of_column(column) ? "<th class=\"label\">" : "<th>");
        put_column_title(page->out, column->name);
    }
    put_string(page->out, "</thead><tbody>");
}

static void put_region(struct assembly *assembly)
{
    struct page_writer *page = assembly->page;
    const struct code_window window = window_of(page, assembly->region);
    const size_t count = assembly->map->regions[assembly->region].instructions.count;

    assembly->gutter = (struct gutter){.has_unicode = true};
    for (uint32_t place = window.first; place < window.end; place++) {
        const struct pair target =
            code_jump_target(assembly->map, (struct pair){assembly->region, place});

        if (target.first == assembly->region && is_listed(page, target))
            gutter_add_jump(&assembly->gutter, place, target.second);
    }
    gutter_choose_lanes(&assembly->gutter);
    find_bounds(assembly);
    put_region_heading(assembly);
    for (uint32_t place = window.first; place < window.end; place++)
        put_row(assembly, place);
    put_string(page->out, "\n</tbody></table></div>\n");
    put_left_out(page, count - (window.end - window.first), "instructions");
    gutter_close(&assembly->gutter);
    pairs_free(&assembly->bounds);
    assembly->loops.count = 0;
}

void put_assembly(struct page_writer *page, const struct slice *slice)
{
    struct assembly assembly = {
        page, &page->chapter->code,
        choose_columns(slice, "function region landing_address jump_address"),
        .inlined = slice_column(slice, "inlined")};

    for (; assembly.region < assembly.map->count && assembly.region < page->details;
         assembly.region++)
        put_region(&assembly);
    put_left_out(page, assembly.map->count - assembly.region, "regions");
    free(assembly.columns.items);
    free(assembly.loops.rows);
}
