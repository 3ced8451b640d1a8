#include "dmt-cat/filters.h"

#include "text/lex.h"
#include "unpack/decode.h"

static uint32_t add_term(struct filters *filters, struct span text, struct buffer *scratch)
{
    buffer_set(scratch, text);
    for (size_t i = 0; i < scratch->size; i++)
        if (scratch->data[i] == '/')
            scratch->data[i] = '.';
    return names_add(&filters->terms, buffer_span(scratch));
}

/* A term with a signature could never match, and would pass for a method that never ran. */
static bool is_term(struct span text)
{
    const char *parenthesis = span_find_byte(text, '(');

    return text.size && (!parenthesis || span_is(span_between(parenthesis, span_end(text)), "()"));
}

static bool add_key(struct filters *filters, uint32_t filter, struct span line,
                    struct buffer *scratch)
{
    struct filter_key key = {.filter = filter, .is_waiting = lex_char(&line, '+')};
    const struct span start = span_trim(lex_until(&line, ','));
    const struct span stop = line.size ? span_trim(line) : start;

    if (!is_term(start) || !is_term(stop) || span_find_byte(stop, ','))
        return false;
    key.start = add_term(filters, start, scratch);
    key.stop = add_term(filters, stop, scratch);
    RESERVE(filters->keys, filters->key_capacity, filters->key_count + 1);
    filters->keys[filters->key_count++] = key;
    return true;
}

static void read_lines(struct filters *filters, struct input *in)
{
    struct buffer scratch = {0};
    uint32_t filter = NO_ID;

    for (struct span line; !in->has_errors && input_line(in, &line);) {
        line = span_trim(line);
        if (line.size > 1 && lex_char(&line, '*'))
            filter = names_add(&filters->names, span_trim(line));
        else if (line.size && (filter == NO_ID || span_is(line, "*")))
            input_error(in, "expected a filter's name, as *Name");
        else if (line.size && !add_key(filters, filter, line, &scratch))
            input_error(in, "expected [+]START[,STOP], each a Class or a Class.method()");
    }
    if (filter == NO_ID && !in->has_errors)
        input_error_at(in, 0, "the file holds no filter");
    buffer_free(&scratch);
}

bool filters_read(struct filters *filters, const char *path)
{
    struct input *in = open_decoded(path);

    if (!in)
        return false;
    read_lines(filters, in);

    const bool is_whole = !in->has_errors && !input_is_broken(in);

    input_close(in);
    return is_whole;
}

void filters_free(struct filters *filters)
{
    names_free(&filters->names);
    names_free(&filters->terms);
    free(filters->keys);
}
