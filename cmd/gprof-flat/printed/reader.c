/* Printed reports of every layout, whole or pasted. */
#include "base/limits.h"
#include "gprof-flat/printed/units.h"
#include "gprof-flat/printed/wrap.h"
#include "text/lex.h"

#define CUT_SHORT "a row is cut short, so its name may be incomplete"

/* GNU indents an arc within a cycle further than this. */
enum { INNER_ARC_INDENT = 24 };

enum gprof_section { SECTION_NONE, SECTION_FLAT, SECTION_GRAPH };

struct gprof_report_reader {
    struct input *in;
    const struct gprof_request *request;
    struct gprof_line parsed;
    struct printed_report report;
    bool is_wanted, is_over; /* the latter from its name index on */
    enum gprof_section section;
    struct units units;
    bool has_flat_heading;
    bool follows_row; /* nothing but blank lines has come since the last one */
    bool follows_blank;
};

static bool has_tables(const struct printed_report *report)
{
    return report->has_flat || report->has_graph;
}

static bool is_in_table(const struct gprof_report_reader *reader)
{
    return reader->section != SECTION_NONE;
}

static void end_report(struct gprof_report_reader *reader)
{
    struct printed_report *report = &reader->report;

    printed_settle(report);
    if (has_tables(report) && !report->row_count && !report->entry_count && !reader->in->loss)
        input_note(reader->in, 0, "the report has no rows");
    if (reader->is_wanted && has_tables(report))
        (reader->request->views ? printed_tabulate : reprint)(report, reader->request);
    printed_close(report);
}

/* With `takes_loose_rows`, the arcs that wait for their primary line go to the new report. */
static void leave_report(struct gprof_report_reader *reader, bool takes_loose_rows)
{
    struct printed_report next;

    printed_open(&next, reader->in, !reader->request->views);
    if (takes_loose_rows)
        printed_hand_over(&reader->report, &next);
    end_report(reader);
    reader->report = next;
    reader->is_over = true;
    reader->section = SECTION_NONE;
    reader->units = (struct units){0};
    reader->has_flat_heading = false;
}

static void enter_report(struct gprof_report_reader *reader)
{
    if (reader->is_over)
        reader->is_wanted = input_begin_report(reader->in);
    reader->is_over = false;
}

static void next_report(struct gprof_report_reader *reader, bool takes_loose_rows)
{
    leave_report(reader, takes_loose_rows);
    enter_report(reader);
}

/* Where headings are missing, another table shows by a running sum that starts afresh. */
static bool is_first_row(const struct flat_figures *row)
{
    return row->self.units > 0 && decimal_compare(row->cumulative, row->self) == 0;
}

static bool is_another_table(const struct gprof_report_reader *reader,
                             const struct flat_figures *row)
{
    const struct printed_report *report = &reader->report;

    if (report->row_count == 0)
        return false;

    const struct decimal last = report->rows[report->row_count - 1].figures.cumulative;

    if (!is_first_row(row))
        return !reader->follows_row && reader->section == SECTION_FLAT &&
               !reader->units.cumulative && decimal_compare(row->cumulative, last) < 0;
    /* Two rows of half a sample each both read "0.01 0.01". */
    return !reader->follows_row || (reader->follows_blank && decimal_compare(row->self, last));
}

static void take_flat_row(struct gprof_report_reader *reader, struct flat_figures row,
                          struct row_label label)
{
    struct printed_report *report = &reader->report;
    if (is_another_table(reader, &row))
        next_report(reader, false);
    if (has_open_bracket(label.name))
        input_loss(reader->in, reader->in->line, CUT_SHORT);
    if (!report->per_call_unit[0] && is_known(row.self_per_call))
        input_note(reader->in, reader->in->line,
                   "no heading gives the unit of the times per call, so they are left out");
    units_apply_flat(&reader->units, reader->in, &row);
    printed_end_entry(report);
    printed_add_row(report, &row, label);
    report->has_flat = true;
    reader->section = SECTION_FLAT;
}

