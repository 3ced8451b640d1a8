#include "paste/markup.h"

#include "base/limits.h"
#include "base/memory.h"
#include "paste/clean.h"
#include "paste/looks.h"
#include "paste/markup/escapes.h"
#include "paste/markup/markdown.h"
#include "paste/markup/tags.h"

typedef signed char byte_vector __attribute__((vector_size(16)));

/* Where markup may be in the vector at `text`, going by each byte and the one after it. */
static inline byte_vector find_markup(const char *text)
{
    byte_vector byte, next;

    memcpy(&byte, text, sizeof byte);
    memcpy(&next, text + 1, sizeof next);
    return ((next < ' ') & (next != '\t')) | (next > 'z') | (next == '=') | ((next | 2) == '^') |
           (next == '`') | ((byte == '&') & ((next > '@') | (next == '#'))) |
           ((next == '*') & (byte <= ' ')) | ((next == ' ') & (byte == '@')) |
           (((byte == '<') | (byte == '[')) &
            ((next == '/') | ((next | ' ') == 'b') | (next == 'w')));
}

static bool may_open_markup(char first, char second)
{
    if (first == '<' || first == '[')
        return is_letter(second) || second == '/';
    if (first == '-')
        return second != '-' && second != '>';
    return !is_digit(first) && (first < ' ' || first > 'z' || strchr("Cc+*_`@^=\\", first));
}

/* Nearly every line is plain, so this must be quick. */
static bool is_plain(struct span line)
{
    enum { STEP = sizeof(byte_vector) };
    char padded[STEP + 1];

    if (span_ends(line, "$"))
        return false;
    if (line.size < sizeof padded) {
        memset(padded, ' ', sizeof padded);
        memcpy(padded, line.data, line.size);
        line = (struct span){padded, sizeof padded};
    }

    size_t indent = span_leading_spaces(span_take(line, line.size - 2));

    /* A tree's or a graph's bars; those of a table also stand between its cells. */
    while (line.data[indent] == '|' && line.data[indent + 1] == ' ' && indent + 3 < line.size)
        indent += 1 + span_leading_spaces(span_between(line.data + indent + 1, span_end(line) - 2));

    if (line.data[indent] != ' ' && may_open_markup(line.data[indent], line.data[indent + 1]))
        return false;

    byte_vector found = find_markup(span_end(line) - STEP - 1);
    uint64_t halves[2];

    for (size_t i = indent; i + STEP + 1 < line.size; i += STEP)
        found |= find_markup(line.data + i);
    memcpy(halves, &found, sizeof halves);
    return !(halves[0] | halves[1]);
}

/* Makes the output of one step the input of the next. */
static struct span next_step(struct markup *markup)
{
    const struct buffer done = markup->to;

    markup->to = markup->from;
    markup->to.size = 0;
    markup->from = done;
    return buffer_span(&done);
}

static void apply(struct markup *markup, void (*step)(struct span text, struct buffer *out),
                  struct span *text)
{
    step(*text, &markup->to);
    *text = next_step(markup);
}

/* Not a macro's backslash, which follows a blank. */
static bool ends_in(struct span line, const char *mark)
{
    return span_ends(line, mark) && !span_ends(line, " \\") && !span_ends(line, "\t\\");
}

/* What cat -A, an editor or a box put at the end of this line and the next two, or NULL. */
static const char *find_right_margin(struct span line, struct span ahead)
{
    static const char *const marks[] = {"$",      "\\",     "\u00b6", "\u00ac",
                                        "\u21b5", "\u23ce", "\u2503", "\u2551"};
    struct span next;

    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (ends_in(line, marks[i]))
            return lex_line(&ahead, &next) && ends_in(next, marks[i]) &&
                           (!lex_line(&ahead, &next) || ends_in(next, marks[i]) || !next.size ||
                            span_starts(next, FENCE))
                       ? marks[i]
                       : NULL;
    return NULL;
}

