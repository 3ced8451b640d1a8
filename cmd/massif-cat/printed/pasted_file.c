/* A massif.out in a post: which lines are the file's. */
#include "massif-cat/profile.h"

#include "paste/raw_file.h"
#include "text/lex.h"

enum { RAW_KEY = 1, RAW_NODE, RAW_RULE };

static int classify_raw(struct span body, void *unused)
{
    (void)unused;
    if (lex_literal(&body, "#-"))
        return RAW_RULE;

    const struct span key = lex_run(&body, LOWER_CASE "_B");

    if (span_is(key, "n") && lex_run(&body, DIGITS).size && lex_char(&body, ':'))
        return lex_blanks(&body) && is_digit(lex_peek(body)) ? RAW_NODE : 0;
    if (lex_char(&body, ':'))
        return is_one_of(key, "desc cmd time_unit") ? RAW_KEY : 0;
    return lex_char(&body, '=') && !span_find_byte(body, ' ') &&
                   is_one_of(key,
                             "snapshot time mem_heap_B mem_heap_extra_B mem_stacks_B heap_tree")
               ? RAW_KEY
               : 0;
}

static void read_file(struct input *in, const void *request)
{
    read_massif(in, request, true);
}

void read_pasted_profile(struct input *in, const struct heap_request *request)
{
    /* A node's place follows from all before it, so none counts after a gap. */
    static const struct pasted_file format = {
        {classify_raw, .rows = KIND_BIT(RAW_NODE), .weak = KINDS_FROM(RAW_NODE)},
        KIND_BIT(RAW_KEY),
        "",
        read_file};

    read_pasted_file(in, &format, request);
}
