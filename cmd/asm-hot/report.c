/* A profile in perfasm's layout, which perfasm/ reads back. */
#include "asm-hot/views.h"

#include "draw/arrows.h"
#include "io/output.h"
#include "table/write/screen.h"
#include "text/escape.h"
#include "text/lex.h"
#include "text/number.h"

#include <inttypes.h>

enum { RULE_WIDTH = 100, NUMBER_WIDTH = 7, CELL_WIDTH = 10, MNEMONIC_WIDTH = 6, CODE_WIDTH = 36 };
enum { TABLE_ROWS = 20 };

#define HOT_SHARE 5.0
#define WARM_SHARE 0.5

struct printer {
    const struct asm_profile *profile;
    struct buffer *out;
    struct buffer piece; /* text that is about to be styled or aligned */
    int address_digits;
};

static void put_text(struct buffer *out, const struct asm_profile *profile, uint32_t id)
{
    put_escaped(out, asm_text(profile, id), ESCAPE_TERMINAL);
}

/* Nothing unless the text is known. */
static void print_field(const struct printer *printer, const char *before, uint32_t text,
                        const char *after)
{
    if (text) {
        put_string(printer->out, before);
        put_text(printer->out, printer->profile, text);
        put_string(printer->out, after);
    }
}

static void print_piece(struct printer *printer, const char *style)
{
    put_styled(printer->out, buffer_span(&printer->piece), printer->piece.size ? style : NULL);
    printer->piece.size = 0;
}

static const char *heat(double share)
{
    if (share >= HOT_SHARE)
        return STYLE_BOLD ";" STYLE_RED;
    return share >= WARM_SHARE ? STYLE_YELLOW : NULL;
}

static void print_cells(struct printer *printer, const double *shares)
{
    const size_t count = printer->profile->event_count;
    const double unplaced = share_at(shares, count);

    for (size_t i = 0; i < count; i++) {
        const double share = i == 0 && unplaced > 0 ? unplaced : share_at(shares, i);

        if (share > 0) {
            put_decimal(&printer->piece, share_rounded(share, 2), NUMBER_WIDTH);
            put_char(&printer->piece, '%');
            print_piece(printer, heat(share));
            put_string(printer->out, unplaced > 0 ? "? " : "  ");
        } else {
            put_repeated(printer->out, ' ', CELL_WIDTH);
        }
    }
}

/* Fills up what is in `piece` with dots. */
static void print_rule(struct printer *printer)
{
    const char *style = printer->piece.size ? STYLE_BOLD : STYLE_DIM;

    put_repeated(&printer->piece, '.', RULE_WIDTH - printer->piece.size);
    print_piece(printer, style);
    put_char(printer->out, '\n');
}

static bool has_unplaced(const struct asm_profile *profile)
{
    for (size_t i = 0; i < profile->line_count; i++)
        if (share_at(profile->lines[i].shares, profile->event_count) > 0)
            return true;
    return false;
}

static void print_columns(const struct printer *printer)
{
    const struct asm_profile *profile = printer->profile;

    for (size_t i = 0; i < profile->event_count; i++) {
        put_format(printer->out, " Column %zu: ", i + 1);
        put_text(printer->out, profile, profile->events[i].name);
        if (profile->events[i].count != UNKNOWN)
            put_format(printer->out, " (%" PRId64 " events)", profile->events[i].count);
        put_char(printer->out, '\n');
    }
    if (has_unplaced(profile))
        put_string(printer->out, " A value marked ? has lost its column: it may be any event's.\n");
    put_char(printer->out, '\n');
}