static void take_graph_row(struct gprof_report_reader *reader, struct gprof_line *parsed)
{
    struct graph_figures *row = &parsed->graph;

    if (!parsed->label.index) {
        parsed->label = mend_label(parsed->label);
        if (!parsed->label.index)
            input_loss(reader->in, reader->in->line, CUT_SHORT);
        if (!parsed->label.index && row->kind == GRAPH_PRIMARY)
            parsed->label.index = parsed->leading_index;
    }
    if (row->kind == GRAPH_PRIMARY && printed_contradicts(&reader->report, &parsed->label))
        next_report(reader, true);
    units_apply_graph(&reader->units, reader->in, row);
    printed_add_graph_row(&reader->report, row, &parsed->label);
    reader->section = SECTION_GRAPH;
}

/* Outside a table, a few numbers in a row are more likely the profiled program's own output. */
static bool is_plausible(const struct gprof_report_reader *reader, enum gprof_line_kind kind,
                         const struct gprof_line *parsed)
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

static void take_row(struct gprof_report_reader *reader, enum gprof_line_kind kind,
                     struct gprof_line *parsed)
{
    if (!is_plausible(reader, kind, parsed))
        return;
    enter_report(reader);
    if (kind == LINE_FLAT_ROW)
        take_flat_row(reader, parsed->flat, parsed->label);
    else
        take_graph_row(reader, parsed);
    reader->follows_row = true;
    reader->follows_blank = false;
}

static void take_flat_heading(struct gprof_report_reader *reader, struct span rest)
{
    if (reader->has_flat_heading || reader->report.row_count)
        next_report(reader, false);
    units_from_heading(&reader->units, &reader->report, rest);
    reader->report.has_flat = reader->has_flat_heading = reader->follows_row = true;
    reader->section = SECTION_FLAT;
}

static void take_graph_heading(struct gprof_report_reader *reader, struct span rest)
{
    struct printed_report *report = &reader->report;

    if (report->has_graph)
        next_report(reader, false);
    /* Only Xtensa's heading lacks the word "time". */
    if (lex_keywords(&rest, "self") && !report->has_flat)
        report->dimension = SPAN("cycles");
    report->has_graph = true;
    reader->section = SECTION_GRAPH;
}

static void take_multiples(struct gprof_report_reader *reader, struct span marks)
{
    const bool is_graph = reader->section == SECTION_GRAPH;

    if (is_in_table(reader) && !units_from_multiples(&reader->units, marks, is_graph))
        input_note(reader->in, reader->in->line,
                   "only some columns have a multiple; they are taken to be the first ones");
    reader->follows_row = true;
}

static void take_heading(struct gprof_report_reader *reader, enum gprof_line_kind kind,
                         struct span rest)
{
    struct printed_report *report = &reader->report;

    printed_end_entry(report);
    reader->follows_row = false;
    if (kind != LINE_INDEX_TITLE && kind < LINE_MULTIPLES)
        enter_report(reader);
    switch (kind) {
    case LINE_FLAT_TITLE:
    case LINE_BSD_TITLE:
        if (report->has_flat || (report->has_graph && kind == LINE_BSD_TITLE))
            next_report(reader, false);
        break;
    case LINE_INDEX_TITLE:
        if (has_tables(report))
            leave_report(reader, false);
        break;
    case LINE_SAMPLE:
        if (report->has_flat)
            next_report(reader, false);
        units_from_sample(report, rest);
        break;
    case LINE_GRANULARITY: /* BSD repeats it before the flat profile, so it opens no report */
        if (!report->has_graph)
            report->granularity = arena_copy(&report->arena, rest);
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
        report->is_spontaneous = kind == LINE_SPONTANEOUS;
        break;
    }
}

/* An arc within a cycle whose index is in the next line, or was cut off. */
static bool is_inner_arc(struct gprof_report_reader *reader, const struct paste_line *line)
{
    return !line->kind && reader->section == SECTION_GRAPH && line->indent >= INNER_ARC_INDENT &&
           parse_inner_arc(line->body, &reader->parsed);
}

