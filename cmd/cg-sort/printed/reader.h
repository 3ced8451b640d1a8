/* What reader.c, which follows a report's sections, shares with the reading of its rows. */
#ifndef CG_SORT_PRINTED_READER_H
#define CG_SORT_PRINTED_READER_H

#include "cg-sort/printed/grammar.h"
#include "cg-sort/printed/tables.h"

/* A "<" row of callgrind_annotate --tree, which comes before the function that it calls. */
struct caller {
    struct cg_function function;
    int64_t counts[LIMIT_EVENTS + 1];
};

struct cg_report_reader {
    struct cg_profile *profile;
    struct grammar grammar;
    struct span line; /* the one being taken */
    int last_kind;
    bool follows_text, follows_blank; /* since the last line of the report */
    struct printed_tables printed;
    struct buffer events, candidate; /* the latter is a line that may name the totals' events */
    bool has_delivered;

    char group_marker; /* of the group that is open, or NUL */
    uint32_t group;
    struct cg_function current; /* the last "*" row of a tree */
    struct caller *callers;
    size_t caller_count, caller_capacity;
    uint32_t listed_file;
    int64_t listed_line; /* of the next row; 0 if unknown */
};

continuation_test report_continues;

void read_pasted_profile(struct input *in, const struct cg_request *request);

/* Each is about the row in reader->grammar. */
void take_group(struct cg_report_reader *reader);
void take_member(struct cg_report_reader *reader, struct span name);
void take_flat_row(struct cg_report_reader *reader);
void take_listed_row(struct cg_report_reader *reader);
void note_unread(struct cg_report_reader *reader);

#endif
