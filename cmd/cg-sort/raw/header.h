/* The "key: value" lines of a raw file, which frame its profiles and parts and declare totals. */
#ifndef CG_SORT_RAW_HEADER_H
#define CG_SORT_RAW_HEADER_H

#include "cg-sort/context.h"

#include "text/lex.h"

enum { MOST_POSITIONS = 3 };

/* A line of totals that the costs must add up to. */
struct declared {
    uint64_t line; /* 0 if there was none */
    bool is_valid, precedes_costs;
    int64_t counts[LIMIT_EVENTS];
};

struct cg_header {
    struct cg_profile *profile;
    unsigned keys_seen; /* in this profile, as bits */
    bool is_in_command; /* whose arguments may hold newlines */
    enum { BY_OTHER, BY_CALLGRIND, BY_XDEBUG } creator;
    enum context_syntax contexts;
    size_t position_count;
    size_t line_place, address_place; /* among the positions; MOST_POSITIONS if not there */
    bool has_body, has_damage;        /* this part; set by the reader */
    struct declared summary, totals;
};

void cg_header_open(struct cg_header *head, struct cg_profile *profile);

/* Takes a header, a comment or a banner; may end a part. False if the line is none of these. */
bool cg_header_take(struct cg_header *head, struct span line);

/* For a line that Cachegrind never writes. */
void cg_header_note_callgrind(struct cg_header *head);

/* Checks and delivers the last part. */
void cg_header_finish(struct cg_header *head);

/* The format's numbers are decimal or hex, wherever they stand. */
static inline bool lex_raw_number(struct span *cursor, int64_t *number)
{
    uint64_t bits;

    if (!span_starts(*cursor, "0x"))
        return lex_count(cursor, number);
    if (!lex_address(cursor, &bits) || bits > INT64_MAX)
        return false;
    *number = (int64_t)bits;
    return true;
}

/* Reads a cost line's counts; those left out are 0. Returns what is wrong, or NULL. */
const char *parse_counts(struct span text, int64_t *counts, size_t width);

#endif
