#include "gprof-flat/detect.h"

#include "format/registry.h"
#include "text/lex.h"

static bool has_bsd_version(struct span head, size_t at)
{
    const struct span field = head.size > at ? span_take(span_drop(head, at), 4) : SPAN("");

    return span_equal(field, SPAN("\x79\x18\x05\0")) || span_equal(field, SPAN("\0\x05\x18\x79"));
}

/* GNU's version is a small number in either byte order. BSD's follows two words and a size. */
static bool is_gmon(struct span head)
{
    return (head.size >= 8 && span_starts(head, "gmon") && (head.data[5] | head.data[6]) == 0) ||
           has_bsd_version(head, 2 * 4 + 4) || has_bsd_version(head, 2 * 8 + 4);
}

/* A letter for each word: F a time, I a count, A "1/2", X "[3]", n a name, - anything else. */
static char word_shape(struct span word)
{
    const bool is_index = lex_char(&word, '[');

    if (!lex_run(&word, DIGITS).size)
        return !is_index && (is_letter(lex_peek(word)) || lex_run(&word, "_.(<").size) ? 'n' : '-';
    if (is_index)
        return span_is(word, "]") ? 'X' : '-';
    if (word.size == 0)
        return 'I';

    const char mark = lex_take(&word, 1).data[0];
    const size_t digits = lex_run(&word, DIGITS).size;

    if (word.size || digits == 0)
        return '-';
    return (char)(mark == '/' ? 'A' : mark == '+' ? 'I' : mark == '.' && digits <= 2 ? 'F' : '-');
}

/* Three times and a name could be anything, unless the second is a running sum of the third. */
static bool continues_sum(struct span times, struct decimal *sum)
{
    struct decimal cumulative, self, before = *sum;

    lex_word(&times);
    if (!lex_blanks(&times) || !lex_decimal(&times, ".", &cumulative) || !lex_blanks(&times) ||
        !lex_decimal(&times, ".", &self) || self.scale != 2)
        return false;
    *sum = cumulative;
    return before.units && self.units && decimal_add(&before, self) &&
           decimal_compare(before, cumulative) == 0;
}

/* Whether a row starts at one of the line's first words; a margin may come before it. */
static bool has_row(struct span line, struct decimal *sum)
{
    enum { MOST_WORDS = 24 };
    const bool ends_in_index = span_ends(span_trim_end(line), "]");
    struct span starts[MOST_WORDS];
    char shapes[MOST_WORDS + 1] = "";

    for (size_t i = 0; i < MOST_WORDS && line.size; i++) {
        starts[i] = line;
        shapes[i] = word_shape(lex_word(&line));
    }

    const char *uncounted = strstr(shapes, "FFFn");

    return strstr(shapes, "FFFIFFn") || strstr(shapes, "FFFIFn") ||
           (ends_in_index &&
            (strstr(shapes, "XFFFn") || strstr(shapes, "XFFFIn") || strstr(shapes, "FFAn"))) ||
           (uncounted && continues_sum(starts[uncounted - shapes], sum));
}

static bool is_gprof_report(struct span head)
{
    static const char *const headings[] = {"Each sample counts as ",
                                           "% cumulative self self total",
                                           "/call name",
                                           "self children called name",
                                           "called+self name",
                                           "ach sample hit covers ",
                                           NULL};
    struct decimal sum = {0, 0};

    if (head_has_any(head, headings))
        return true;
    for (struct span line; lex_line(&head, &line);)
        if (span_find_byte(line, '.') && has_row(line, &sum))
            return true;
    return false;
}

const struct format format_gmon = {"a gmon.out file", "gprof-flat", EVIDENCE_OPENING, is_gmon,
                                   "pipe in the output of gprof-flat PROG GMON"};
const struct format format_gprof_report = {"a gprof report", "gprof-flat", EVIDENCE_PHRASE,
                                           is_gprof_report, NULL};

/* clang-format off */
const struct reader_info gprof_flat_reader = {
    "gprof-flat", "a gprof profile", .priority = 30,
    (const struct format *const[]){&format_gmon, &format_gprof_report, NULL},
    PROVIDES_CALLS | PROVIDES_LINES,
    .all_views = "meta,functions,calls",
    .takes = "",
};
/* clang-format on */
