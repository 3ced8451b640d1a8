/* A function's one place: its costs, its callers, its callees and its hot lines. */
#include "dmt-html/sections/sections.h"

#include "collections/sort.h"
#include "text/lex.h"
#include "text/number.h"

#include <math.h>

/* Without scripts, only this many views name their callers and callees. The others number them. */
enum { FULLY_NAMED = 500 };
enum { LONGEST_SOURCE_LINE = 400 };

static void put_code(struct buffer *out, struct span text)
{
    if (text.size) {
        put_string(out, "<code>");
        put_text(out, text);
        put_string(out, "</code>");
    }
}

/* A search looks at the name and at each <code>. */
static void put_heading(struct page_writer *page, uint32_t function)
{
    const struct function_index *index = &page->scope->index;
    const struct index_entry *entry = &index->entries[function];
    const struct function_name name = profile_function_name(index->profile, function);

    open_view(page, "m", entry->number);

    const bool is_abridged = put_brief_name(page, name.name);

    put_qualifier(page->out, name);
    put_string(page->out, "</h3><p>");
    put_code(page->out, is_abridged ? name.name : SPAN(""));
    put_code(page->out, name.file);
    put_code(page->out, name.object);
    put_cycle_link(page, index_cycle(index, function));
    put_string(page->out, "</p>");
    if (page->chapter->is_comparison)
        put_string(page->out, "<p class=\"note\">In the new profile:</p>");
    if (has_lower_bounds(page))
        put_string(page->out, "<p class=\"note\">Lower bounds:</p>");
    if (entry->row_count > 1)
        put_format(page->out,
                   "<p class=\"note\">%u functions have this name. Their calls cannot be told "
                   "apart, so they are added up here.</p>",
                   entry->row_count);
}

static bool counts_calls(const struct page_writer *page)
{
    return slice_has(&page->scope->function_rows, "calls");
}

void open_calls(struct page_writer *page, const char *title)
{
    put_string(page->out, "<div><table><tr><th>");
    put_column_title(page->out, cost_name(page->scope->cost));
    put_string(page->out, "<th>Share");
    if (counts_calls(page)) {
        put_string(page->out, "<th>");
        put_string(page->out, calls_title(page));
    }
    put_string(page->out, "<th class=\"name\">");
    put_string(page->out, title);
}

void close_calls(struct page_writer *page, size_t left_out, const char *what)
{
    put_string(page->out, "</table>");
    put_left_out(page, left_out, what);
    put_string(page->out, "</div>");
}

void put_calls(struct page_writer *page, const char *title, const struct peek_row *rows,
               size_t count, struct cell whole)
{
    const size_t shown = count < page->details ? count : (size_t)page->details;

    if (!count)
        return;
    open_calls(page, title);
    put_string(page->out, rows->is_estimated ? " (costs estimated)" : "");
    for (const struct peek_row *row = rows; row < rows + shown; row++) {
        const struct cell cost =
            row->has_cost ? index_cost(&page->scope->index, row->cost) : cell_empty();

        put_string(page->out, "<tr>");
        open_bar_field(page->out, percent_of(cost, whole));
        put_value(page->out, cost);
        put_percent_field(page->out, percent_of(cost, page->scope->total));
        if (counts_calls(page))
            put_value_field(page->out,
                            row->calls.is_known ? cell_count(row->calls.value) : cell_empty());
        put_function_field(page, row->function);
    }
    close_calls(page, count - shown, "functions");
}

static void put_own_costs(struct page_writer *page, uint32_t function)
{
    const struct cell self = index_self(&page->scope->index, function);
    const bool has_inclusive = page->scope->index.has_inclusive;

    open_calls(page, "");
    if (has_inclusive) {
        put_string(page->out, "<tr>");
        put_inclusive_fields(page, function);
        if (counts_calls(page))
            put_own_calls_field(page, function);
        put_string(page->out, "<td class=\"own\">with all that it calls");
    }
    put_string(page->out, "<tr>");
    put_value_field(page->out, self);
    put_share_field(page->out, percent_of(self, page->scope->total));
    if (counts_calls(page) && has_inclusive)
        put_string(page->out, "<td>");
    else if (counts_calls(page))
        put_own_calls_field(page, function);
    put_string(page->out, "<td class=\"own\">its own code</table></div>");
}

