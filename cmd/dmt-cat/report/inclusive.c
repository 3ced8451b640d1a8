/* The report's inclusive profile: a block for each method, between its callers and its callees. */
#include "dmt-cat/report/columns.h"

#include "profile/cycles.h"

enum relation { CALLERS, CALLEES, SIDES };
enum { RULE_WIDTH = 52, INDENT = 15, INDEX_WIDTH = 6, RECURSION_MARK_WIDTH = 25 };

struct relative {
    const struct report_entry *entry;
    struct call_total total;
    enum call_kind kind;
};

struct relatives {
    struct lists arcs[SIDES]; /* by method */
    struct relative *rows;    /* of one side of the current block */
    size_t count, capacity;
};

static int compare_relatives(const void *first, const void *second)
{
    const struct relative *a = first, *b = second;

    if (a->kind != b->kind)
        return a->kind == PLAIN ? -1 : 1;
    if (a->total.time != b->total.time)
        return compare_times(a->total.time, b->total.time);
    return compare_times(b->entry->name_rank, a->entry->name_rank);
}

static int64_t all_calls(const struct method_cost *cost)
{
    return cost->calls[PLAIN] + (cost->calls[RECURSIVE] == UNKNOWN ? 0 : cost->calls[RECURSIVE]);
}

static void put_time_and_name(struct buffer *out, int64_t time, const struct report_entry *entry)
{
    put_char(out, ' ');
    put_figure(out, time, 9);
    put_char(out, ' ');
    put_span(out, entry->label);
    put_char(out, '\n');
}

static void put_relative(struct buffer *out, const struct relative *relative,
                         const struct report_entry *subject, enum relation side)
{
    const struct report_entry *callee = side == CALLERS ? subject : relative->entry;

    put_repeated(out, ' ', INDENT);
    if (relative->kind == PLAIN) {
        put_share(out, relative->total.time, subject->cost->inclusive, 5, 1);
        put_string(out, "% ");
    } else {
        put_repeated(out, ' ', strlen("100.0% "));
    }
    put_index(out, relative->entry, INDEX_WIDTH);
    put_char(out, ' ');
    put_calls(out, relative->total.calls, '/', all_calls(callee->cost));
    put_time_and_name(out, relative->total.time, relative->entry);
}

static void find_relatives(struct relatives *found, const struct trace_report *report,
                           uint32_t method, enum relation side)
{
    const struct trace *profile = report->profile;

    found->count = 0;
    for (uint32_t i = 0; i < list_size(&found->arcs[side], method); i++) {
        const uint32_t arc = list_of(&found->arcs[side], method)[i];
        const struct pair ends = profile->arc_ends.items[arc];
        const struct call_total *totals =
            side == CALLERS ? profile->arcs[arc].by_callee : profile->arcs[arc].by_caller;

        RESERVE(found->rows, found->capacity, found->count + CALL_KINDS);
        for (enum call_kind kind = PLAIN; kind < CALL_KINDS; kind++)
            if (totals[kind].calls > 0)
                found->rows[found->count++] =
                    (struct relative){&report->entries[side == CALLERS ? ends.first : ends.second],
                                      totals[kind], kind};
    }
    if (found->count)
        qsort(found->rows, found->count, sizeof *found->rows, compare_relatives);
}

static void put_relatives(const struct trace_report *report, struct relatives *relatives,
                          const struct report_entry *subject, enum relation side)
{
    find_relatives(relatives, report, (uint32_t)(subject - report->entries), side);

    const struct relative *rows = relatives->rows;

    for (size_t i = 0; i < relatives->count; i++) {
        if (rows[i].kind == RECURSIVE && (i == 0 || rows[i - 1].kind == PLAIN)) {
            put_repeated(report->out, ' ', INDENT);
            put_repeated(report->out, '+', RECURSION_MARK_WIDTH);
            put_char(report->out, '\n');
        }
        put_relative(report->out, &rows[i], subject, side);
    }
}

static void put_subject(struct buffer *out, const struct report_entry *entry, int64_t total)
{
    const struct method_cost *cost = entry->cost;
    const size_t width = put_index(out, entry, 0);

    put_repeated(out, ' ', 1 + (width < INDEX_WIDTH ? INDEX_WIDTH - width : 0));
    put_share(out, cost->inclusive, total, 5, 1);
    put_string(out, "%                ");
    put_calls(out, cost->calls[PLAIN], '+', cost->calls[RECURSIVE]);
    put_time_and_name(out, cost->inclusive, entry);

    put_repeated(out, ' ', INDENT);
    put_share(out, cost->outer_self, cost->inclusive, 5, 1);
    put_string(out, "%   excl               ");
    put_figure(out, cost->outer_self, 9);
    put_char(out, '\n');
}

void put_inclusive_section(const struct trace_report *report)
{
    const struct pairs *arcs = &report->profile->arc_ends;
    const size_t count = report->profile->method_count;
    struct relatives relatives = {.arcs = {arcs_by_callee(count, arcs->items, arcs->count),
                                           arcs_by_caller(count, arcs->items, arcs->count)}};
    struct buffer *out = report->out;

    put_section_start(out);
    put_string(out, "\nInclusive elapsed times for each method and its parents and children,\n"
                    "sorted by inclusive time.\n\n"
                    "index  %/total %/self  index     calls         usecs name\n");
    for (size_t i = 0; i < count; i++) {
        const struct report_entry *entry = report->by_inclusive[i];

        if (entry->cost->inclusive <= 0)
            break;
        put_repeated(out, '-', RULE_WIDTH);
        put_char(out, '\n');
        put_relatives(report, &relatives, entry, CALLERS);
        put_subject(out, entry, report->profile->total);
        put_relatives(report, &relatives, entry, CALLEES);
    }
    lists_free(&relatives.arcs[CALLERS]);
    lists_free(&relatives.arcs[CALLEES]);
    free(relatives.rows);
}
