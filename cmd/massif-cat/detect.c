#include "massif-cat/detect.h"

#include "cli/option.h"
#include "format/registry.h"
#include "text/lex.h"

enum { MOST_HEADER_LINES = 1000 };

/* A header, or none, and then the first snapshot. Cachegrind's header starts the same way. */
static bool is_massif(struct span head)
{
    bool has_header = false;
    struct span line;

    for (int i = 0; i < MOST_HEADER_LINES && lex_line(&head, &line); i++) {
        if (span_starts(line, "snapshot=") || span_starts(line, "time_unit:"))
            return true;
        if (span_starts(line, "desc:") || span_starts(line, "cmd:"))
            has_header = true;
        else if (span_starts(line, "events:") ||
                 (!has_header && span_trim(line).size && line.data[0] != '#'))
            return false;
    }
    return false;
}

/* The "% (1,024B)" of a tree line. */
static bool has_node(struct span head)
{
    for (const char *at; (at = span_find(head, "% ("));) {
        int64_t bytes;

        head = span_between(at + strlen("% ("), span_end(head));
        if (lex_grouped(&head, &bytes) && lex_literal(&head, "B)"))
            return true;
    }
    return false;
}

static bool is_printed(struct span head)
{
    static const char *const phrases[] = {"ms_print arguments:", "useful-heap(B)", NULL};

    return head_has_any(head, phrases) || has_node(head);
}

bool is_pasted_massif(struct span head)
{
    return span_find(head, "mem_heap_extra_B=") && !is_printed(head);
}

static bool is_ms_print(struct span head)
{
    return is_printed(head) || is_pasted_massif(head);
}

/* Rows cut from the table: six counts, of which the third is the sum of the last three. */
static bool is_snapshot_row(struct span line)
{
    int64_t counts[4] = {0};
    size_t count = 0;

    for (struct span word; (word = lex_word(&line)).size;) {
        int64_t next;

        lex_char(&word, '|');
        if (word.size == 0)
            continue;
        if (!lex_grouped(&word, &next) || word.size) {
            if (count >= 5)
                break;
            count = 0;
            continue;
        }
        memmove(counts, counts + 1, 3 * sizeof *counts);
        counts[3] = next;
        count++;
    }
    return count >= 5 && counts[0] > 0 && count_add(&counts[1], counts[2]) &&
           count_add(&counts[1], counts[3]) && counts[0] == counts[1];
}

static bool has_snapshot_row(struct span head)
{
    for (struct span line; lex_line(&head, &line);)
        if (!span_find_byte(span_drop(line, line.size / 2), '\t') && is_snapshot_row(line))
            return true;
    return false;
}

const struct format format_massif = {"a Massif profile", "massif-cat", EVIDENCE_OPENING, is_massif,
                                     NULL};
const struct format format_ms_print = {"an ms_print report", "massif-cat", EVIDENCE_PHRASE,
                                       is_ms_print, NULL};
const struct format format_ms_print_rows = {"part of an ms_print report", "massif-cat",
                                            EVIDENCE_SHAPE, has_snapshot_row, NULL};

/* clang-format off */
const struct reader_info massif_cat_reader = {
    "massif-cat", "a Massif profile", .priority = 10,
    (const struct format *const[]){&format_massif, &format_ms_print, &format_ms_print_rows, NULL},
    PROVIDES_STACKS | PROVIDES_LINES | PROVIDES_SNAPSHOTS,
    .all_views = "meta,snapshots,functions,stacks,lines",
    .takes = "own locations qualified " STACK_OPTIONS,
    .options = (const struct option_spec[]){
        {"snapshot", 0, "WHICH", "Massif: a number, max, peak, first or last",
         .choices = "max peak first last", .offer = OFFER_SNAPSHOTS},
        {0},
    },
};
/* clang-format on */