static void put_neighbours(struct page_writer *page, uint32_t function, struct cell whole)
{
    struct peek *peek = &page->scope->index.peek;
    size_t callers = 0;

    peek_at(peek, function, 0);
    while (peek->rows[callers].role == AS_CALLER)
        callers++;
    put_calls(page, "Callers", peek->rows, callers, whole);
    put_calls(page, "Callees", peek->rows + callers + 1, peek->count - callers - 1, whole);
}

static struct cell heat_of(const struct costed_line *line)
{
    return line->inclusive.kind ? line->inclusive : line->self;
}

/* The places in the line table of the function's hottest lines, in the table's order. */
static struct sort_key *choose_lines(const struct page_scope *scope, uint32_t function,
                                     size_t shown)
{
    const uint32_t count = list_size(&scope->index.lines, function);
    struct sort_key *order = ecalloc(count, sizeof *order);

    for (uint32_t i = 0; i < count; i++) {
        const uint32_t place = list_of(&scope->index.lines, function)[i];
        const struct cell heat = heat_of(&scope->lines.lines[place]);

        order[i] = (struct sort_key){~key_of_double(fabs(number_at(&heat, 0))), .item = place};
    }
    sort_keys(order, count);
    for (size_t i = 0; i < shown; i++)
        order[i].major = order[i].item;
    sort_keys(order, shown);
    return order;
}

/* The lines of one file come in order. */
struct source_cursor {
    struct span file, unread;
    int64_t line;
};

static void put_source(struct page_writer *page, struct source_cursor *cursor,
                       const struct costed_line *line)
{
    struct span text = {0};

    if (!cursor->file.size || !span_equal(cursor->file, line->file))
        *cursor = (struct source_cursor){line->file,
                                         .unread = source_reader_text(page->sources, line->file)};
    while (cursor->line < line->line && lex_line(&cursor->unread, &text))
        cursor->line++;
    put_string(page->out, "<td class=\"code\">");
    for (text = cursor->line == line->line ? span_take(text, LONGEST_SOURCE_LINE) : SPAN("");
         text.size;) {
        put_text(page->out, lex_until(&text, '\t'));
        put_string(page->out, text.size ? "    " : "");
    }
}

static void put_lines(struct page_writer *page, uint32_t function, struct cell whole)
{
    const struct page_scope *scope = page->scope;
    const size_t count = scope->index.lines.starts ? list_size(&scope->index.lines, function) : 0;
    const size_t shown = count < page->details ? count : (size_t)page->details;
    struct source_cursor cursor = {0};

    if (!count)
        return;

    struct sort_key *chosen = choose_lines(scope, function, shown);

    put_string(page->out,
               scope->index.has_inclusive ? "<div><table><tr><th>Inclusive" : "<div><table><tr>");
    put_string(page->out, "<th>Self<th class=\"label\" colspan=\"2\">Lines");
    for (size_t i = 0; i < shown; i++) {
        const struct costed_line *line = &scope->lines.lines[chosen[i].item];

        put_string(page->out, "<tr>");
        open_bar_field(page->out, percent_of(heat_of(line), whole));
        if (scope->index.has_inclusive) {
            put_value(page->out, line->inclusive);
            put_string(page->out, "<td>");
        }
        put_value(page->out, line->self);
        put_string(page->out, "<td class=\"line\">");
        put_text(page->out, base_name(line->file));
        put_char(page->out, ':');
        put_integer(page->out, line->line, 0);
        if (page->sources)
            put_source(page, &cursor, line);
    }
    close_calls(page, count - shown, "lines");
    free(chosen);
}

void put_function_views(struct page_writer *page)
{
    const struct function_index *index = &page->scope->index;
    const bool is_terse = page->is_terse;

    open_views(page->out);
    for (const uint32_t *function = index->ranked; function < index->ranked + index->count;
         function++) {
        if (!has_view(page, *function))
            continue;

        const struct cell whole =
            index_cost(index, *callgraph_weight(&index->profile->graph, *function));

        page->is_terse = is_terse || index->entries[*function].place >= FULLY_NAMED;
        put_heading(page, *function);
        put_own_costs(page, *function);
        put_neighbours(page, *function, whole);
        put_lines(page, *function, whole);
        put_string(page->out, "</article>");
    }
    close_views(page->out);
    page->is_terse = is_terse;
}