static void strip_right_margin(struct markup *markup, struct span *line, struct span ahead)
{
    if (!markup->right_margin || !span_ends(*line, markup->right_margin))
        markup->right_margin = find_right_margin(*line, ahead);
    if (!markup->right_margin)
        return;
    line->size -= strlen(markup->right_margin);
    if (markup->right_margin[0] == '$')
        apply(markup, decode_carets, line);
}

/* A soft break and the end of a table's cell leave the line open. */
static bool gather(struct markup *markup, struct span line)
{
    struct buffer *gathered = &markup->gathered;
    struct span field = line;
    const bool may_be_coded = span_find_byte(line, '=') && may_be_quoted_printable(line);

    if (may_be_coded && !markup->has_long_lines && shows_quoted_printable(line))
        markup->is_quoted_printable = true;

    const bool is_coded = may_be_coded && markup->is_quoted_printable;

    if (span_is_caseless(lex_until(&field, ':'), "content-transfer-encoding"))
        markup->is_quoted_printable = span_is_caseless(span_trim(field), "quoted-printable");
    if (is_coded)
        decode_quoted_printable(line, gathered);
    else
        put_span(gathered, line);
    return gathered->size > LIMIT_LINE_BYTES ||
           !((is_coded && span_ends(line, "=")) || span_ends(line, "</td>") ||
             span_ends(line, "</th>"));
}

/* The steps that need whole lines. */
static struct span undo_gathered(struct markup *markup, struct span text)
{
    if (span_find(text, " @@ +"))
        apply(markup, split_flat_diff, &text);
    if (span_find_byte(text, '\\'))
        apply(markup, decode_strings, &text);
    apply(markup, strip_tags, &text);
    if (clean_text(text, true, &markup->to).data != text.data)
        text = next_step(markup);
    markup->is_in_table &= text.size != 0;
    for (struct span line; lex_line(&text, &line);) {
        strip_markdown(span_trim_end(line), &markup->is_in_table, &markup->to);
        put_repeated(&markup->to, '\n', text.size != 0);
    }
    return buffer_span(&markup->to);
}

/* Not inlined, so that a plain line does not pay for its stack frame. */
__attribute__((noinline)) static bool undo_marked(struct markup *markup, struct span *text,
                                                  struct span ahead)
{
    markup->to.size = 0;
    strip_right_margin(markup, text, ahead);
    if (!gather(markup, *text))
        return false;

    const bool has_text =
        hunks_take(&markup->diff, buffer_span(&markup->gathered), ahead, &markup->to);

    markup->gathered.size = 0;
    if (has_text)
        *text = undo_gathered(markup, next_step(markup));
    return has_text;
}

bool markup_undo(struct markup *markup, struct span *text, struct span ahead)
{
    return (!markup->gathered.size && !markup->is_in_table && !markup->diff.is_open &&
            !markup->right_margin && is_plain(*text)) ||
           undo_marked(markup, text, ahead);
}

bool markup_finish(struct markup *markup, struct span *text)
{
    markup->to.size = 0;
    if (markup->diff.is_open)
        hunks_close(&markup->diff, &markup->to);
    put_span(&markup->to, buffer_span(&markup->gathered));
    markup->gathered.size = 0;
    if (!markup->to.size)
        return false;
    *text = undo_gathered(markup, next_step(markup));
    return true;
}

void markup_undo_all(const struct markup *state, struct span text, struct buffer *out)
{
    struct markup markup = *state;
    struct span line;

    markup.gathered = markup.from = markup.to = markup.diff.new_side = (struct buffer){0};
    while (lex_line(&text, &line)) {
        if (markup_undo(&markup, &line, text)) {
            put_span(out, line);
            put_char(out, '\n');
        }
    }
    if (markup_finish(&markup, &line)) {
        put_span(out, line);
        put_char(out, '\n');
    }
    markup_free(&markup);
}

void markup_free(struct markup *markup)
{
    buffer_free(&markup->diff.new_side);
    buffer_free(&markup->gathered);
    buffer_free(&markup->from);
    buffer_free(&markup->to);
}
