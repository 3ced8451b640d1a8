#include "paste/note.h"

#include "base/utf8.h"
#include "paste/looks.h"
#include "paste/margin.h"
#include "text/lex.h"

/* A note is looked for so far from a line's end, and tried at so many places. */
enum { LONGEST_TAIL = 1024, MOST_TRIES = 4 };

static bool is_made_of(struct span word, const char *bytes)
{
    return lex_run(&word, bytes).size && word.size == 0;
}

static bool has_any(struct span text, bool (*is_wanted)(char byte))
{
    while (text.size && !is_wanted(text.data[0]))
        lex_take(&text, 1);
    return text.size != 0;
}

/* A dash, an arrow, a shape or an emoji; not the lines of a box. */
static bool starts_with_symbol(struct span word)
{
    uint32_t code = 0;

    return lex_peek(word) & 0x80 && utf8_decode(word, &code) &&
           (code == 0xab || code == 0x2013 || code == 0x2014 ||
            (code >= 0x2190 && code <= 0x21ff) || (code >= 0x25a0 && code <= 0x2bff) ||
            code >= 0x1f300);
}

/* "<--", "<==", "^^^", "(!)"; but not Go's "<-chan". */
static bool points_back(struct span word)
{
    struct span rest = word;
    const struct span arrow = lex_run(&rest, "<-=~+");

    if (lex_peek(arrow) == '<')
        return arrow.size > 2 || (arrow.size == 2 && rest.size == 0) || starts_with_symbol(rest);
    return starts_with_symbol(word) || span_starts(word, "^^") || span_starts(word, "^-") ||
           span_starts(word, "^~") || span_starts(word, "!!") || span_starts(word, "(!") ||
           is_made_of(word, "^!");
}

/* "-->", "=>", ">>>" */
static bool points_on(struct span word, size_t shortest)
{
    return (word.size >= shortest && span_ends(word, ">") && is_made_of(word, "-=~>")) ||
           (starts_with_symbol(word) && word.size <= 2 * sizeof(uint32_t));
}

/* The next word. A long arrow is one even where it touches the word before. */
static struct span lex_note_word(struct span *cursor)
{
    struct span word = lex_word(cursor);

    for (size_t i = 1; i + 2 < word.size; i++) {
        if (word.data[i] == '<' && word.data[i - 1] != '<' && strchr("-=", word.data[i + 1]) &&
            word.data[i + 2] == word.data[i + 1]) {
            *cursor = span_between(word.data + i, span_end(*cursor));
            return span_take(word, i);
        }
    }
    return word;
}

/* Anything among a row's words but its figures, signs and addresses. */
static bool is_name_word(struct span word)
{
    return (has_any(word, is_letter) || span_starts(word, "???")) && !is_number_word(word) &&
           !(span_starts(word, "0x") && span_ends(word, ":"));
}

/* "(II)V" */
static bool is_signature(struct span word)
{
    return lex_peek(word) == '(' && span_find_byte(word, ')') && !span_ends(word, ")");
}

/* What reports put after a name: an index, an object, a cycle, a signature and its file. */
static bool is_field_after(struct span before, struct span word, struct span rest)
{
    return (word.data[0] == '[' && span_ends(rest, "]") && !is_made_of(rest, LETTERS "[] !")) ||
           span_starts(word, "<cycle") || is_signature(word) ||
           (is_signature(before) && is_letter(word.data[0]));
}

/* Names have no wide gaps, so whatever follows one is the poster's. */
static bool starts_note_after_name(struct span before, struct span word, struct span rest,
                                   bool is_apart)
{
    return is_one_of(word, "# -- ; /* [sic] (sic)") || span_starts(word, "//") ||
           points_on(word, 3) || (is_apart && !is_field_after(before, word, rest));
}

/* Whether the text ends in a jump and its target: "jne 1f". */
static bool ends_in_jump(struct span text)
{
    struct span mnemonic = {0}, target = {0};

    for (struct span word; (word = lex_word(&text)).size; target = word)
        mnemonic = target;
    return is_made_of(target, DIGITS "abcdefx") &&
           (lex_peek(mnemonic) == 'j' || span_is(mnemonic, "b") || span_starts(mnemonic, "b."));
}

/* Code has wide gaps and comments of its own, but nothing else follows its operands. */
static bool ends_operands(struct span code, struct span last)
{
    if (span_ends(last, ","))
        return false;
    return ends_in_jump(code) ||
           (!is_number_word(last) &&
            (span_find_byte(last, ',') || span_find_byte(last, '%') || span_find(last, "::") ||
             (span_ends(last, ">") && has_any(last, is_letter)) ||
             is_one_of(last, "ret retq bytes)")));
}

