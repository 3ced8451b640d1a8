/*
 * Names as offers for a pattern. A pattern matches anywhere, so an offer starts where the name has
 * what was typed, which is all that a shell can insert, and ends with the function's own name.
 */
#include "cli/complete.h"

#include "text/lex.h"
#include "text/shorten.h"

enum { MOST_OFFERS = 100 };

/* A dot matches itself, and is left as people type it. */
static void put_literal(struct buffer *pattern, struct span text)
{
    for (size_t i = 0; i < text.size; i++) {
        if (span_find_byte(SPAN("\\^$|?*+()[{"), text.data[i]))
            put_char(pattern, '\\');
        put_char(pattern, text.data[i]);
    }
}

static bool is_alphanumeric(char byte)
{
    return is_letter(byte) || is_digit(byte);
}

/* Takes any punctuation, and the word after it. */
static struct span lex_piece(struct span *cursor)
{
    size_t size = 0;

    while (size < cursor->size && !is_alphanumeric(cursor->data[size]))
        size++;
    while (size < cursor->size &&
           (is_alphanumeric(cursor->data[size]) || cursor->data[size] == '_'))
        size++;
    return lex_take(cursor, size);
}

static const char *find(struct span text, struct span part)
{
    return text.size && part.size ? memmem(text.data, text.size, part.data, part.size) : NULL;
}

/* The short name, with ".+" where the full one has more: no shell wants that quoted. */
static void put_short_pattern(struct buffer *pattern, struct span name, struct span short_name,
                              enum fit fit)
{
    for (struct span rest = short_name; rest.size;) {
        struct span run = lex_piece(&rest);

        if (!find(name, run))
            return;
        for (struct span ahead = rest; ahead.size; rest = ahead) {
            const struct span longer = {run.data, run.size + lex_piece(&ahead).size};

            if (!find(name, longer))
                break;
            run = longer;
        }
        if (run.data != short_name.data || (fit == FIT_START && find(name, run) != name.data))
            put_string(pattern, ".+");
        put_literal(pattern, run);
        name = span_between(find(name, run) + run.size, span_end(name));
    }
}

static bool starts_word(struct span text, const char *at)
{
    return at == text.data || !is_alphanumeric(at[-1]) || !is_alphanumeric(*at) ||
           (*at >= 'A' && *at <= 'Z');
}

/* The last place that will do, which makes the shortest offer; or NULL. */
static const char *find_typed(struct span pattern, struct span typed, enum fit fit)
{
    const char *last = NULL;

    if (fit == FIT_START || !typed.size)
        return span_equal(span_take(pattern, typed.size), typed) ? pattern.data : NULL;
    for (const char *at = pattern.data; (at = find(span_between(at, span_end(pattern)), typed));
         at++)
        if ((at == pattern.data || at[-1] != '\\') &&
            (fit == FIT_ANYWHERE || starts_word(pattern, at)))
            last = at;
    return last;
}

/* Whoever types into the brackets wants one overload, and gets the next word of it. */
static void offer_next_word(struct completion *completion, struct span name, enum fit fit,
                            struct span description)
{
    struct buffer pattern = {0};

    put_literal(&pattern, name);

    const char *start = find_typed(buffer_span(&pattern), completion->typed, fit);

    if (start) {
        struct span rest =
            span_between(start + completion->typed.size, span_end(buffer_span(&pattern)));

        lex_piece(&rest);
        offer(completion, span_between(start, rest.data), description);
    }
    buffer_free(&pattern);
}

void offer_pattern(struct completion *completion, struct candidate candidate, enum fit fit)
{
    struct buffer name = {0}, pattern = {0}, description = {0};

    if (completion->offered.count >= MOST_OFFERS || !candidate.name.size)
        return;
    if (candidate.is_function)
        put_short_name(&name, candidate.name);
    else
        put_span(&name, candidate.name);
    if (name.size <= LONGEST_OFFER)
        put_short_pattern(&pattern, candidate.name, buffer_span(&name), fit);

    const char *start =
        pattern.size ? find_typed(buffer_span(&pattern), completion->typed, fit) : NULL;

    put_span(&description, candidate.description);
    if (start != pattern.data)
        put_format(&description, "%s%.*s", description.size ? ", " : "",
                   SPAN_QUOTE(buffer_span(&name)));
    if (start)
        offer(completion, span_between(start, span_end(buffer_span(&pattern))),
              buffer_span(&description));
    else if (span_find_byte(completion->typed, '<') || span_find_byte(completion->typed, '('))
        offer_next_word(completion, candidate.name, fit, buffer_span(&description));
    buffer_free(&name);
    buffer_free(&pattern);
    buffer_free(&description);
}
