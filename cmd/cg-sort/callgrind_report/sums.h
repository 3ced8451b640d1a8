/*
 * One profile, summed as callgrind_annotate sums it. A function is a pair of file and name, so
 * inlined code is a function of its own, and recursive calls count each time.
 */
#ifndef CG_SORT_CALLGRIND_REPORT_SUMS_H
#define CG_SORT_CALLGRIND_REPORT_SUMS_H

#include "cg-sort/report/page.h"

#include <time.h>

/*
 * The report tells a count of 0 from one that was left out. So a row of costs is a count for each
 * event, and then for each how many lines gave it. A row of calls ends with their number.
 */
enum { MOST_ROW_COUNTS = MOST_LINE_COUNTS };

enum head_field { HEAD_CREATOR, HEAD_PID, HEAD_PART, HEAD_THREAD, HEAD_FIELDS };

struct summed_function {
    uint32_t object; /* a name; NO_ID unless an fn= line has it */
    bool is_listed;  /* else it is only called */
};

struct callgrind_sums {
    bool keeps_lines;
    struct names names;
    struct events events;
    size_t width; /* of a row of costs */

    struct span source; /* empty until a profile is delivered */
    bool has_time;
    struct timespec time;
    struct span fields[HEAD_FIELDS];
    struct buffer command, descriptions;
    int64_t summary[MOST_ROW_COUNTS], totals[MOST_ROW_COUNTS]; /* as last declared */

    struct tally costs; /* by "file:name"; its entries are the functions' ids */
    struct summed_function *functions;
    size_t function_capacity;
    bool has_objects;
    struct tally calls;      /* by struct pair: caller and callee */
    struct line_lists lines; /* by file */
    struct pairs entered;    /* files, each with 0 */

    /* Of the functions that call from one line, only the first is shown there. */
    struct pairs places; /* file and line */
    uint32_t *first_callers;
    size_t place_capacity;
    struct tally line_calls; /* by struct pair: place and callee */

    /* While reading. */
    struct buffer folder, label; /* the former is the working one, with a slash */
    uint32_t file, function;
    bool has_failed;
};

/* Also fills in `request`, which then delivers to the sums. */
void callgrind_sums_open(struct callgrind_sums *sums, const struct settings *settings,
                         bool keeps_lines, struct cg_request *request);
void callgrind_sums_close(struct callgrind_sums *sums);

/* Call when all has been read. */
void callgrind_sums_finish(struct callgrind_sums *sums, bool is_inclusive);

/* Adds a row of costs. An overflow is reported, once, and fails the sums. */
void callgrind_sums_add(struct callgrind_sums *sums, int64_t *row, const int64_t *costs);

static inline struct span function_label(const struct callgrind_sums *sums, uint32_t function)
{
    return sums->costs.keys.items[function];
}

/* Whether some fn=, fi= or fe= line is in the file. */
static inline bool has_listing(const struct callgrind_sums *sums, uint32_t file)
{
    return pairs_find(&sums->entered, file, 0) != NO_ID;
}

static inline bool is_given(const struct callgrind_sums *sums, const int64_t *row, size_t event)
{
    return row && row[sums->events.count + event];
}

#endif
