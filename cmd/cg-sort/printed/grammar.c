#include "cg-sort/printed/grammar.h"

#include "collections/names.h"
#include "text/lex.h"

enum { SHORTEST_RULE = 20, LONGEST_EXTENSION = 3 };

/* " (12.5%)", " ( 0.02%)", " (n/a)"; or in a group's row, with the running share after a comma. */
static bool lex_shares(struct span *cursor, struct row *row)
{
    struct span rest = *cursor;
    struct decimal shares[2] = {0};
    size_t count = 0;

    if (!lex_blanks(&rest))
        return false;

    /* In a table that was retyped, a share has a cell instead. */
    const bool has_brackets = lex_char(&rest, '(');

    do {
        lex_blanks(&rest);
        if (!lex_literal(&rest, "n/a") &&
            !(lex_decimal(&rest, ".", &shares[count]) && lex_char(&rest, '%')))
            return false;
    } while (++count < COUNT_OF(shares) && lex_char(&rest, ','));
    if (has_brackets ? !lex_char(&rest, ')') : !is_blank(lex_peek(rest)) || !shares[0].scale)
        return false;
    if (row->count == 0)
        row->share = shares[0];
    row->has_shares = true;
    row->has_running_shares |= count > 1;
    *cursor = rest;
    return true;
}

/* Takes a count or a point, and the blanks after it. */
static bool lex_count_cell(struct span *cursor, int64_t *count)
{
    struct span rest = *cursor;

    *count = 0;
    if ((!lex_char(&rest, '.') && !lex_grouped(&rest, count)) ||
        (rest.size && !is_blank(rest.data[0])))
        return false;
    *cursor = rest;
    return true;
}

static bool lex_cells(struct span *cursor, struct row *row, size_t width)
{
    row->marker = lex_peek(*cursor);
    if (!lex_char(cursor, '<') && !lex_char(cursor, '>'))
        row->marker = '\0';
    row->has_shares = row->has_running_shares = row->lacks_a_share = false;
    row->share = (struct decimal){0, 0};
    lex_blanks(cursor);
    row->starts_with_point = lex_peek(*cursor) == '.';
    for (row->count = 0; row->count < (width ? width : LIMIT_EVENTS) &&
                         lex_count_cell(cursor, &row->counts[row->count]);
         row->count++) {
        row->lacks_a_share |= !lex_shares(cursor, row) && row->counts[row->count];
        lex_blanks(cursor);
    }
    return row->count && (!width || row->count == width);
}

static bool is_drive(struct span name, size_t colon)
{
    return colon && is_letter(name.data[colon - 1]) &&
           (colon == 1 || name.data[colon - 2] == ':') && colon + 1 < name.size &&
           name.data[colon + 1] == '\\';
}

/* Whether this colon separates two names: it is in no "::", no drive and no "php:internal". */
static bool is_separator(struct span name, size_t at, bool is_reversed)
{
    struct span after = span_drop(name, at);
    const bool is_first = at == 0 || name.data[at - 1] != ':';
    const bool is_last = !span_starts(after, "::");

    if (lex_peek(after) != ':' || is_drive(name, at) ||
        (!is_reversed && at == 1 && span_starts(after, ":/")) ||
        (span_ends(span_take(name, at), "php") && span_starts(after, ":internal") &&
         (at == 3 || name.data[at - 4] == ':')))
        return false;
    if (is_reversed)
        return is_last && (is_first || span_ends(span_take(name, at), "::"));
    return is_first && (is_last || span_starts(after, ":::"));
}

bool split_name(struct span name, bool is_reversed, struct span *file, struct span *function)
{
    for (size_t i = 0; i < name.size; i++) {
        const size_t at = is_reversed ? name.size - 1 - i : i;

        if (name.data[at] == ':' && is_separator(name, at, is_reversed)) {
            *(is_reversed ? function : file) = span_take(name, at);
            *(is_reversed ? file : function) = span_drop(name, at + 1);
            return true;
        }
    }
    return false;
}

static bool looks_like_file(struct span name)
{
    const char *point = span_find_last_byte(name, '.');

    return span_is(name, UNKNOWN_NAME) || span_find_byte(name, '/') ||
           (point && span_end(name) - point <= LONGEST_EXTENSION + 1 &&
            is_letter(span_end(name)[-1]));
}

bool could_be_function(struct span name)
{
    struct span rest = name;
    const struct span word = lex_word(&rest);

    if (span_find_byte(name, ';') || span_find(name, " = ") || span_ends(name, "{") ||
        (looks_like_file(word) && !span_find(word, "::") && !span_is(word, UNKNOWN_NAME)))
        return false;
    return (is_letter(lex_peek(word)) || strchr("_<(?0", lex_peek(word))) &&
           (!rest.size || span_find(name, "::") || span_find_byte(word, '(') ||
            (span_ends(name, ")") && span_find_byte(name, '(') && !span_find(name, " (")));
}

/* In a mail, "> 5,000 a.c:main" is more likely a quoted row than a function called a.c. */
static bool is_quoted_row(const struct grammar *grammar)
{
    struct span file, function;

    return grammar->row.marker == '>' && !grammar->row.has_shares &&
           grammar->section == SECTION_UNKNOWN &&
           split_name(grammar->text, false, &file, &function) && looks_like_file(file) &&
           !looks_like_file(function);
}

