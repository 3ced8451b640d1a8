#include "cg-sort/detect.h"

#include "cli/option.h"
#include "collections/names.h"
#include "format/registry.h"
#include "text/lex.h"

enum { MOST_HEADER_LINES = 1000 };

/* A raw file is headers down to "events:", but an argument in "cmd:" may hold newlines. */
static bool is_callgrind(struct span head)
{
    bool is_in_command = false;
    struct span line;

    for (int i = 0; i < MOST_HEADER_LINES && lex_line(&head, &line); i++) {
        if (span_starts(line, "# callgrind format") || span_starts(line, "creator: callgrind"))
            return true;
        /* In YAML, a list or nothing follows. */
        if (lex_literal(&line, "events:"))
            return span_trim(line).size && !strchr("[{", span_trim(line).data[0]);
        if (span_starts(line, "time_unit:") || span_starts(line, "snapshot="))
            return false;
        is_in_command |= span_starts(line, "cmd:");
        if (is_in_command || span_trim(line).size == 0 || line.data[0] == '#' ||
            line.data[0] == '=')
            continue;
        if (!lex_run(&line, LOWER_CASE "_-").size ||
            (lex_peek(line) != ':' && lex_peek(line) != '='))
            return false;
    }
    return false;
}

/* "a.c:main" or "???:f". */
static bool names_a_function(struct span word)
{
    struct span file = lex_until(&word, ':');
    const char *point = span_find_last_byte(file, '.');

    if (word.size == 0 ||
        !(is_letter(word.data[0]) || strchr("_?(<", word.data[0]) || span_starts(word, "0x")))
        return false;
    if (!point)
        return span_is(file, UNKNOWN_NAME);
    file = span_between(point + 1, span_end(file));
    return lex_run(&file, LOWER_CASE "CS+").size && file.size == 0;
}

/* "(12.5%," then "40.0%)", on a line that names a file or a function. */
static bool is_group_share(struct span word, struct span rest)
{
    return word.data[0] == '(' && span_ends(word, "%,") && span_ends(lex_word(&rest), "%)") &&
           span_find_byte(rest, ':');
}

/* After a count and its share, a function may lack its file: "f" or "a::f(int, int)". */
static bool is_bare_function(struct span word, struct span rest)
{
    return (is_letter(word.data[0]) || word.data[0] == '_' || word.data[0] == '<') &&
           (rest.size == 0 || span_starts(rest, " [") || span_find(word, "::") ||
            span_find_byte(word, '('));
}

/* Goes by words, since a margin may come first. A count without commas or a share proves little. */
static bool is_report_line(struct span line)
{
    enum { NOTHING, COUNT, SURE_COUNT, SHARE } before = NOTHING;

    if (span_ends(line, " file:function") || span_ends(line, " function:file") ||
        span_find(line, "Events shown: "))
        return true;
    for (struct span word; (word = lex_word(&line)).size;) {
        struct span rest = word;
        int64_t count;

        if ((before && span_is(word, "PROGRAM") && span_starts(line, " TOTALS")) ||
            (before >= SURE_COUNT && names_a_function(word)) ||
            (before == SHARE && is_bare_function(word, line)) ||
            (before && is_group_share(word, line)))
            return true;
        if (lex_grouped(&rest, &count) && rest.size == 0)
            before = before >= SURE_COUNT || span_find_byte(word, ',') ? SURE_COUNT : COUNT;
        else if (before >= SURE_COUNT && span_ends(word, "%)") && span_find_byte(word, '.'))
            before = SHARE;
        else if (before && (span_ends(word, "%)") || span_is(word, "(n/a)")))
            before = SURE_COUNT;
        else if (before == SURE_COUNT && span_ends(word, "%") && span_find_byte(word, '.'))
            continue;
        else if (!span_is(word, "(") && !span_is(word, ".") && !span_is(word, "*"))
            before = NOTHING;
    }
    return false;
}

static bool is_printed(struct span head)
{
    for (struct span line; lex_line(&head, &line);)
        if (is_report_line(span_trim(line)))
            return true;
    return false;
}

/* "fn=...", then a line of costs. */
static bool has_raw_costs(struct span head)
{
    for (const char *at; (at = span_find(head, "fn="));) {
        const bool starts_word = at == head.data || strchr(" \n", at[-1]);
        struct span line;
        int64_t number;

        head = span_between(at, span_end(head));
        lex_line(&head, &line);
        if (starts_word && lex_line(&head, &line) && span_find_last_byte(line, ' ')) {
            const char *blank = span_find_last_byte(line, ' ');
            struct span cost = span_between(blank + 1, span_end(line));

            if (blank > line.data && is_digit(blank[-1]) && lex_count(&cost, &number) && !cost.size)
                return true;
        }
    }
    return false;
}

bool is_pasted_callgrind(struct span head)
{
    const char *events = span_find(head, "events: ");

    return (events ? span_find(span_between(events, span_end(head)), "fn=") != NULL
                   : has_raw_costs(head)) &&
           !is_printed(head);
}

static bool is_cg_report(struct span head)
{
    return is_printed(head) || is_pasted_callgrind(head);
}

const struct format format_callgrind = {"a Cachegrind or Callgrind profile", "cg-sort",
                                        EVIDENCE_OPENING, is_callgrind, NULL};
const struct format format_cg_report = {"a cg_annotate or callgrind_annotate report", "cg-sort",
                                        EVIDENCE_PHRASE, is_cg_report, NULL};

/* clang-format off */
const struct reader_info cg_sort_reader = {
    "cg-sort", "a Cachegrind or Callgrind profile", .priority = 20,
    (const struct format *const[]){&format_callgrind, &format_cg_report, NULL},
    PROVIDES_STACKS | PROVIDES_CALLS | PROVIDES_LINES | MAY_LACK_STACKS,
    .all_views = "meta,functions,calls,files,stacks,lines",
    .takes = "inclusive by unsummed call-objects fold-beyond " STACK_OPTIONS,
    .options = (const struct option_spec[]){
        {"keep-contexts", 0, NULL, .help = "Callgrind: tell f'2 and f'caller from f"},
        {0},
    },
};
/* clang-format on */
