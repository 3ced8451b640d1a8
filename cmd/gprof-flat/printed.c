#include "printed.h"

#include "base/limits.h"
#include "listing.h"
#include "text/lex.h"
#include "text/paste.h"
#include "wrap.h"

enum section { SECTION_NONE, SECTION_FLAT, SECTION_GRAPH, SECTION_INDEX };

/* The powers of ten that the figures of a table are printed in, besides the per-call unit's. */
struct exponents {
    int cumulative, self, children, self_per_call, total_per_call;
};

struct printed_reader {
    struct input *in;
    const struct request *request;
    struct parsed_line parsed;
    struct open_row open;
    struct listing listing;
    bool is_wanted;
    enum section section;
    struct exponents flat_exponents, graph_exponents;
    bool has_flat_heading;
    bool follows_row; /* nothing but blank lines has come since the last one */
};

static bool has_tables(const struct listing *listing)
{
    return listing->has_flat || listing->has_graph;
}

static void end_report(struct printed_reader *reader)
{
    struct listing *listing = &reader->listing;

    listing_settle(listing);
    if (reader->is_wanted && has_tables(listing))
        (reader->request->views ? listing_tabulate : listing_report)(listing, reader->request);
    listing_close(listing);
}

/* With `takes_loose_rows`, the arcs that wait for their primary line go to the new report. */
static void next_report(struct printed_reader *reader, bool takes_loose_rows)
{
    struct listing next;

    listing_open(&next, reader->in, !reader->request->views);
    if (takes_loose_rows)
        listing_hand_over(&reader->listing, &next);
    end_report(reader);
    reader->listing = next;
    reader->is_wanted = input_begin_report(reader->in);
    reader->section = SECTION_NONE;
    reader->flat_exponents = reader->graph_exponents = (struct exponents){0};
    reader->has_flat_heading = false;
}

static void shift(struct printed_reader *reader, struct decimal *figure, int exponent)
{
    if (exponent && is_known(*figure) && !decimal_shift(figure, exponent)) {
        input_error(reader->in, BEYOND_COUNT_LIMIT);
        *figure = NO_FIGURE;
    }
}

/* Where headings are missing, another table shows by a running sum that starts afresh. */
static bool is_first_row(const struct flat_figures *row)
{
    return row->self.units > 0 && decimal_compare(row->cumulative, row->self) == 0;
}

static void take_flat_row(struct printed_reader *reader, struct flat_figures row,
                          struct label label)
{
    struct listing *listing = &reader->listing;
    const struct exponents *exponents = &reader->flat_exponents;

    if (listing->row_count && !reader->follows_row && is_first_row(&row))
        next_report(reader, false);
    if (!listing->per_call_unit[0] && is_known(row.self_per_call))
        input_note(reader->in, reader->in->line,
                   "no heading gives the unit of the times per call, so they are left out");
    shift(reader, &row.cumulative, exponents->cumulative);
    shift(reader, &row.self, exponents->self);
    shift(reader, &row.self_per_call, exponents->self_per_call);
    shift(reader, &row.total_per_call, exponents->total_per_call);
    listing_end_entry(listing);
    listing_add_row(listing, &row, label);
    listing->has_flat = true;
    reader->section = SECTION_FLAT;
}

static void take_graph_row(struct printed_reader *reader, struct parsed_line *parsed)
{
    struct graph_figures *row = &parsed->graph;

    if (!parsed->label.index) {
        parsed->label = mend_label(parsed->label);
        if (!parsed->label.index)
            input_note(reader->in, reader->open.line,
                       "a row is cut short, so its name may be incomplete");
        if (!parsed->label.index && row->kind == GRAPH_PRIMARY)
            parsed->label.index = parsed->leading_index;
    }
    if (row->kind == GRAPH_PRIMARY && listing_contradicts(&reader->listing, &parsed->label))
        next_report(reader, true);
    shift(reader, &row->self, reader->graph_exponents.self);
    shift(reader, &row->children, reader->graph_exponents.children);
    listing_add_graph_row(&reader->listing, row, &parsed->label);
    reader->section = SECTION_GRAPH;
}

/* Outside a table, a few numbers in a row are more likely the profiled program's own output. */
static bool is_plausible(const struct printed_reader *reader, enum line_kind kind,
                         const struct parsed_line *parsed)
{
    const struct flat_figures *flat = &parsed->flat;

    if (kind == LINE_GRAPH_ROW)
        return reader->section == SECTION_GRAPH || parsed->graph.kind == GRAPH_PRIMARY ||
               (parsed->label.index && parsed->label.name.size);
    if (reader->section == SECTION_FLAT && reader->follows_row)
        return true;
    return parsed->label.name.size && flat->self.scale == flat->cumulative.scale &&
           flat->self.scale != 1 && flat->self.units <= flat->cumulative.units &&
           decimal_compare(flat->percent, (struct decimal){200, 0}) < 0;
}