/* Any numbered line would pass for a row if no more than its counts were looked at. */
static bool is_sure_row(const struct grammar *grammar)
{
    const struct row *row = &grammar->row;
    struct span name = grammar->text, file, function;

    if (row->has_shares)
        return !row->lacks_a_share;
    if (grammar->section == SECTION_LISTING)
        return row->starts_with_point;
    if (span_starts(name, TOTALS_NAME) || (row->marker && span_ends(name, ":")))
        return true;
    if (lex_run(&name, "<*>").size)
        lex_blanks(&name);
    return split_name(name, row->marker == '>', &file, &function) && function.size &&
           !is_blank(function.data[0]) &&
           (!is_digit(function.data[0]) || span_starts(function, "0x")) &&
           (looks_like_file(file) || row->marker) && !span_find_byte(file, ' ');
}

static bool is_row(struct span body, struct grammar *grammar)
{
    const struct row *row = &grammar->row;
    int64_t surplus;

    if (!lex_cells(&body, &grammar->row, grammar->width) ||
        (row->has_shares && row->has_running_shares != (row->marker != '\0')))
        return false;
    grammar->text = body;
    if (grammar->section == SECTION_LISTING)
        return !row->marker;
    if (lex_peek(body) == '[' && !span_find_byte(body, ':') && !row->has_shares)
        return false; /* the end of a wrapped name, and its object */
    return body.size && !(lex_count_cell(&body, &surplus) && body.size) &&
           !is_quoted_row(grammar) &&
           (grammar->section == SECTION_TABLE || (row->has_shares && grammar->width) ||
            is_sure_row(grammar));
}

static bool is_title(struct span body, struct grammar *grammar)
{
    static const struct {
        const char *words;
        enum cg_section section;
    } titles[] = {
        {"-- Metadata", SECTION_HEAD},
        {"-- Summary", SECTION_TABLE},
        {"-- File:function summary", SECTION_TABLE},
        {"-- Function:file summary", SECTION_TABLE},
        {"-- Annotated source file:", SECTION_LISTING},
        {"-- Auto-annotated source:", SECTION_LISTING},
        {"-- User-annotated source:", SECTION_LISTING},
        {"-- Annotation summary", SECTION_TAIL},
        {"The following files chosen", SECTION_TAIL},
    };

    for (size_t i = 0; i < COUNT_OF(titles); i++) {
        if (lex_keywords(&body, titles[i].words)) {
            grammar->title = titles[i].section;
            grammar->text = span_trim(body);
            return true;
        }
    }
    return false;
}

static bool is_field(struct span body, struct grammar *grammar)
{
    static const struct {
        const char *words;
        enum field field;
    } fields[] = {
        {"Invocation:", FIELD_INVOCATION},
        {"Data file:", FIELD_DATA_FILE},
        {"Profile data file", FIELD_PROFILE_FILE},
        {"Command:", FIELD_COMMAND},
        {"Command 1:", FIELD_COMMAND},
        {"Profiled target:", FIELD_COMMAND},
        {"Events shown:", FIELD_EVENTS},
        {"I1 cache:", FIELD_DESCRIPTION},
        {"D1 cache:", FIELD_DESCRIPTION},
        {"LL cache:", FIELD_DESCRIPTION},
        {"L2 cache:", FIELD_DESCRIPTION},
        {"Timerange:", FIELD_DESCRIPTION},
        {"Trigger:", FIELD_DESCRIPTION},
        {"Files compared:", FIELD_DESCRIPTION},
        {"Events recorded:", FIELD_OTHER},
        {"Event sort order:", FIELD_OTHER},
        {"Threshold:", FIELD_OTHER},
        {"Thresholds:", FIELD_OTHER},
        {"Include dirs:", FIELD_OTHER},
        {"User annotated:", FIELD_OTHER},
        {"Auto-annotation:", FIELD_OTHER},
        {"Annotation:", FIELD_OTHER},
    };

    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        struct span value = body;

        if (lex_keywords(&value, fields[i].words)) {
            grammar->field = fields[i].field;
            grammar->text = fields[i].field == FIELD_DESCRIPTION ? body : span_trim(value);
            return true;
        }
    }
    return false;
}

bool could_be_events(struct span text)
{
    for (struct span word; (word = lex_word(&text)).size;)
        if (!is_letter(word.data[0]) || span_find_byte(word, ':') || span_find_byte(word, ',') ||
            span_ends(word, "."))
            return false;
    return true;
}

static bool is_heading(struct span body, struct grammar *grammar)
{
    if (!span_ends(body, "file:function") && !span_ends(body, "function:file"))
        return false;
    grammar->text = span_take(body, body.size - strlen("file:function"));
    return (grammar->text.size == 0 || is_blank(span_end(grammar->text)[-1])) &&
           could_be_events(grammar->text);
}

static bool is_break(struct span body, struct grammar *grammar)
{
    return lex_keywords(&body, "-- line") && lex_blanks(&body) &&
           lex_count(&body, &grammar->line) && lex_blanks(&body) && lex_run(&body, "-").size &&
           body.size == 0;
}

int classify_line(struct span body, void *grammar)
{
    struct span rest = body;

    if (is_row(body, grammar))
        return LINE_ROW;
    if (lex_run(&rest, "-").size >= SHORTEST_RULE && rest.size == 0)
        return LINE_RULE;
    if (is_title(body, grammar))
        return LINE_TITLE;
    if (is_break(body, grammar))
        return LINE_BREAK;
    if (is_field(body, grammar))
        return LINE_FIELD;
    return is_heading(body, grammar) ? LINE_HEADING : 0;
}

int classify_strictly(struct span body, void *grammar)
{
    const int kind = classify_line(body, grammar);

    return kind != LINE_ROW || is_sure_row(grammar) ? kind : 0;
}

bool is_only_cells(struct span text)
{
    struct row row;
    struct span rest = text;

    if (!lex_cells(&rest, &row, 0))
        return false;
    lex_run(&rest, DIGITS ",.-()% \t*<>");
    return rest.size == 0 || span_is(rest, "n/a,");
}
