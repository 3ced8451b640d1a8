/* The reports of cg_annotate, old and new, and of callgrind_annotate; whole or pasted. */
#include "findings.h"
#include "unwrap.h"

#include "text/lex.h"

enum { MOST_BLANK_LINES = 2 }; /* that a viewer may have dropped */

/* A "<" row of callgrind_annotate --tree, which comes before the function that it calls. */
struct caller {
    struct function function;
    int64_t counts[LIMIT_EVENTS + 1];
};

struct printed_reader {
    struct profile *profile;
    struct grammar grammar;
    struct whole_line line;
    struct findings findings;
    struct buffer events, candidate; /* the latter is a line that may name the totals' events */
    bool has_delivered;

    char group_marker; /* of the group that is open, or NUL */
    uint32_t group;
    struct function current; /* the last "*" row of a tree */
    struct caller *callers;
    size_t caller_count, caller_capacity;
    uint32_t listed_file;
    int64_t listed_line; /* of the next row; 0 if unknown */
};

static size_t count_words(struct span text)
{
    size_t count = 0;

    while (lex_word(&text).size)
        count++;
    return count;
}

static void name_events(struct printed_reader *reader)
{
    if (reader->events.size)
        return;
    input_note(reader->profile->in, 0, "the events are not named, and are called event1 and so on");
    for (size_t i = 0; i < reader->grammar.width; i++)
        put_format(&reader->events, "event%zu ", i + 1);
}

static void end_report(struct printed_reader *reader)
{
    struct profile *profile = reader->profile;

    name_events(reader);
    if (profile_set_events(profile, buffer_span(&reader->events))) {
        findings_apply(&reader->findings, profile);
        profile_end_part(profile);
    }
    reader->has_delivered = true;
    findings_free(&reader->findings);
    reader->events.size = reader->grammar.width = reader->caller_count = 0;
    reader->group_marker = '\0';
    reader->current = (struct function){0};
}

/* Call at whatever can only come before a report's rows. */
static void expect_start(struct printed_reader *reader)
{
    if (!findings_are_empty(&reader->findings)) {
        end_report(reader);
        profile_begin(reader->profile);
    }
}

/* Headings are padded with underscores. */
static void take_events(struct printed_reader *reader, struct span names)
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

static void take_field(struct printed_reader *reader)
{
    const struct grammar *grammar = &reader->grammar;
    struct profile *profile = reader->profile;

    expect_start(reader);
    reader->grammar.section = SECTION_HEAD;
    if (grammar->field == FIELD_DATA_FILE) {
        reader->findings.layout = LAYOUT_CACHEGRIND;
    } else if (grammar->field == FIELD_PROFILE_FILE) {
        reader->findings.layout = LAYOUT_CALLGRIND;
    } else if (grammar->field == FIELD_COMMAND) {
        buffer_set(&profile->command, grammar->text);
        profile_describe(profile, SPAN("cmd"), grammar->text);
    } else if (grammar->field == FIELD_DESCRIPTION) {
        put_span(&profile->descriptions, grammar->text);
        put_char(&profile->descriptions, '\n');
        profile_describe(profile, SPAN("desc"), grammar->text);
    } else if (grammar->field == FIELD_EVENTS) {
        take_events(reader, grammar->text);
        profile_describe(profile, SPAN("events"), grammar->text);
    }
}

/* The Perl tools write "FOLDER + FILE" for a source that -I has found. */
static void take_title(struct printed_reader *reader)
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
            findings_name(&reader->findings, plus ? span_between(plus + 3, span_end(name)) : name);
}

static void take_heading(struct printed_reader *reader)
{
    const bool is_by_function = span_ends(buffer_span(&reader->line.text), "function:file");
    const struct findings *findings = &reader->findings;

    if (tally_size(is_by_function ? &findings->functions : &findings->pairs))
        expect_start(reader);
    if (!reader->events.size || count_words(reader->grammar.text) > reader->grammar.width)
        take_events(reader, reader->grammar.text);
    reader->grammar.section = SECTION_TABLE;
    reader->group_marker = '\0';
}

static void take_totals(struct printed_reader *reader)
{
    const struct row *row = &reader->grammar.row;

    expect_start(reader);
    reader->grammar.width = row->count;
    if (!reader->events.size && count_words(buffer_span(&reader->candidate)) == row->count)
        take_events(reader, buffer_span(&reader->candidate));
    reader->grammar.section = SECTION_TABLE;
    reader->findings.has_totals = true;
    memcpy(reader->findings.totals, row->counts, row->count * sizeof *row->counts);
}