static void take_row(struct printed_reader *reader, enum line_kind kind, struct parsed_line *parsed)
{
    if (!is_plausible(reader, kind, parsed))
        return;
    if (kind == LINE_FLAT_ROW)
        take_flat_row(reader, parsed->flat, parsed->label);
    else
        take_graph_row(reader, parsed);
    reader->follows_row = true;
}

/* Doubtful lines between two flat rows are part of the first; after the last, they are prose. */
static void close_row(struct printed_reader *reader, enum line_kind next_kind)
{
    struct open_row *open = &reader->open;
    struct parsed_line parsed;

    if (open->kind == LINE_OTHER)
        return;

    const bool is_all_row = open->kind == LINE_FLAT_ROW && next_kind == LINE_FLAT_ROW &&
                            !is_first_row(&reader->parsed.flat);
    const struct span text =
        span_take(buffer_span(&open->text), is_all_row ? open->text.size : open->sure_size);
    enum line_kind kind = (enum line_kind)classify_line(text, &parsed);

    if (kind == LINE_OTHER && parse_inner_arc(text, &parsed) && parsed.label.name.size)
        kind = LINE_GRAPH_ROW;
    if (kind == LINE_OTHER)
        input_note(reader->in, open->line, "a row cannot be read");
    else
        take_row(reader, kind, &parsed);
    if (text.size < open->text.size) {
        input_note(reader->in, open->line, "the text after this row is not taken for its name");
        listing_add_gap(&reader->listing);
        reader->follows_row = false;
    } else if (open->has_joined_name) {
        input_note(reader->in, open->line, "a wrapped name is joined, and its blanks may differ");
    }
    open->kind = LINE_OTHER;
}

/* "seconds seconds calls ms/call" */
static void take_flat_heading(struct printed_reader *reader, struct span rest)
{
    struct listing *listing = &reader->listing;
    const struct span dimension = lex_word(&rest);

    if (reader->has_flat_heading || listing->row_count)
        next_report(reader, false);
    if (!is_known(listing->sample_period))
        listing_set_dimension(listing, dimension);
    lex_word(&rest);
    lex_word(&rest);

    struct span unit = lex_word(&rest);

    unit = lex_until(&unit, '/');
    if (unit.size < 2 || (unit.size == 2 && is_letter(unit.data[1]) &&
                          prefix_exponent(unit.data[0], &listing->per_call_exponent))) {
        listing->per_call_unit[0] = (char)(unit.size == 2 ? unit.data[0] : ' ');
        listing->per_call_unit[1] =
            (char)(unit.size == 2 ? unit.data[1] : listing->dimension.data[0]);
    }
    reader->flat_exponents = (struct exponents){.self_per_call = listing->per_call_exponent,
                                                .total_per_call = listing->per_call_exponent};
    listing->has_flat = reader->has_flat_heading = reader->follows_row = true;
    reader->section = SECTION_FLAT;
}

static void take_graph_heading(struct printed_reader *reader, struct span rest)
{
    struct listing *listing = &reader->listing;

    if (listing->has_graph)
        next_report(reader, false);
    /* Only Xtensa's heading lacks the word "time". */
    if (lex_keywords(&rest, "self") && !listing->has_flat)
        listing_set_dimension(listing, SPAN("cycles"));
    listing->has_graph = true;
    reader->section = SECTION_GRAPH;
}

/* Xtensa prints "(K)" below each column that is in thousands. */
static void take_multiples(struct printed_reader *reader, struct span rest)
{
    int found[4] = {0};
    size_t count = 0;

    for (struct span word; count < COUNT_OF(found) && (word = lex_word(&rest)).size; count++)
        prefix_exponent(word.data[1], &found[count]);
    if (count != (reader->section == SECTION_FLAT ? COUNT_OF(found) : 2))
        input_note(reader->in, reader->in->line,
                   "some columns have no multiple; the largest figures are taken to have them");
    if (reader->section == SECTION_GRAPH) {
        reader->graph_exponents =
            (struct exponents){.self = count > 1 ? found[0] : 0, .children = found[count > 1]};
    } else if (reader->section == SECTION_FLAT && reader->listing.row_count == 0) {
        reader->flat_exponents = (struct exponents){found[0], found[1], 0, count > 3 ? found[2] : 0,
                                                    found[count > 3 ? 3 : 2]};
        reader->follows_row = true;
    }
}

static void take_remark(struct printed_reader *reader, enum line_kind kind, struct span rest)
{
    struct listing *listing = &reader->listing;

    /* BSD states the granularity before both tables, so there it opens no report. */
    if (kind == LINE_GRANULARITY) {
        if (!listing->has_graph)
            listing->granularity = arena_copy(&listing->arena, rest);
        return;
    }
    if (listing->has_flat)
        next_report(reader, false);

    struct span period = lex_word(&rest);
    struct decimal value;

    if (lex_scientific(&period, &value) && period.size == 0)
        listing->sample_period = value;
    listing_set_dimension(listing, lex_until(&rest, '.'));
}

