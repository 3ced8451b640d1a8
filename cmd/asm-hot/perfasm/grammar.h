/* The lines of a perfasm report. */
#ifndef ASM_HOT_PERFASM_GRAMMAR_H
#define ASM_HOT_PERFASM_GRAMMAR_H

#include "asm-hot/profile.h"
#include "paste/join.h"

/* Those from KIND_RESULT to KIND_TABLE are in the order in which a report has them. */
enum perfasm_line_kind {
    KIND_OTHER,
    KIND_BENCHMARK,
    KIND_PARAMETERS,
    KIND_RESULT,
    KIND_ADDRESS_LINES,
    KIND_SKIPPED,
    KIND_COLUMN,
    KIND_THRESHOLD,
    KIND_UNIT,
    KIND_REGION,
    KIND_TABLE,
    KIND_DOTS,
    KIND_GUTTER, /* what wrapping leaves of a line with a comment */
    KIND_LOCAL,
    KIND_COUNTED, /* a listing's line, if its bare numbers are counts */
    KIND_COMMENT,
    KIND_SHARES, /* and any text: a row of a table, or prose */
    KIND_INSTRUCTION,
    KIND_REGION_TOTAL,
    KIND_ROW, /* surely of a table */
};

enum { NARROWEST_CELL = 9 };

/* JMH's showCounts. */
enum unit { UNIT_PERCENT, UNIT_COUNT, UNIT_PER_CALL };

struct value {
    double amount;
    size_t column; /* where it ends */
};

struct perfasm_line {
    enum unit unit; /* the reader's to set: bare numbers are values only if the report says so */

    struct value values[LIMIT_EVENTS]; /* columns count from the start of the body */
    size_t value_count;
    size_t blanks_after;
    bool is_spaced;   /* two values lie several blanks apart, so those were not collapsed */
    bool is_unplaced; /* our own report marks it so */

    int64_t number; /* of a column, region, table, unit or sample count */
    enum place_type place_type;
    uint64_t place;
    struct span rest;
};

/* For paste/paste.h; `context` is a struct perfasm_line. */
int classify_perfasm(struct span body, void *context);

continuation_test perfasm_continues;

/* Takes blanks and jump arrows, also those that were garbled. */
void lex_gutter(struct span *cursor);

#endif
