#include "table/write/screen.h"

#include "base/utf8.h"
#include "io/output.h"
#include "text/lex.h"

#include <locale.h>
#include <math.h>
#include <wchar.h>

enum { LOWEST_BLOCK = 0x2581, FULL_BLOCK = 0x2588, EIGHTHS = 8 };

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

const char *ellipsis(void)
{
    return output_has_unicode() ? "\u2026" : "..";
}

size_t put_cut(struct buffer *out, struct span text, size_t width, enum cut cut)
{
    size_t left = screen_width(text);

    if (left <= width) {
        put_span(out, text);
        return left;
    }

    const struct span mark = span_of(ellipsis());
    const size_t mark_width = screen_width(mark);

    if (width < mark_width)
        return 0;

    const size_t room = width - mark_width;
    const size_t head_room = cut == CUT_MIDDLE ? (room + 1) / 2 : cut == CUT_END ? room : 0;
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
    if (cut == CUT_END)
        return head + mark_width;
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

/* The mean of the known points in one of `parts` stretches of the series; NaN without any. */
static double mean_of_part(struct span series, size_t part, size_t parts)
{
    const size_t count = series.size / sizeof(double);
    double sum = 0, known = 0, point;

    for (size_t i = part * count / parts; i < (part + 1) * count / parts; i++) {
        memcpy(&point, series.data + i * sizeof point, sizeof point);
        sum += isfinite(point) ? point : 0;
        known += isfinite(point) != 0;
    }
    return known > 0 ? sum / known : NAN;
}

void put_sparkline(struct buffer *out, struct span series, size_t width, const char *style)
{
    const size_t count = series.size / sizeof(double), parts = count < width ? count : width;
    double low = INFINITY, high = -INFINITY;

    for (size_t part = 0; part < parts; part++) {
        const double mean = mean_of_part(series, part, parts);

        low = mean < low ? mean : low;
        high = mean > high ? mean : high;
    }
    put_style(out, style);
    for (size_t part = 0; part < parts; part++) {
        const double mean = mean_of_part(series, part, parts);
        const double height = high > low ? (mean - low) / (high - low) * (EIGHTHS - 1) + 0.5 : 0;

        if (isnan(mean))
            put_char(out, ' ');
        else if (output_has_unicode())
            put_utf8(out, LOWEST_BLOCK + (uint32_t)height);
        else
            put_char(out, "_.:-=+*#"[(int)height]);
    }
    put_style(out, "0");
    put_repeated(out, ' ', width - parts);
}
