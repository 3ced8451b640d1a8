#include "paste/feed.h"

#include "text/lex.h"

enum {
    LOOKAHEAD_LINES = 60,
    AWAITED_LINES = 8, /* a pipe is not waited on for more, so that a finished report comes out */
    LOOKAHEAD_BYTES = 64 * 1024,
    FREE_GUESSES = 200, /* after those, one for each LOOKAHEAD_LINES */
};

bool feed_next(struct feed *feed, struct span *line)
{
    if (feed->waiting.size)
        return lex_line(&feed->waiting, line);
    for (bool has_text = false; !has_text;) {
        if (input_line(feed->in, line))
            has_text = markup_undo(&feed->markup, line, input_peek(feed->in, 0));
        else if (!(has_text = markup_finish(&feed->markup, line)))
            return false;
    }
    if (line->data == feed->markup.to.data) {
        feed->waiting = *line;
        lex_line(&feed->waiting, line);
    }
    return true;
}

static struct span first_lines(struct span text, size_t *count)
{
    struct span rest = text = span_take(text, LOOKAHEAD_BYTES);

    for (*count = 0; *count < LOOKAHEAD_LINES && span_find_byte(rest, '\n'); ++*count)
        lex_until(&rest, '\n');
    return span_take(text, text.size - rest.size);
}

struct span feed_ahead(struct feed *feed, struct span *line)
{
    struct span text = input_peek(feed->in, 0), lines;
    size_t count, size;

    if (line->data != feed->held.data) {
        buffer_set(&feed->held, *line);
        *line = buffer_span(&feed->held);
    }
    do {
        size = text.size;
        lines = first_lines(text, &count);
    } while (count < AWAITED_LINES && size < LOOKAHEAD_BYTES &&
             (text = input_peek(feed->in, size + 1)).size > size);
    buffer_set(&feed->ahead, first_lines(feed->waiting, &size));
    markup_undo_all(&feed->markup, count < AWAITED_LINES ? span_take(text, LOOKAHEAD_BYTES) : lines,
                    &feed->ahead);
    return buffer_span(&feed->ahead);
}

bool feed_may_guess(struct feed *feed)
{
    const bool may = feed->guesses < FREE_GUESSES + feed->in->line / LOOKAHEAD_LINES;

    feed->guesses += may;
    return may;
}

void feed_free(struct feed *feed)
{
    markup_free(&feed->markup);
    buffer_free(&feed->held);
    buffer_free(&feed->ahead);
}
