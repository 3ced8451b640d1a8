/* The reports of cg_annotate, old and new, and of callgrind_annotate; whole or pasted. */
#include "cg-sort/printed/reader.h"

#include "cg-sort/detect.h"
#include "paste/note.h"
#include "text/lex.h"

#include <math.h>

enum { MOST_BLANK_LINES = 2 }; /* that a viewer may have dropped */

static size_t count_words(struct span text)
{
    size_t count = 0;

    while (lex_word(&text).size)
        count++;
    return count;
}

static void name_events(struct cg_report_reader *reader)
{
    if (reader->events.size)
        return;
    input_note(reader->profile->in, 0, "the events are not named, and are called event1 and so on");
    for (size_t i = 0; i < reader->grammar.width; i++)
        put_format(&reader->events, "event%zu ", i + 1);
}

static void end_report(struct cg_report_reader *reader)
{
    struct cg_profile *profile = reader->profile;

    name_events(reader);
    if (cg_set_events(profile, buffer_span(&reader->events))) {
        printed_apply(&reader->printed, profile);
        cg_end_part(profile);
    }
    reader->has_delivered = true;
    printed_free(&reader->printed);
    reader->events.size = reader->grammar.width = reader->caller_count = 0;
    reader->group_marker = '\0';
    reader->current = (struct cg_function){0};
}

/* Call at whatever can only come before a report's rows. */
static void expect_start(struct cg_report_reader *reader)
{
    if (!printed_are_empty(&reader->printed)) {
        end_report(reader);
        cg_begin(reader->profile);
    }
}

/* Headings are padded with underscores. */
static void take_events(struct cg_report_reader *reader, struct span names)
{
    const size_t count = count_words(names);

    if (count == 0 || count > LIMIT_EVENTS)
        return;
    if (count != reader->grammar.width)
        expect_start(reader);
    reader->grammar.width = count;
    reader->events.size = 0;
    for (struct span name; (name = lex_word(&names)).size;) {
        while (name.size > 1 && span_ends(name, "_"))
            name.size--;
        put_span(&reader->events, name);
        put_char(&reader->events, ' ');
    }
}

static void take_field(struct cg_report_reader *reader)
{
    const struct grammar *grammar = &reader->grammar;
    struct cg_profile *profile = reader->profile;

    expect_start(reader);
    reader->grammar.section = SECTION_HEAD;
    if (grammar->field == FIELD_DATA_FILE) {
        reader->printed.layout = LAYOUT_CACHEGRIND;
    } else if (grammar->field == FIELD_PROFILE_FILE) {
        reader->printed.layout = LAYOUT_CALLGRIND;
    } else if (grammar->field == FIELD_COMMAND) {
        buffer_set(&profile->command, grammar->text);
        cg_describe(profile, SPAN("cmd"), grammar->text);
    } else if (grammar->field == FIELD_DESCRIPTION) {
        put_span(&profile->descriptions, grammar->text);
        put_char(&profile->descriptions, '\n');
        cg_describe(profile, SPAN("desc"), grammar->text);
    } else if (grammar->field == FIELD_EVENTS) {
        take_events(reader, grammar->text);
        cg_describe(profile, SPAN("events"), grammar->text);
    }
}

/* The Perl tools write "FOLDER + FILE" for a source that -I has found. */
static void take_title(struct cg_report_reader *reader)
{
    const struct span name = reader->grammar.text;
    const char *plus = span_find(name, " + ");

    if (reader->grammar.title == SECTION_HEAD)
        expect_start(reader);
    reader->grammar.section = reader->grammar.title;
    reader->group_marker = '\0';
    reader->listed_line = 1;
    if (reader->grammar.section == SECTION_LISTING)
        reader->listed_file =
            printed_name(&reader->printed, plus ? span_between(plus + 3, span_end(name)) : name);
}