static void print_head(const struct printer *printer)
{
    const struct asm_profile *profile = printer->profile;

    if (profile->parameters) {
        print_field(printer, "# Benchmark: ", profile->benchmark, "\n");
        print_field(printer, "# Parameters: ", profile->parameters, "\n\n");
    }
    put_string(printer->out, "Secondary result \"");
    print_field(printer, "", profile->benchmark, "");
    put_string(printer->out, ":asm\":\n");
    print_field(printer, "PrintAssembly processed: ", profile->address_lines,
                " total address lines.\n");
    print_field(printer, "Perf output processed (skipped ", profile->skipped_seconds,
                " seconds):\n");
    print_columns(printer);
    if (profile->region_count == 0) {
        print_field(printer, "WARNING: No hottest code region above the threshold (",
                    profile->threshold, "%) for disassembly.\n\n");
    } else if (profile->threshold) {
        print_field(printer, "Hottest code regions (>", profile->threshold, "% \"");
        print_field(printer, "", profile->events[0].name, "\" events):\n");
        put_string(printer->out, " Event counts are percents of total event count.\n\n");
    }
}

/* "  0xADDRESS:   " */
static size_t place_width(const struct printer *printer)
{
    return (size_t)printer->address_digits + strlen("  0x:   ");
}

static void print_place(struct printer *printer, const struct line *line)
{
    if (line->place_type == PLACE_ADDRESS)
        put_format(&printer->piece, "0x%0*" PRIx64, printer->address_digits, line->place);
    else if (line->place_type == PLACE_OFFSET)
        put_format(&printer->piece, "@0x%" PRIx64, line->place);
    else
        put_string(&printer->piece, "@?");
    put_string(&printer->piece, ":   ");
    put_right_aligned(printer->out, buffer_span(&printer->piece), place_width(printer));
    printer->piece.size = 0;
}

static void print_instruction(struct printer *printer, const struct line *line)
{
    struct span operands = asm_text(printer->profile, line->code);
    const bool is_bytes = instruction_split(operands).is_bytes;

    print_place(printer, line);
    put_escaped(&printer->piece, lex_word(&operands), ESCAPE_TERMINAL);
    if (operands.size && printer->piece.size < MNEMONIC_WIDTH && !is_bytes)
        put_repeated(&printer->piece, ' ', MNEMONIC_WIDTH - printer->piece.size);
    put_escaped(&printer->piece, operands, ESCAPE_TERMINAL);

    const size_t width = screen_width(buffer_span(&printer->piece));

    print_piece(printer, heat(share_at(line->shares, 0)));
    if (line->comment)
        put_repeated(printer->out, ' ', width < CODE_WIDTH ? CODE_WIDTH - width : 1);
}

static void print_line(struct printer *printer, struct gutter *gutter, size_t index)
{
    const struct line *line = &printer->profile->lines[index];
    const struct span comment = asm_text(printer->profile, line->comment);

    /* These stand outside the columns, as they do in JMH's reports and people's excerpts. */
    if (line->type == LINE_GAP || is_listing_notice(comment)) {
        print_field(printer, " ", line->comment, "\n");
        return;
    }
    print_cells(printer, line->shares);
    put_gutter(&printer->piece, gutter, index);
    print_piece(printer, STYLE_CYAN);
    if (line->type == LINE_INSTRUCTION)
        print_instruction(printer, line);
    else if (line->type == LINE_COMMENT)
        put_repeated(printer->out, ' ', place_width(printer) + CODE_WIDTH);
    else if (lex_peek(comment) != '[')
        put_string(printer->out, "  ");
    put_escaped(&printer->piece, comment, ESCAPE_TERMINAL);
    print_piece(printer, STYLE_DIM);
    put_char(printer->out, '\n');
}

static int address_digits(const struct asm_profile *profile, const struct region *region)
{
    enum { FEWEST = 4, SHORT = 8, LONG = 16 };
    int digits = FEWEST;

    for (size_t i = region->first; i < region->end; i++)
        while (digits < LONG && profile->lines[i].place >> (4 * digits))
            digits++;
    return digits > SHORT ? LONG : digits;
}

static void print_title(const struct printer *printer, const struct region *region)
{
    const struct label *label = &region->label;

    if (label->title_is_all)
        put_char(printer->out, ' ');
    else if (label->compiler)
        print_field(printer, "", label->compiler, ", ");
    else if (span_find(asm_text(printer->profile, label->title), ", "))
        put_string(printer->out, ", ");
    print_field(printer, "", label->title, "\n\n");
    if (printer->profile->is_local) {
        put_string(printer->out, " <shares are of this symbol alone");
        if (region->samples != UNKNOWN)
            put_format(printer->out, ": %" PRId64 " samples", region->samples);
        put_string(printer->out, ">\n");
    }
}