static void take_other(struct gprof_report_reader *reader, const struct paste_line *line)
{
    struct input *in = reader->in;

    if (is_in_table(reader) && line->is_elision)
        input_loss(in, in->line, "lines were left out");
    else if (line->is_like_row && has_huge_number(line->body))
        input_error(in, BEYOND_COUNT_LIMIT);
    else if (line->is_like_row || (line->kind && is_in_table(reader)))
        paste_lose_row(in, line->body);
    else if (reader->section == SECTION_FLAT && reader->follows_row && !reader->follows_blank &&
             reader->report.row_count && is_letter(line->body.data[0]))
        input_note(in, in->line, "the text after a row is not taken for its name");
    printed_add_gap(&reader->report);
    reader->follows_row = false;
}

/* A row that ends before its name may have lost digits too. */
static void take_line(void *context, const struct paste_line *line)
{
    struct gprof_report_reader *reader = context;
    const enum gprof_line_kind kind =
        is_inner_arc(reader, line) ? LINE_GRAPH_ROW : (enum gprof_line_kind)line->kind;

    if (line->skipped)
        printed_add_gap(&reader->report);
    if (line->body.size == 0)
        reader->follows_blank = true;
    else if (kind >= LINE_FLAT_ROW &&
             (reader->parsed.label.name.size || reader->parsed.label.index))
        take_row(reader, kind, &reader->parsed);
    else if (kind == LINE_OTHER || kind >= LINE_FLAT_ROW)
        take_other(reader, line);
    else
        take_heading(reader, kind, reader->parsed.rest);
}

static bool is_whole(int kind, const void *parsed)
{
    return kind < LINE_FLAT_ROW || ((const struct gprof_line *)parsed)->label.index;
}

/* Doubtful lines between two flat rows are part of the first; anywhere else they are prose. */
static enum continuation continues(const struct paste_line *line, const struct paste_line *next,
                                   const struct wrap *wrap)
{
    struct gprof_report_reader *reader = wrap->reader;
    const struct printed_report *report = &reader->report;
    struct gprof_line row;
    struct span rest = next->body;

    if (line->kind == LINE_FLAT_ROW && next->kind == LINE_FLAT_ROW &&
        !is_first_row(&reader->parsed.flat))
        return ENDS;
    if (next->kind || is_inner_arc(reader, next) || next->is_like_row)
        return BREAKS_OFF;
    if (line->kind
            ? is_whole(classify_line(line->body, &row), &row)
            : reader->section != SECTION_GRAPH || !parse_inner_arc(line->body, &row) ||
                  (line->indent < INNER_ARC_INDENT && report->last_gap == report->line_count))
        return BREAKS_OFF;
    /* Only an index joins a row across blank lines. */
    if (next->body.size == 0)
        return line->kind == LINE_FLAT_ROW ? BREAKS_OFF : NEXT_FIELD;
    lex_run(&rest, "-=_ ");
    if (rest.size == 0 || (wrap->width == 0 && !parse_label(rest).index))
        return BREAKS_OFF;
    return name_continues(span_between(row.label.name.data, span_end(line->body)), next->body,
                          wrap);
}

void read_printed(struct input *in, const struct gprof_request *request)
{
    static const struct joining joining = {
        {classify_line, .rows = KINDS_FROM(LINE_FLAT_ROW),
         .weak = KIND_BIT(LINE_RULE) | KIND_BIT(LINE_MULTIPLES) | KIND_BIT(LINE_DECORATION)},
        continues,
        take_line,
        is_whole};
    struct gprof_report_reader reader = {.in = in, .request = request};

    printed_open(&reader.report, in, !request->views);
    reader.is_wanted = input_begin_report(in);
    read_joined(in, &joining, &reader.parsed, &reader);
    if (!has_tables(&reader.report) && in->report == 1 && !reader.is_over)
        input_error_at(in, 0, "it speaks of a gprof report, but holds none of its tables");
    end_report(&reader);
}
