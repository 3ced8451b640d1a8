/* The rows of each layout of a printed report. */
#include "cg-sort/printed/reader.h"

#include "text/lex.h"

static void record(struct cg_report_reader *reader, struct tally *tally, struct span key)
{
    const struct row *row = &reader->grammar.row;

    reader->grammar.width = row->count;
    if (!printed_set(tally, key, row->counts, row->count))
        input_loss(reader->profile->in, reader->profile->in->line,
                   "a name comes again with other costs, which are left out");
}

void note_unread(struct cg_report_reader *reader)
{
    input_loss(reader->profile->in, reader->profile->in->line, "cannot place the row '%.*s'",
               SPAN_QUOTE(reader->line));
}

static void record_pair(struct cg_report_reader *reader, struct cg_function pair)
{
    record(reader, &reader->printed.pairs, KEY(pair));
    reader->printed.share_sum += decimal_to_double(reader->grammar.row.share);
}

void take_member(struct cg_report_reader *reader, struct span name)
{
    const uint32_t inner = printed_name(&reader->printed, name);

    record_pair(reader, reader->group_marker == '<'
                            ? (struct cg_function){inner, reader->group, NO_NAME}
                            : (struct cg_function){reader->group, inner, NO_NAME});
}

/* "outer:" opens a group, and "outer:inner" is one with a single member. */
void take_group(struct cg_report_reader *reader)
{
    struct printed_tables *printed = &reader->printed;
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
    if (printed->layout != LAYOUT_GROUPS && !printed->has_files && tally_size(&printed->pairs)) {
        input_loss(reader->profile->in, reader->profile->in->line,
                   "the rows above this one belong to a group whose top is missing");
        tally_free(&printed->pairs);
    }
    printed->layout = LAYOUT_GROUPS;
    reader->grammar.section = SECTION_TABLE;
    reader->group = printed_name(printed, outer);
    reader->group_marker = reader->grammar.row.marker;
    record(reader, is_by_function ? &printed->functions : &printed->files, KEY(reader->group));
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

static void record_call(struct cg_report_reader *reader, struct cg_call call, const int64_t *counts)
{
    call.caller.object = call.callee.object = NO_NAME;
    printed_set(&reader->printed.calls, KEY(call), counts, reader->grammar.width + 1);
}

static void take_edge(struct cg_report_reader *reader, char direction, struct cg_function other,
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
        record_call(reader, (struct cg_call){reader->current, .callee = other}, edge->counts);
}

/* The Perl layout: "file:function [object]", which in a tree follows "<", "*" or ">". */
void take_flat_row(struct cg_report_reader *reader)
{
    struct printed_tables *printed = &reader->printed;
    struct span name = reader->grammar.text, file = {0}, function;
    const char role = (char)(name.size > 1 && is_blank(name.data[1]) && strchr("<*>", name.data[0])
                                 ? lex_take(&name, 1).data[0]
                                 : '\0');
    const bool is_edge = role == '<' || role == '>';
    const struct span object = printed->layout == LAYOUT_CACHEGRIND ? SPAN("") : cut_object(&name);
    int64_t call_count = 0;

    lex_blanks(&name);
    if (printed->layout == LAYOUT_GROUPS || (is_edge && !cut_call_count(&name, &call_count)) ||
        !(split_name(name, false, &file, &function) || could_be_function(function = name)) ||
        (reader->grammar.section != SECTION_TABLE && span_find_byte(file, ' '))) {
        if (reader->grammar.section == SECTION_TABLE || reader->grammar.row.has_shares)
            note_unread(reader);
        return;
    }

    const struct cg_function found = {printed_name(printed, function), printed_name(printed, file),
                                      printed_name(printed, object)};

    printed->has_files |= file.size != 0;
    if (role || object.size)
        printed->layout = LAYOUT_CALLGRIND;
    if (is_edge) {
        take_edge(reader, role, found, call_count);
        return;
    }
    reader->grammar.section = SECTION_TABLE;
    record_pair(reader, reader->current = found);
    for (; reader->caller_count; reader->caller_count--)
        record_call(
            reader,
            (struct cg_call){reader->callers[reader->caller_count - 1].function, .callee = found},
            reader->callers[reader->caller_count - 1].counts);
}

/* A listing's "=> callee" rows are calls, and no lines of the source. */
void take_listed_row(struct cg_report_reader *reader)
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

    reader->printed.lines.width = reader->grammar.width = row->count;
    if ((reader->profile->facets & FACET_LINE) && !counts_are_zero(row->counts, row->count))
        cg_check(reader->profile, tally_add(&reader->printed.lines, KEY(key), row->counts));
}
