/* The lines of dmtracedump's reports. Text and HTML have the same rows, the latter among tags. */
#ifndef DMT_CAT_PRINTED_GRAMMAR_H
#define DMT_CAT_PRINTED_GRAMMAR_H

#include "dmt-cat/profile.h"
#include "paste/join.h"

enum trace_line_kind {
    LINE_OTHER,
    LINE_DECORATION,
    LINE_RULE,     /* starts a method's block */
    LINE_OVERFLOW, /* a row with a figure beyond 63 bits */

    LINE_TOTAL, /* time */
    LINE_EXCLUSIVE_HEADING,
    LINE_INCLUSIVE_HEADING,
    LINE_THREAD_HEADING, /* text: the filters' names, each with " %" after it */
    LINE_GROUP_HEADING,
    LINE_FILTER,       /* text */
    LINE_FILTER_TOTAL, /* time */
    LINE_OUTER_SELF,   /* time */

    /* The rows, whose text ends in a name. */
    LINE_THREAD, /* time; text: from the first percentage on. Of threads, or of their waits. */
    LINE_GROUP,
    LINE_EXCLUSIVE, /* time, index */
    LINE_INCLUSIVE, /* time, index, calls */
    LINE_RELATIVE,  /* time, index, kind; calls: the arc's, then all of the callee's */
    LINE_MEMBER,    /* time, inclusive, index, calls */
};

struct trace_line {
    int64_t time, inclusive, calls[2];
    uint32_t index;
    enum call_kind kind;
    struct span text;
};

/* For paste/paste.h; `context` is a struct trace_line. */
int classify_line(struct span body, void *context);

/* Takes blanks and a percentage with or without its sign. "nan" and a dash give UNKNOWN units. */
bool lex_percentage(struct span *cursor, struct decimal *share);

/* Splits "a/Class.method SIGNATURE FILE". Without a class, the method's name is taken for one. */
struct method_name parse_method_name(struct span text);

/* Whether `next` is the rest of such a name. */
enum continuation method_name_continues(struct span text, struct span next);

#endif
