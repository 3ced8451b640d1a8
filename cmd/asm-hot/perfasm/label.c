/* How perfasm names code: above a listing, and in its tables. */
#include "asm-hot/perfasm/reader.h"

#include "text/lex.h"

static bool lex_range(struct span *cursor, struct label *label)
{
    struct span rest = *cursor;

    label->has_range = lex_char(&rest, '[') && lex_address(&rest, &label->start) &&
                       lex_char(&rest, ':') && lex_address(&rest, &label->end) &&
                       lex_keywords(&rest, "] in");
    if (label->has_range)
        *cursor = span_trim(rest);
    return label->has_range;
}

/* "C2, level 4" */
static bool lex_tier(struct span *cursor)
{
    struct span rest = *cursor;
    int64_t level;

    if (!span_ends(lex_word(&rest), ",") || !lex_keywords(&rest, "level") || !lex_blanks(&rest) ||
        !lex_count(&rest, &level))
        return false;
    *cursor = rest;
    return true;
}

static struct span before_last(struct span text, const char *mark)
{
    const char *found = span_find_last(text, mark);

    return found ? span_between(text.data, found) : text;
}

static struct label named(struct asm_profile *profile, struct span compiler, struct span title)
{
    struct label label = {
        .compiler = asm_add_text(profile, compiler),
        .title = asm_add_text(profile, title),
    };

    title = asm_text(profile, label.title);
    if (span_ends(title, " bytes)"))
        title = before_last(title, " (");
    label.function = asm_add_text(profile, before_last(title, ", version "));
    return label;
}

/* What "name (libjvm.so)" has in parentheses; empty if it has another form. */
static struct span trailing_object(struct span text)
{
    const char *open = span_find_last(text, " (");
    const struct span object =
        open && span_ends(text, ")") ? span_between(open + 2, span_end(text) - 1) : SPAN("");

    if (span_find_byte(object, ' ') || !(span_find_byte(object, '.') || span_starts(object, "[")))
        return SPAN("");
    return object;
}

static struct label oldest_label(struct asm_profile *profile, struct span text)
{
    struct label label = {.title = asm_add_text(profile, text), .title_is_all = true};

    text = asm_text(profile, label.title);
    lex_range(&text, &label);

    const struct span object = trailing_object(text);

    label.compiler = asm_add_text(profile, object);
    label.function = asm_add_text(profile, object.size ? before_last(text, " (") : text);
    return label;
}

static bool has_range(struct span text)
{
    return lex_range(&text, &(struct label){0});
}

struct label label_from_title(struct asm_profile *profile, struct span text)
{
    struct span rest = text;

    if (has_range(text))
        return oldest_label(profile, text);
    if (!lex_tier(&rest)) {
        const char *comma = span_find(text, ", ");

        rest = comma ? span_between(comma, span_end(text)) : text;
    }

    const struct span compiler = span_take(text, text.size - rest.size);

    lex_char(&rest, ',');
    return named(profile, compiler, rest);
}

struct label label_from_row(struct asm_profile *profile, struct span text, bool is_oldest_layout)
{
    struct span rest = text;

    if (is_oldest_layout || has_range(text) ||
        (trailing_object(text).size && !span_find(text, "  ")))
        return oldest_label(profile, text);
    if (!lex_tier(&rest) && !lex_keywords(&rest, "runtime stub")) {
        const char *gap = span_find(text, "  ");
        const struct span first = lex_word(&rest);
        const struct span after = span_trim(rest);

        /* With no compiler in front, the first word is the name's. */
        if (after.size == 0 || span_ends(first, ",") ||
            (span_starts(after, "(") && span_ends(after, " bytes)")))
            rest = text;
        else if (gap)
            rest = span_between(gap, span_end(text));
    }
    return named(profile, span_take(text, text.size - rest.size), rest);
}