static void take_heading(struct cg_report_reader *reader)
{
    const bool is_by_function = span_ends(reader->line, "function:file");
    const struct printed_tables *printed = &reader->printed;

    if (tally_size(is_by_function ? &printed->functions : &printed->pairs))
        expect_start(reader);
    if (!reader->events.size || count_words(reader->grammar.text) > reader->grammar.width)
        take_events(reader, reader->grammar.text);
    reader->grammar.section = SECTION_TABLE;
    reader->group_marker = '\0';
}

/* A count and its rounded share bound the total. False, with no change, if no total fits all. */
static bool narrow_total(struct printed_tables *printed, const struct row *row)
{
    const double share = decimal_to_double(row->share);
    const double rounding = decimal_to_double((struct decimal){1, row->share.scale});
    const double least =
        fmax(100 * (double)row->counts[0] / (share + rounding), printed->least_total);
    const double most = fmin(100 * (double)row->counts[0] / (share - rounding),
                             printed->most_total > 0 ? printed->most_total : INFINITY);

    if (row->counts[0] <= 0 || share <= rounding)
        return true;
    if (least <= most) {
        printed->least_total = least;
        printed->most_total = most;
    }
    return least <= most;
}

/* Excerpts from before and after a change have no heads, but other totals or other costs. */
static bool is_of_another_run(struct cg_report_reader *reader)
{
    const struct grammar *grammar = &reader->grammar;
    const struct row *row = &grammar->row;
    const bool is_named =
        row->marker || (!reader->group_marker && !strchr("<>", lex_peek(grammar->text)));
    const bool has_other_total = !narrow_total(&reader->printed, row);
    const bool has_other_costs =
        is_named && !printed_set(&reader->printed.rows, grammar->text, row->counts, 1);

    if (reader->follows_text)
        return has_other_total || has_other_costs;
    return has_other_costs &&
           (has_other_total ||
            (reader->follows_blank && !reader->printed.has_totals && !row->has_shares));
}

/* `sort -n` leaves the totals below their rows. */
static void take_totals(struct cg_report_reader *reader)
{
    const struct row *row = &reader->grammar.row;
    struct printed_tables *printed = &reader->printed;

    if (printed->has_totals || !narrow_total(printed, row) ||
        (reader->follows_text && !(printed->most_total > 0 && row->has_shares)))
        expect_start(reader);
    narrow_total(printed, row);
    reader->grammar.width = row->count;
    if (!reader->events.size && count_words(buffer_span(&reader->candidate)) == row->count)
        take_events(reader, buffer_span(&reader->candidate));
    reader->grammar.section = SECTION_TABLE;
    printed->has_totals = true;
    memcpy(printed->totals, row->counts, row->count * sizeof *row->counts);
}

static void take_row(struct cg_report_reader *reader)
{
    const struct grammar *grammar = &reader->grammar;
    const bool is_totals = span_starts(grammar->text, TOTALS_NAME);

    if (!is_totals && grammar->section < SECTION_LISTING && is_of_another_run(reader)) {
        expect_start(reader);
        is_of_another_run(reader); /* so that the new report knows this row */
    }
    if (is_totals)
        take_totals(reader);
    else if (grammar->section == SECTION_LISTING)
        take_listed_row(reader);
    else if (grammar->section == SECTION_TAIL)
        return;
    else if (grammar->row.marker)
        take_group(reader);
    else if (reader->group_marker)
        take_member(reader, grammar->text);
    else
        take_flat_row(reader);
}

/* Text that starts as a row does, and so is more likely a damaged one than prose. */
static bool is_broken_row(struct span text)
{
    int64_t count;

    lex_run(&text, "<> \t-");
    return is_digit(lex_peek(text)) &&
           (!lex_grouped(&text, &count) || span_find(text, "%") || span_find_byte(text, ':'));
}

/* Once prose and a gap have followed the rows, only what is surely a row is the report's. */
static bool is_apart(const struct cg_report_reader *reader)
{
    return reader->follows_text && reader->follows_blank;
}

