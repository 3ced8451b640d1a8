#include "table/write/screen.h"

#include "base/utf8.h"
#include "io/output.h"
#include "text/lex.h"

#include <locale.h>
#include <wchar.h>

enum { FULL_BLOCK = 0x2588, EIGHTHS = 8 };

static size_t wide_character_width(uint32_t character)
{
    static locale_t utf8_locale; /* drawing needs the turn, so one thread is here at a time */

    if (!utf8_locale)
        utf8_locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);

    const locale_t previous = uselocale(utf8_locale);
    const int width = wcwidth((wchar_t)character);

    uselocale(previous);
    return width < 0 ? 1 : (size_t)width;
}

/* Takes one character, and returns its width. */
static size_t lex_character(struct span *cursor)
{
    uint32_t character;
    const size_t size = cursor->data[0] & 0x80 ? utf8_decode(*cursor, &character) : 0;

    lex_take(cursor, size ? size : 1);
    return size ? wide_character_width(character) : 1;
}

size_t screen_width(struct span text)
{
    size_t width = 0;

    while (text.size)
        width += lex_character(&text);
    return width;
}

size_t put_cut(struct buffer *out, struct span text, size_t width, enum cut cut)
{
    size_t left = screen_width(text);

    if (left <= width) {
        put_span(out, text);
        return left;
    }

    const struct span mark =
        span_take(output_has_unicode() ? SPAN("\u2026") : SPAN(".."), width * 3);
    const size_t mark_width = screen_width(mark);

    if (width < mark_width)
        return 0;

    const size_t room = width - mark_width, head_room = cut == CUT_START ? 0 : (room + 1) / 2;
    struct span rest = text;
    size_t head = 0;

    for (struct span ahead = rest; ahead.size; rest = ahead) {
        const size_t next = lex_character(&ahead);

        if (head + next > head_room)
            break;
        head += next;
    }
    put_bytes(out, text.data, text.size - rest.size);
    put_span(out, mark);
    for (left -= head; head + left > room;)
        left -= lex_character(&rest);
    put_span(out, rest);
    return head + mark_width + left;
}

static void put_style(struct buffer *out, const char *style)
{
    if (output_has_color()) {
        put_string(out, "\033[");
        put_string(out, style);
        put_char(out, 'm');
    }
}

void put_styled(struct buffer *out, struct span text, const char *style)
{
    if (style)
        put_style(out, style);
    put_span(out, text);
    if (style)
        put_style(out, "0");
}

void put_bar(struct buffer *out, double fraction, size_t width, const char *style)
{
    const bool has_blocks = output_has_unicode();
    const size_t step = has_blocks ? 1 : EIGHTHS;
    const double length = (fraction < 0 ? -fraction : fraction) * (double)(width * EIGHTHS);
    size_t eighths = (size_t)(length / (double)step + 0.5) * step;

    if (eighths)
        put_style(out, style);
    for (; eighths && width; width--) {
        const size_t part = eighths < EIGHTHS ? eighths : EIGHTHS;

        put_utf8(out, has_blocks ? (uint32_t)(FULL_BLOCK + EIGHTHS - part) : '#');
        if ((eighths -= part) == 0)
            put_style(out, "0");
    }
    put_repeated(out, ' ', width);
}