static void record(struct printed_reader *reader, struct tally *tally, struct span key)
{
    const struct row *row = &reader->grammar.row;

    reader->grammar.width = row->count;
    if (!findings_set(tally, key, row->counts, row->count))
        input_note(reader->profile->in, reader->line.number,
                   "a name comes again with other costs, which are left out");
}

static void note_unread(struct printed_reader *reader)
{
    input_note(reader->profile->in, reader->line.number, "cannot place the row '%.*s'",
               SPAN_QUOTE(buffer_span(&reader->line.text)));
}

static void record_pair(struct printed_reader *reader, struct function pair)
{
    record(reader, &reader->findings.pairs, KEY(pair));
    reader->findings.share_sum += reader->grammar.row.share;
}

static void take_member(struct printed_reader *reader, struct span name)
{
    const uint32_t inner = findings_name(&reader->findings, name);

    record_pair(reader, reader->group_marker == '<'
                            ? (struct function){inner, reader->group, NO_NAME}
                            : (struct function){reader->group, inner, NO_NAME});
}

/* "outer:" opens a group, and "outer:inner" is one with a single member. */
static void take_group(struct printed_reader *reader)
{
    struct findings *findings = &reader->findings;
    const bool is_by_function = reader->grammar.row.marker == '>';
    struct span outer = reader->grammar.text, inner = {0};
    const bool is_open = span_ends(outer, ":");

    reader->group_marker = '\0';
    if (is_open) {
        outer.size--;
    } else if (!split_name(outer, is_by_function, is_by_function ? &inner : &outer,
                           is_by_function ? &outer : &inner)) {
        note_unread(reader);
        return;
    }
    findings->layout = LAYOUT_GROUPS;
    reader->grammar.section = SECTION_TABLE;
    reader->group = findings_name(findings, outer);
    reader->group_marker = reader->grammar.row.marker;
    record(reader, is_by_function ? &findings->functions : &findings->files, KEY(reader->group));
    if (!is_open) {
        take_member(reader, inner);
        reader->group_marker = '\0';
    }
}

/* Takes " [object]" off the end of a name. */
static struct span cut_object(struct span *name)
{
    const char *start = span_ends(*name, "]") ? span_find_last(*name, " [") : NULL;
    const struct span object = start ? span_between(start + 2, span_end(*name) - 1) : SPAN("");

    if (!start || (lex_peek(object) != '/' && span_find_byte(object, ' ')))
        return SPAN("");
    name->size = (size_t)(start - name->data);
    return object;
}

/* Takes " (12x)" off the end of a name. */
static bool cut_call_count(struct span *name, int64_t *count)
{
    const char *start = span_find_last(*name, " (");
    struct span rest = start ? span_between(start + 2, span_end(*name)) : SPAN("");

    if (!lex_grouped(&rest, count) || !span_is(rest, "x)"))
        return false;
    name->size = (size_t)(start - name->data);
    return true;
}

static void record_call(struct printed_reader *reader, struct call call, const int64_t *counts)
{
    call.caller.object = call.callee.object = NO_NAME;
    findings_set(&reader->findings.calls, KEY(call), counts, reader->grammar.width + 1);
}

static void take_edge(struct printed_reader *reader, char direction, struct function other,
                      int64_t call_count)
{
    const struct row *row = &reader->grammar.row;

    reader->grammar.width = row->count;
    RESERVE(reader->callers, reader->caller_capacity, reader->caller_count + 1);

    struct caller *edge = &reader->callers[reader->caller_count];

    edge->function = other;
    memcpy(edge->counts, row->counts, row->count * sizeof *row->counts);
    edge->counts[row->count] = call_count;
    if (direction == '<')
        reader->caller_count++;
    else if (reader->current.name != NO_NAME)
        record_call(reader, (struct call){reader->current, other}, edge->counts);
}

/* The Perl layout: "file:function [object]", which in a tree follows "<", "*" or ">". */
static void take_flat_row(struct printed_reader *reader)
{
    struct findings *findings = &reader->findings;
    struct span name = reader->grammar.text, file, function;
    const char role = (char)(name.size > 1 && is_blank(name.data[1]) && strchr("<*>", name.data[0])
                                 ? lex_take(&name, 1).data[0]
                                 : '\0');
    const bool is_edge = role == '<' || role == '>';
    const struct span object = findings->layout == LAYOUT_CACHEGRIND ? SPAN("") : cut_object(&name);
    int64_t call_count = 0;

    lex_blanks(&name);
    if (findings->layout == LAYOUT_GROUPS || (is_edge && !cut_call_count(&name, &call_count)) ||
        !split_name(name, false, &file, &function) ||
        (reader->grammar.section != SECTION_TABLE && span_find_byte(file, ' '))) {
        if (reader->grammar.section == SECTION_TABLE || reader->grammar.row.has_shares)
            note_unread(reader);
        return;
    }

    const struct function found = {findings_name(findings, function), findings_name(findings, file),
                                   findings_name(findings, object)};

    if (role || object.size)
        findings->layout = LAYOUT_CALLGRIND;
    if (is_edge) {
        take_edge(reader, role, found, call_count);
        return;
    }
    reader->grammar.section = SECTION_TABLE;
    record_pair(reader, reader->current = found);
    for (; reader->caller_count; reader->caller_count--)
        record_call(reader,
                    (struct call){reader->callers[reader->caller_count - 1].function, found},
                    reader->callers[reader->caller_count - 1].counts);
}

