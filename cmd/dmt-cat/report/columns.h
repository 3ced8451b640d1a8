/* What the sections of the text report share. */
#ifndef DMT_CAT_REPORT_COLUMNS_H
#define DMT_CAT_REPORT_COLUMNS_H

#include "dmt-cat/profile.h"

/* A method, with what the report adds to it. */
struct report_entry {
    const struct method *method;
    const struct method_cost *cost;
    uint32_t index;     /* its rank by inclusive time */
    uint32_t name_rank; /* breaks ties */
    struct span label;  /* class.method signature, safe for a terminal */
    size_t class_size;  /* of the label's start, with its dot */
};

struct trace_report {
    const struct trace *profile;
    struct buffer *out;
    struct report_entry *entries; /* by method */
    const struct report_entry **by_self, **by_inclusive;
    struct arena labels;
};

/* The profile is borrowed until trace_report_close. */
void trace_report_open(struct trace_report *report, const struct trace *profile,
                       struct buffer *out);
void trace_report_close(struct trace_report *report);

/* As strcmp, with the greater time first. */
static inline int compare_times(int64_t a, int64_t b)
{
    return (a < b) - (a > b);
}

/* Each of these writes a dash for what is UNKNOWN, and the second for a share of nothing. */
void put_figure(struct buffer *out, int64_t value, size_t width);
void put_share(struct buffer *out, int64_t part, int64_t whole, size_t width, int decimals);

/* Two counts on either side of `mark`, which stays in its column. */
void put_calls(struct buffer *out, int64_t left, char mark, int64_t right);

/* "[12]", right-aligned. Returns how many columns it took. */
size_t put_index(struct buffer *out, const struct report_entry *entry, size_t width);

/* The rule that opens a section. */
void put_section_start(struct buffer *out);

/* A method's name as dmtracedump spells it. Returns the size of its class, with the dot. */
size_t put_method_name(struct buffer *out, const struct method_name *name);

/* The sections, but for the first. */
void put_inclusive_section(const struct trace_report *report);
void put_thread_section(const struct trace_report *report);
void put_group_sections(const struct trace_report *report);

#endif