static void print_region(struct printer *printer, const struct region *region)
{
    struct gutter gutter = {.has_unicode = output_has_unicode()};

    put_format(&printer->piece, "....[Hottest Region %" PRId64 "]", region->number);
    print_rule(printer);
    print_title(printer, region);
    printer->address_digits = address_digits(printer->profile, region);
    for (size_t i = region->first; i < region->end; i++)
        if (printer->profile->lines[i].target != NO_LINE)
            gutter_add_jump(&gutter, i, printer->profile->lines[i].target);
    gutter_choose_lanes(&gutter);
    for (size_t i = region->first; i < region->end; i++)
        print_line(printer, &gutter, i);
    gutter_close(&gutter);
    print_rule(printer);
    if (!region->is_excerpt) {
        print_cells(printer, region->total);
        put_format(printer->out, "<total for region %" PRId64 ">\n", region->number);
    }
    put_char(printer->out, '\n');
}

/* Whether the entry is in `table` and gets a row; `seen` counts the named ones so far. */
static bool has_row(const struct asm_profile *profile, const struct table_entry *entry,
                    enum table_name table, size_t *seen)
{
    if (entry->table != table)
        return false;
    return entry->type != ENTRY_NAMED || ++*seen <= TABLE_ROWS || !profile->has_whole_tables ||
           table == TABLE_SOURCES;
}

static size_t compiler_width(const struct asm_profile *profile, enum table_name table)
{
    size_t width = 0, seen = 0;

    for (size_t i = 0; i < profile->entry_count; i++) {
        const struct span compiler = asm_text(profile, profile->entries[i].label.compiler);

        if (has_row(profile, &profile->entries[i], table, &seen) && compiler.size > width)
            width = compiler.size;
    }
    return width;
}

static void print_entry(struct printer *printer, const struct table_entry *entry, size_t width)
{
    print_cells(printer, entry->shares);
    if (entry->label.title_is_all) {
        print_field(printer, "", entry->label.title, "");
    } else {
        put_text(&printer->piece, printer->profile, entry->label.compiler);
        put_right_aligned(printer->out, buffer_span(&printer->piece), width);
        printer->piece.size = 0;
        print_field(printer, "  ", entry->label.title, "");
    }
    put_char(printer->out, '\n');
}

static void print_table(struct printer *printer, enum table_name table)
{
    static const char *const headings[] = {"Hottest Regions", "Hottest Methods (after inlining)",
                                           "Distribution by Source"};
    const struct asm_profile *profile = printer->profile;
    const size_t width = compiler_width(profile, table);
    double others[LIMIT_EVENTS + 1] = {0};
    size_t seen = 0;

    put_format(&printer->piece, "....[%s]", headings[table]);
    print_rule(printer);
    for (size_t i = 0; i < profile->entry_count; i++) {
        const struct table_entry *entry = &profile->entries[i];

        if (!has_row(profile, entry, table, &seen)) {
            shares_add(profile, others, entry->shares, entry->table == table);
            continue;
        }
        if (entry->type == ENTRY_TOTALS && shares_exist(profile, others)) {
            print_cells(printer, others);
            put_format(printer->out, "<...other %zu warm %s...>\n", seen - TABLE_ROWS,
                       table == TABLE_REGIONS ? "regions" : "methods");
        }
        if (entry->type == ENTRY_TOTALS)
            print_rule(printer);
        print_entry(printer, entry, width);
    }
    put_char(printer->out, '\n');
}

void write_report(const struct asm_profile *profile, const struct settings *settings)
{
    (void)settings;

    struct printer printer = {.profile = profile, .out = output()};

    print_head(&printer);
    for (size_t i = 0; i < profile->region_count; i++)
        print_region(&printer, &profile->regions[i]);
    for (enum table_name table = 0; table < TABLE_COUNT; table++)
        if (asm_has_table(profile, table))
            print_table(&printer, table);
    buffer_free(&printer.piece);
}
