/*
 * Changes that libFuzzer's own, which go by bytes, would seldom make: whole lines lost or moved,
 * numbers at their limits, and what pasting does to every line at once.
 */
#include "base/buffer.h"
#include "base/memory.h"
#include "text/lex.h"

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);

#define ANY_OF(array) ((array)[below(COUNT_OF(array))])

static uint64_t state;

static size_t below(size_t limit)
{
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (size_t)(state >> 33) % limit;
}

static const char *any_line_start(struct span text)
{
    const char *end = span_find_last_byte(span_take(text, below(text.size)), '\n');

    return end ? end + 1 : text.data;
}

/* Mostly one line, and now and then many. */
static struct span any_lines(struct span text)
{
    const char *start = any_line_start(text);
    struct span rest = span_between(start, span_end(text)), line;

    for (size_t count = 1 + below((size_t)1 << below(7)); count && lex_line(&rest, &line);)
        count--;
    return span_between(start, rest.data);
}

static void put_replaced(struct buffer *out, struct span text, struct span old, struct span new)
{
    put_span(out, span_between(text.data, old.data));
    put_span(out, new);
    put_span(out, span_between(span_end(old), span_end(text)));
}

static void drop_lines(struct buffer *out, struct span text)
{
    put_replaced(out, text, any_lines(text), SPAN(""));
}

static void copy_lines(struct buffer *out, struct span text)
{
    const struct span place = {any_line_start(text), 0};

    put_replaced(out, text, place, any_lines(text));
}

/* The first run of bytes of `set` after a random place. */
static struct span any_run(struct span text, const char *set)
{
    struct span rest = span_drop(text, below(text.size)), run = {text.data, 0};

    while (rest.size && !(run = lex_run(&rest, set)).size)
        lex_take(&rest, 1);
    return run;
}

static void push_number(struct buffer *out, struct span text)
{
    /* clang-format off */
    static const char *const edges[] = {
        "", "0", "1", "2", "-1", "257", "65536", "100001", "2147483648", "4294967295", "4294967296",
        "4611686018427387904", "9223372036854775807", "-9223372036854775807",
        "-9223372036854775808", "18446744073709551615", "ffffffffffffffff", "7fffffffffffffff",
        "0.000000000000000001", "922337203685477580.7", "1e308",
    };
    /* clang-format on */
    const struct span number = any_run(text, below(2) ? DIGITS : DIGITS ".,");

    put_replaced(out, text, number, span_of(ANY_OF(edges)));
}

/* Names and ids that meet again make cycles, repeats and contradictions. */
static void copy_word(struct buffer *out, struct span text)
{
    const char *set = below(2) ? DIGITS : LOWER_CASE DIGITS "_";
    const struct span old = any_run(text, set);

    put_replaced(out, text, old, any_run(text, set));
}

static void fill_binary_field(struct buffer *out, struct span text)
{
    static const char fills[] = {'\0', '\xff'}, ends[] = {'\0', '\1', '\x7f', '\x80', '\xff'};
    const struct span field = span_take(span_drop(text, below(text.size)), (size_t)2 << below(3));
    char bytes[8];

    memset(bytes, ANY_OF(fills), sizeof bytes);
    bytes[below(2) ? 0 : field.size - 1] = ANY_OF(ends);
    put_replaced(out, text, field, (struct span){bytes, field.size});
}

static void add_margin(struct buffer *out, struct span text)
{
    /* clang-format off */
    static const char *const margins[] = {
        "> ", ">> ", "+", "    ", "[info] ", "2026-03-01T10:15:07.1234567Z ", "\033[1;32m", "&gt; ",
        "\302\240",
    };
    /* clang-format on */
    static const char *const after_number[] = {"\t", ". ", " ", "\n"};
    const char *margin = below(3) ? ANY_OF(margins) : NULL, *after = ANY_OF(after_number);
    size_t number = 0;

    for (struct span line; lex_line(&text, &line); put_char(out, '\n')) {
        if (margin)
            put_string(out, margin);
        else
            put_format(out, "%zu%s", ++number, after);
        put_span(out, line);
    }
}

/* Collapses white space, and may wrap the lines as well. */
static void reflow(struct buffer *out, struct span text)
{
    const size_t width = below(2) ? SIZE_MAX : 30 + below(60);

    for (struct span line; lex_line(&text, &line); put_char(out, '\n')) {
        size_t column = 0;

        for (struct span word; (word = lex_word(&line)).size; column += word.size + 1) {
            const bool fits = column + word.size <= width;

            if (column)
                put_char(out, fits ? ' ' : '\n');
            column = fits ? column : 0;
            put_span(out, word);
        }
    }
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    static void (*const changes[])(struct buffer *, struct span) = {
        drop_lines,        drop_lines,  drop_lines,  copy_lines, copy_lines,
        push_number,       push_number, push_number, copy_word,  copy_word,
        fill_binary_field, add_margin,  reflow,
    };
    static struct buffer changed;

    state = seed;
    if (size == 0 || below(2))
        return LLVMFuzzerMutate(data, size, room);
    changed.size = 0;
    ANY_OF(changes)(&changed, (struct span){(const char *)data, size});

    const struct span kept = span_take(buffer_span(&changed), room);

    if (kept.size)
        memcpy(data, kept.data, kept.size);
    return kept.size;
}
