#include "paste/margin.h"

#include "base/memory.h"
#include "text/lex.h"

#define NAME_BYTES "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_-." DIGITS

enum { LONGEST_TAG = 60 };

/* A layer ends with the line or with one blank; further blanks are the report's own. */
static bool lex_layer_end(struct span *cursor)
{
    return cursor->size == 0 || lex_char(cursor, ' ') || lex_char(cursor, '\t');
}

static bool lex_date(struct span *cursor)
{
    struct span rest = *cursor;
    int64_t day;

    if (lex_run(&rest, DIGITS "-/").size == strlen("2026-03-01")) {
        if (!lex_char(&rest, 'T') && !lex_char(&rest, ' '))
            return false;
    } else {
        /* The system log's "Mar  1 ". */
        rest = *cursor;
        if (!is_letter(lex_peek(rest)) || lex_word(&rest).size != 3 || !lex_blanks(&rest) ||
            !lex_count(&rest, &day) || !lex_char(&rest, ' '))
            return false;
    }
    *cursor = rest;
    return true;
}

static bool lex_timestamp(struct span *cursor)
{
    const bool bracketed = lex_char(cursor, '[');

    lex_date(cursor);
    if (lex_run(cursor, DIGITS).size != 2 || !lex_char(cursor, ':') ||
        lex_run(cursor, DIGITS).size != 2 || !lex_char(cursor, ':'))
        return false;
    lex_run(cursor, DIGITS ".,:+-Z");
    if (bracketed && !lex_char(cursor, ']'))
        return false;
    lex_char(cursor, ':');
    return lex_layer_end(cursor);
}

/* gprof's "[12]" and perfasm's "[Entry Point]" look like tags too; the grammar tells. */
static bool lex_bracketed_tag(struct span *cursor)
{
    const char *close = span_find_byte(span_take(*cursor, LONGEST_TAG), ']');

    if (!close)
        return false;
    lex_take(cursor, (size_t)(close + 1 - cursor->data));
    lex_char(cursor, ':');
    return true;
}

static bool lex_named_tag(struct span *cursor)
{
    static const char *const levels[] = {"TRACE", "DEBUG", "INFO", "WARN", "WARNING", "ERROR"};
    const struct span name = lex_run(cursor, NAME_BYTES);

    for (size_t i = 0; i < COUNT_OF(levels); i++) {
        if (span_is_caseless(name, levels[i])) {
            lex_char(cursor, ':');
            return true;
        }
    }
    if (lex_keywords(cursor, "|")) /* a container's name */
        return true;
    /* The system log's "host program[12]:". */
    return lex_char(cursor, ' ') && lex_run(cursor, NAME_BYTES).size && lex_char(cursor, '[') &&
           lex_run(cursor, DIGITS).size && lex_literal(cursor, "]:");
}

static bool lex_tag(struct span *cursor)
{
    bool found;

    if (lex_peek(*cursor) == '[')
        found = lex_bracketed_tag(cursor);
    else if (is_letter(lex_peek(*cursor)))
        found = lex_named_tag(cursor);
    else if (lex_literal(cursor, "=="))
        found = lex_run(cursor, DIGITS).size && lex_literal(cursor, "==");
    else
        found = lex_char(cursor, '#') || lex_literal(cursor, "//");
    return found && lex_layer_end(cursor);
}

static bool lex_line_number(struct span *cursor, int64_t *number)
{
    if (!lex_count(cursor, number))
        return false;
    if (lex_char(cursor, ':')) /* grep -n adds no blank */
        return true;
    if (!lex_char(cursor, '.') && !lex_char(cursor, '|'))
        lex_literal(cursor, " \u2502");
    return lex_layer_end(cursor);
}

bool margin_peel_layer(enum margin_layer layer, struct span *line, int64_t *number)
{
    struct span rest = *line;
    int64_t found_number = *number;
    bool found = false;

    lex_blanks(&rest);
    switch (layer) {
    case LAYER_QUOTE:
        found = lex_char(&rest, '>');
        lex_char(&rest, ' ');
        break;
    case LAYER_DIFF:
        found = lex_char(&rest, '+');
        break;
    case LAYER_TIMESTAMP:
        found = lex_timestamp(&rest);
        break;
    case LAYER_TAG:
        found = lex_tag(&rest);
        break;
    case LAYER_NUMBER:
        found = lex_line_number(&rest, &found_number);
        break;
    case LAYER_KINDS:
        break;
    }
    if (found) {
        *line = rest;
        *number = found_number;
    }
    return found;
}

bool margin_peel(const struct margin *margin, struct span *line, int64_t *number)
{
    for (size_t i = 0; i < margin->count; i++)
        if (!margin_peel_layer(margin->layers[i], line, number))
            return false;
    return true;
}

bool margin_has_numbers(const struct margin *margin)
{
    return memchr(margin->layers, LAYER_NUMBER, margin->count) != NULL;
}