/* A listing's "=> callee" rows are calls, and no lines of the source. */
static void take_listed_row(struct printed_reader *reader)
{
    const struct row *row = &reader->grammar.row;
    struct span text = reader->grammar.text, callee = text;
    int64_t line = reader->listed_line, count;

    if (span_is(text, "events annotated") ||
        (span_starts(text, "=> ") && cut_call_count(&callee, &count)))
        return;
    if (span_starts(text, "<unknown (line 0)>") ||
        span_starts(text, "<counts for unidentified lines"))
        line = 0;
    else if (!(lex_literal(&text, "<bogus line ") && lex_count(&text, &line)) && line &&
             line < UINT32_MAX)
        reader->listed_line++;

    const struct pair key = {reader->listed_file, line < UINT32_MAX ? (uint32_t)line : 0};

    reader->findings.lines.width = reader->grammar.width = row->count;
    if ((reader->profile->facets & FACET_LINE) && !counts_are_zero(row->counts, row->count))
        profile_check(reader->profile, tally_add(&reader->findings.lines, KEY(key), row->counts));
}

static void take_row(struct printed_reader *reader)
{
    const struct grammar *grammar = &reader->grammar;

    if (reader->line.is_doubtful)
        input_note(reader->profile->in, reader->line.number, "joined a name that seems wrapped");
    if (span_starts(grammar->text, TOTALS_NAME))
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

static void take_other(struct printed_reader *reader, struct span text)
{
    const bool is_among_rows =
        reader->grammar.section == SECTION_TABLE ||
        (reader->grammar.section == SECTION_UNKNOWN && reader->grammar.width);

    if (could_be_events(text)) {
        buffer_set(&reader->candidate, text);
    } else if (is_among_rows && is_broken_row(text)) {
        note_unread(reader);
        reader->group_marker = (char)(is_digit(text.data[0]) ? reader->group_marker : '\0');
    }
}

static int take_line(struct printed_reader *reader)
{
    const struct span text = buffer_span(&reader->line.text);
    const int kind = text.size ? classify_line(text, &reader->grammar) : 0;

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
    else if (!kind && text.size)
        take_other(reader, text);
    return kind;
}

/* What follows a gap may belong to another group, or another line. */
static void take_gap(struct printed_reader *reader)
{
    if (reader->grammar.section == SECTION_LISTING && !(reader->profile->facets & FACET_LINE))
        return;
    input_note(reader->profile->in, reader->profile->in->line, "lines were left out here");
    reader->group_marker = '\0';
    reader->listed_line = 0;
    reader->caller_count = 0;
    reader->current = (struct function){0};
}

static void read_lines(struct printed_reader *reader, struct input *in)
{
    struct paste paste;

    paste_open(&paste, in, &report_grammar, &reader->grammar);
    for (struct paste_line piece; paste_next(&paste, &piece);) {
        if (!piece.kind && piece.body.size)
            piece.kind = classify_line(piece.body, &reader->grammar);
        if (whole_line_extend(&reader->line, &piece))
            continue;
        whole_line_restart(&reader->line, &piece, in->line, take_line(reader));
        if (piece.is_elision || piece.skipped > MOST_BLANK_LINES)
            take_gap(reader);
    }
    take_line(reader);
    paste_close(&paste);
}

void read_printed(struct input *in, const struct request *request)
{
    struct printed_reader *reader = ecalloc(1, sizeof *reader);

    reader->profile = profile_open(in, request);
    reader->profile->dialect = DIALECT_PRINTED;
    reader->line.grammar = &reader->grammar;
    profile_begin(reader->profile);
    read_lines(reader, in);
    if (!findings_are_empty(&reader->findings))
        end_report(reader);
    else if (reader->has_delivered)
        input_note(in, 0, "this report ends before its costs");
    else
        input_error_at(in, 0, "the report has no costs that can be read");
    findings_free(&reader->findings);
    profile_close(reader->profile);
    buffer_free(&reader->line.text);
    buffer_free(&reader->events);
    buffer_free(&reader->candidate);
    free(reader->callers);
    free(reader);
}