static void take_other(struct cg_report_reader *reader, const struct paste_line *line)
{
    const struct span text = line->body;
    const bool is_among_rows =
        reader->grammar.section == SECTION_TABLE ||
        (reader->grammar.section == SECTION_UNKNOWN && reader->grammar.width);

    if (reader->grammar.section == SECTION_TAIL && span_find(text, "annotated: "))
        return;
    if (could_be_events(text)) {
        buffer_set(&reader->candidate, text);
    } else if (line->is_like_row || (is_among_rows && !is_apart(reader) && is_broken_row(text))) {
        note_unread(reader);
        reader->group_marker = (char)(is_digit(text.data[0]) ? reader->group_marker : '\0');
    }
}

/* What follows a gap may belong to another group, or another line. */
static void take_gap(struct cg_report_reader *reader)
{
    if (reader->grammar.section == SECTION_LISTING && !(reader->profile->facets & FACET_LINE))
        return;
    input_loss(reader->profile->in, reader->profile->in->line, "lines were left out here");
    reader->group_marker = '\0';
    reader->listed_line = 0;
    reader->caller_count = 0;
    reader->current = (struct cg_function){0};
}

/* A row that proves nothing by itself is unknown to the paste layer, and still has its note. */
static int classify_loose_row(struct cg_report_reader *reader, struct span body)
{
    static const struct paste_grammar loose = {classify_line, .rows = KIND_BIT(LINE_ROW)};
    int kind = classify_line(body, &reader->grammar);

    if (kind == LINE_ROW)
        without_note(body, &kind, &(struct parser){&loose, &reader->grammar});
    return kind;
}

static void take_line(void *context, const struct paste_line *line)
{
    struct cg_report_reader *reader = context;
    const bool may_be_loose_row = !line->kind && line->body.size && !is_apart(reader);
    const bool is_text = line->body.size && !line->is_elision &&
                         !(reader->last_kind == LINE_RULE && could_be_events(line->body));
    const int kind = may_be_loose_row ? classify_loose_row(reader, line->body) : line->kind;

    reader->line = line->body;
    if (line->is_elision || line->skipped > MOST_BLANK_LINES)
        take_gap(reader);
    if (kind == LINE_ROW)
        take_row(reader);
    else if (kind == LINE_TITLE)
        take_title(reader);
    else if (kind == LINE_FIELD)
        take_field(reader);
    else if (kind == LINE_HEADING)
        take_heading(reader);
    else if (kind == LINE_BREAK)
        reader->listed_line = reader->grammar.line;
    else if (!kind && line->body.size)
        take_other(reader, line);
    reader->follows_text = !kind && (reader->follows_text || line->is_fence || is_text);
    reader->follows_blank = !kind && (reader->follows_blank || !line->body.size);
    reader->last_kind = kind;
}

void read_printed(struct input *in, const struct cg_request *request)
{
    static const struct joining joining = {
        {classify_strictly, .rows = KIND_BIT(LINE_ROW), .weak = KIND_BIT(LINE_RULE)},
        report_continues,
        .take = take_line};

    if (format_head_has(in, is_pasted_callgrind)) {
        read_pasted_profile(in, request);
        return;
    }

    struct cg_report_reader *reader = ecalloc(1, sizeof *reader);

    reader->profile = cg_open(in, request);
    reader->profile->dialect = DIALECT_PRINTED;
    cg_begin(reader->profile);
    read_joined(in, &joining, &reader->grammar, reader);
    if (!printed_are_empty(&reader->printed))
        end_report(reader);
    else if (reader->has_delivered)
        input_loss(in, 0, "this report ends before its costs");
    else
        input_error_at(in, 0, "the report has no costs that can be read");
    printed_free(&reader->printed);
    cg_close(reader->profile);
    buffer_free(&reader->events);
    buffer_free(&reader->candidate);
    free(reader->callers);
    free(reader);
}