static bool starts_note_in_code(struct span code, struct span before, struct span word,
                                struct span rest, bool is_apart)
{
    if (span_is(word, "[sic]"))
        return true;
    if (points_on(word, 3) || !is_apart)
        return points_on(word, 3);
    if (ends_operands(code, before))
        return span_is(rest, "<") || (!strchr(";#<{@$", word.data[0]) && !span_starts(word, "//"));
    return is_made_of(rest, LETTERS " '?!()") && is_prose(rest);
}

/* Whether a note may start at `word` of the line. */
static bool starts_note(struct span line, struct span before, struct span word, bool has_name,
                        bool is_spaced)
{
    const struct span rest = span_between(word.data, span_end(line));
    const bool is_apart = word.data - span_end(before) > 1 || word.data[-1] == '\t';

    if ((is_letter(word.data[0]) && !is_apart) || span_ends(before, "operator") ||
        (is_spaced && (strchr(":%", span_end(before)[-1]) || span_is(before, ";"))))
        return false;
    if (!is_spaced && !has_name)
        return span_starts(word, "\u2190") || (points_back(word) && !points_on(word, 3));
    if (points_back(word) || (is_made_of(word, "*") && (word.size > 2 || word.size == rest.size)))
        return true;
    return is_spaced ? starts_note_in_code(span_between(line.data, word.data), before, word, rest,
                                           is_apart)
                     : starts_note_after_name(before, word, rest, is_apart);
}

/* The text without the word " OPENINGdigitsCLOSING" at its end, if it has one. */
static inline struct span without_label(struct span text, const char *opening, char closing)
{
    struct span rest = span_take(text, text.size - 1);

    if (!text.size || span_end(text)[-1] != closing)
        return text;
    while (rest.size && is_digit(span_end(rest)[-1]))
        rest.size--;
    return span_ends(rest, opening) ? span_take(rest, rest.size - strlen(opening)) : text;
}

/* Whether a word that starts so, after one blank, can only be more of a name. */
static bool goes_on_with_name(struct span text)
{
    if (lex_char(&text, '[') || lex_char(&text, '('))
        return lex_peek(text) == '/' || lex_peek(text) == ')' || lex_peek(text) == '[' ||
               is_digit(lex_peek(text)) || (is_letter(lex_peek(text)) && !span_starts(text, "sic"));
    lex_char(&text, '/');
    return is_letter(lex_peek(text)) || lex_peek(text) == '_' || span_starts(text, "0x") ||
           span_starts(text, "??? ");
}

/* No arrow anywhere, and from the first letter on no gap, sign or number. */
static bool has_only_name(struct span row)
{
    bool has_name = false;

    for (size_t i = span_leading_spaces(row); i + 1 < row.size; i++) {
        const char byte = row.data[i], next = row.data[i + 1];

        if (byte >= 'a' && byte <= 'z') {
            has_name = true;
            continue;
        }
        if (byte == ' ' ? has_name && !goes_on_with_name(span_drop(row, i + 1))
                        : byte < ' ' || byte > '}' || byte == '=' || (byte == '-' && next == '-') ||
                              (!has_name && (byte == '!' || byte == '^' ||
                                             (byte == next && (byte == '<' || byte == '>')))))
            return false;
        has_name |= is_letter(byte) || byte == '?';
    }
    return true;
}

static bool ends_in_one_word(struct span row)
{
    const struct span head = without_label(without_label(row, " [", ']'), " <cycle ", '>');
    const char *blank = span_find_last_byte(head, ' ');

    if (!blank || blank - row.data < 2 || blank[-1] != ' ' || blank + 1 == span_end(head) ||
        !is_letter(blank[1]))
        return false;
    return head.size < row.size ||
           (is_digit(blank[-2]) && blank[1] >= 'a' && !strchr("!?-=", span_end(row)[-1]) &&
            !span_find_byte(span_between(blank, span_end(row)), '\t'));
}

/* The row without the file that a tab puts after a method's signature. */
static struct span without_file(struct span row)
{
    const char *blank = span_find_last_byte(row, ' ');
    struct span file = span_between(blank ? blank + 1 : row.data, span_end(row));
    const struct span signature = lex_until(&file, '\t');

    return is_signature(signature) && is_letter(lex_peek(file)) && has_only_name(file)
               ? span_between(row.data, span_end(signature))
               : row;
}

bool ends_plainly(struct span row)
{
    return ends_in_one_word(row) || has_only_name(without_file(row));
}

/* A row's name and what follows it, from the word before: all after the last padded number. */
static struct span tail_of(struct span line)
{
    const char *at = span_end(line), *const start = at - span_take(line, LONGEST_TAIL).size;