static void take_heading(struct printed_reader *reader, enum line_kind kind, struct span rest)
{
    struct listing *listing = &reader->listing;

    listing_end_entry(listing);
    reader->follows_row = false;
    switch (kind) {
    case LINE_FLAT_TITLE:
    case LINE_BSD_TITLE:
        if (listing->has_flat ||
            (listing->has_graph && (kind == LINE_BSD_TITLE || reader->section == SECTION_INDEX)))
            next_report(reader, false);
        break;
    case LINE_INDEX_TITLE:
        reader->section = SECTION_INDEX;
        break;
    case LINE_SAMPLE:
    case LINE_GRANULARITY:
        take_remark(reader, kind, rest);
        break;
    case LINE_FLAT_HEADING:
        take_flat_heading(reader, rest);
        break;
    case LINE_GRAPH_HEADING:
        take_graph_heading(reader, rest);
        break;
    case LINE_MULTIPLES:
        take_multiples(reader, rest);
        break;
    default:
        listing->is_spontaneous = kind == LINE_SPONTANEOUS;
        break;
    }
}

/* An arc within a cycle whose index is in the next line, or was cut off. */
static bool starts_inner_arc(struct printed_reader *reader, const struct paste_line *line)
{
    enum { INNER_ARC_INDENT = 24 };
    const struct listing *listing = &reader->listing;

    if (reader->section != SECTION_GRAPH || !parse_inner_arc(line->body, &reader->parsed))
        return false;
    return line->indent >= INNER_ARC_INDENT ||
           (reader->open.kind == LINE_OTHER && listing->last_gap != listing->line_count);
}

static void take_stranger(struct printed_reader *reader, struct span body)
{
    if (reader->section != SECTION_NONE && looks_like_row(body)) {
        if (has_huge_number(body))
            input_error(reader->in, BEYOND_COUNT_LIMIT);
        else
            input_note(reader->in, reader->in->line, "a row cannot be read");
    }
    listing_add_gap(&reader->listing);
    reader->follows_row = false;
}

static bool may_continue_row(const struct paste_line *line)
{
    struct span rest = line->body;

    /* This ends the parameters of a variadic function. */
    if (span_is(rest, "...)"))
        return true;
    lex_run(&rest, "-=_ ");
    return rest.size && !line->is_elision && !looks_like_row(line->body);
}

/* A line that the grammar does not know is the rest of a wrapped row, or is not the report's. */
static void take_other(struct printed_reader *reader, const struct paste_line *line)
{
    if (starts_inner_arc(reader, line)) {
        close_row(reader, LINE_GRAPH_ROW);
        open_row_start(&reader->open, LINE_GRAPH_ROW, reader->in->line, line->body,
                       reader->parsed.label.name);
    } else if (reader->open.kind != LINE_OTHER && may_continue_row(line)) {
        if (open_row_join(&reader->open, line->body))
            close_row(reader, LINE_OTHER);
    } else {
        close_row(reader, LINE_OTHER);
        if (line->is_elision &&
            (reader->section == SECTION_FLAT || reader->section == SECTION_GRAPH))
            input_note(reader->in, reader->in->line, "lines were left out");
        if (line->body.size)
            take_stranger(reader, line->body);
    }
}

static void take_line(struct printed_reader *reader, const struct paste_line *line)
{
    const enum line_kind kind = (enum line_kind)line->kind;

    if (kind == LINE_OTHER) {
        take_other(reader, line);
        return;
    }
    close_row(reader, kind);
    if (kind < LINE_FLAT_ROW)
        take_heading(reader, kind, reader->parsed.rest);
    else if (reader->parsed.label.index)
        take_row(reader, kind, &reader->parsed);
    else
        open_row_start(&reader->open, kind, reader->in->line, line->body,
                       reader->parsed.label.name);
}

void read_printed(struct input *in, const struct request *request)
{
    static const struct paste_grammar grammar = {.classify = classify_line};
    struct printed_reader reader = {.in = in, .request = request};
    struct paste paste;

    paste_open(&paste, in, &grammar, &reader.parsed);
    listing_open(&reader.listing, in, !request->views);
    reader.is_wanted = input_begin_report(in);
    for (struct paste_line line; paste_next(&paste, &line);) {
        if (line.skipped)
            listing_add_gap(&reader.listing);
        take_line(&reader, &line);
    }
    close_row(&reader, LINE_OTHER);
    if (!has_tables(&reader.listing) && in->report == 1)
        input_error_at(in, 0, "it speaks of a gprof report, but holds none of its tables");
    end_report(&reader);
    paste_close(&paste);
    buffer_free(&reader.open.text);
}
