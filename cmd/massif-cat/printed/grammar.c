#include "massif-cat/printed/grammar.h"

#include "base/memory.h"
#include "text/lex.h"

enum { SHORTEST_RULE = 20 };

bool lex_node_bytes(struct span *cursor, int64_t *bytes)
{
    if (!lex_keywords(cursor, "(") || !lex_grouped(cursor, bytes) || *bytes < 0 ||
        !lex_literal(cursor, "B)"))
        return false;
    lex_blanks(cursor);
    return true;
}

static enum massif_line_kind classify_tree_line(struct span body, struct massif_line *parsed)
{
    struct decimal percentage;

    parsed->prefix = lex_run(&body, "| \t");
    if (body.size == 0)
        return LINE_SPACER;
    parsed->is_root = !lex_literal(&body, "->");
    if ((parsed->is_root && parsed->prefix.size) || !lex_decimal(&body, ".,", &percentage) ||
        percentage.scale != 2 || !lex_char(&body, '%'))
        return LINE_OTHER;
    parsed->rest = body;

    int64_t bytes;

    return lex_node_bytes(&body, &bytes) || (body.size == 0 && !parsed->is_root) ? LINE_NODE
                                                                                 : LINE_OTHER;
}

static bool lex_time(struct span *cursor, struct decimal *time)
{
    struct decimal fraction;

    *time = (struct decimal){0, 0};
    return lex_grouped(cursor, &time->units) && time->units >= 0 &&
           (lex_peek(*cursor) != '.' ||
            (lex_decimal(cursor, ".", &fraction) && decimal_add(time, fraction)));
}

static bool parse_row(struct span body, struct snapshot *row)
{
    int64_t *const sizes[] = {&row->total, &row->heap, &row->extra, &row->stacks};

    *row = (struct snapshot){0};
    if (!lex_count(&body, &row->number) || !lex_blanks(&body) || !lex_time(&body, &row->time))
        return false;
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        if (!lex_blanks(&body) || !lex_grouped(&body, sizes[i]) || *sizes[i] < 0)
            return false;
    return body.size == 0;
}

int classify_line(struct span body, void *context)
{
    static const char *const labels[] = {
        [LINE_COMMAND] = "Command:",
        [LINE_MASSIF_ARGUMENTS] = "Massif arguments:",
        [LINE_PRINT_ARGUMENTS] = "ms_print arguments:",
        [LINE_SNAPSHOT_COUNT] = "Number of snapshots:",
        [LINE_DETAILED_LIST] = "Detailed snapshots:",
        [LINE_HEADING] = "n time(",
    };
    struct massif_line *parsed = context;
    const enum massif_line_kind tree_kind = classify_tree_line(body, parsed);

    if (tree_kind != LINE_OTHER)
        return (int)tree_kind;
    if (parse_row(body, &parsed->row))
        return LINE_ROW;
    for (int kind = LINE_COMMAND; kind <= LINE_HEADING; kind++) {
        if (lex_keywords(&body, labels[kind])) {
            parsed->rest = kind == LINE_HEADING ? lex_until(&body, ')') : span_trim(body);
            return kind;
        }
    }
    return lex_run(&body, "-").size >= SHORTEST_RULE && body.size == 0 ? LINE_RULE : LINE_OTHER;
}