    while (at - start > 2 && !(at[-1] == ' ' && at[-2] == ' '))
        at--;
    while (at > start && is_blank(at[-1]))
        at--;

    const bool may_end_name = at > start && strchr(")]", at[-1]);

    while (at > start && !is_blank(at[-1]))
        at--;
    return span_between(is_digit(*at) && !may_end_name ? at : start, span_end(line));
}

/* Whether a line of kind `whole` reads better as kind `cut`, without `word` and all after it. */
static bool is_better_cut(int whole, int cut, struct span before, struct span word,
                          const struct parser *parser)
{
    if (parser_is_sure(parser, whole))
        return cut == whole;
    if (parser_is_sure(parser, cut))
        return true;
    if (!whole)
        return cut && points_back(word);
    /* After a word, more words are no note where the grammar has taken any words. */
    return cut == whole && !(parser->grammar->spaced & KIND_BIT(whole) && is_plain_word(before) &&
                             is_plain_word(word));
}

struct span without_note(struct span line, int *kind, const struct parser *parser)
{
    const int whole = *kind;
    const bool is_spaced = !whole || parser->grammar->spaced & KIND_BIT(whole);
    struct span rest = tail_of(line), before = lex_note_word(&rest);
    bool has_name = false;
    int tries = 0;

    for (struct span word; tries < MOST_TRIES && (word = lex_note_word(&rest)).size;
         before = word) {
        /* Where a row ends in a number, anything but another is a note. */
        const bool may_end_row =
            !whole && is_number_word(before) && !is_digit(word.data[0]) && looks_like_row(line);

        has_name = has_name || is_name_word(before);
        if (!may_end_row && !starts_note(line, before, word, has_name, is_spaced))
            continue;

        const struct span shorter = span_between(line.data, span_end(before));

        *kind = parser_classify(parser, shorter);
        if (is_better_cut(whole, *kind, before, word, parser))
            return shorter;
        tries++;
    }
    if (tries)
        *kind = parser_classify(parser, line);
    return line;
}

bool is_only_note(struct span line)
{
    const struct span word = lex_word(&line);

    return word.size && points_back(word);
}

struct span row_within(struct span line, const struct parser *parser)
{
    struct margin margin = {0};
    struct span rest = line;

    for (int kind; (kind = margin_widen(&margin, &rest, parser));) {
        const struct span front = span_take(line, line.size - rest.size);
        const bool is_signs = !has_any(front, is_letter) && !has_any(front, is_digit) &&
                              !strchr("^<", lex_peek(span_trim(front)));

        if (parser_is_row(parser, kind) && (parser_is_sure(parser, kind) || is_signs))
            return rest;
    }
    return SPAN("");
}

bool is_mark(struct span text, bool is_among_rows)
{
    const struct span mark = span_trim(text);
    const bool is_footnote = mark.size == strlen("(1)") && mark.data[0] == '(';

    if (has_any(mark, is_digit) || is_prose(mark))
        return is_footnote;
    if (has_small_word(mark))
        return is_among_rows && !is_letter(span_end(mark)[-1]) && !span_ends(mark, ":");
    return is_among_rows || !span_ends(mark, ":");
}

bool blank_out_arrow(struct span line, int kind, const struct parser *parser, struct buffer *out)
{
    enum { MOST_WORDS = 16 };
    struct span rest = kind ? tail_of(line) : line, word = {0};
    const char *label = NULL;

    for (int i = 0; i < MOST_WORDS && !points_on(word, kind ? 3 : 2); i++) {
        if (kind && word.size && !is_number_word(word) && !span_is(word, "("))
            return false;
        label = !is_plain_word(word) ? NULL : label ? label : word.data;
        word = lex_word(&rest);
    }
    if (!points_on(word, 2) || rest.size == 0)
        return false;

    const char *start = label ? label : word.data;

    buffer_set(out, line);
    memset(out->data + (start - line.data), ' ', (size_t)(rest.data - start));
    if (parser_is_row(parser, parser_classify(parser, buffer_span(out))))
        return true;
    parser_classify(parser, line);
    return false;
}

bool runs_together(struct span row, int kind, const struct parser *parser)
{
    struct span rest = tail_of(row);

    for (struct span word; (word = lex_word(&rest)).size && rest.size > strlen(" [99999]");) {
        if (!(is_name_word(word) || span_ends(word, "]")) || !looks_like_row(rest))
            continue;

        const bool is_another = parser_classify(parser, rest) == kind;

        parser_classify(parser, row);
        return is_another || looks_reflowed(row);
    }
    return false;
}
