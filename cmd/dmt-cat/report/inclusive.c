/* The report's inclusive profile: a block for each method, between its callers and its callees. */
#include "dmt-cat/report/columns.h"

enum relation { CALLERS, CALLEES, SIDES };
enum { RULE_WIDTH = 52, INDENT = 15, INDEX_WIDTH = 6, RECURSION_MARK_WIDTH = 25 };

struct relative {
    const struct report_entry *entry;
    struct call_total tally;
    enum call_kind kind;
};

/* All blocks' rows in one array: those of list N lie from starts[N] to starts[N + 1]. */
struct relative_lists {
    struct relative *relatives;
    size_t *starts;
};

static size_t list_of(size_t method, enum relation side)
{
    return method * SIDES + side;
}

/* Counts each list's rows, or, once there is room, fills each list from its end. */
static void place_arcs(struct relative_lists *lists, const struct report_columns *listing)
{
    const struct trace *profile = listing->profile;

    for (size_t i = 0; i < profile->arc_ends.count; i++) {
        const struct pair ends = profile->arc_ends.items[i];

        for (enum call_kind kind = PLAIN; kind < CALL_KINDS; kind++) {
            const struct relative rows[SIDES] = {
                {&listing->entries[ends.first], profile->arcs[i].by_callee[kind], kind},
                {&listing->entries[ends.second], profile->arcs[i].by_caller[kind], kind}};
            size_t *const starts[SIDES] = {&lists->starts[list_of(ends.second, CALLERS)],
                                           &lists->starts[list_of(ends.first, CALLEES)]};

            for (enum relation side = CALLERS; side < SIDES; side++) {
                if (rows[side].tally.calls > 0 && lists->relatives)
                    lists->relatives[--*starts[side]] = rows[side];
                else if (rows[side].tally.calls > 0)
                    ++*starts[side];
            }
        }
    }
}

static struct relative_lists make_lists(const struct report_columns *listing)
{
    const size_t count = listing->profile->method_count * SIDES;
    struct relative_lists lists = {NULL, ecalloc(count + 1, sizeof *lists.starts)};

    place_arcs(&lists, listing);
    for (size_t i = 1; i <= count; i++)
        lists.starts[i] += lists.starts[i - 1];
    lists.relatives = ecalloc(lists.starts[count], sizeof *lists.relatives);
    place_arcs(&lists, listing);
    return lists;
}

static int compare_relatives(const void *first, const void *second)
{
    const struct relative *a = first, *b = second;

    if (a->kind != b->kind)
        return a->kind == PLAIN ? -1 : 1;
    if (a->tally.time != b->tally.time)
        return compare_times(a->tally.time, b->tally.time);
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
        put_share(out, relative->tally.time, subject->cost->inclusive, 5, 1);
        put_string(out, "% ");
    } else {
        put_repeated(out, ' ', strlen("100.0% "));
    }
    put_index(out, relative->entry, INDEX_WIDTH);
    put_char(out, ' ');
    put_calls(out, relative->tally.calls, '/', all_calls(callee->cost));
    put_time_and_name(out, relative->tally.time, relative->entry);
}

static void put_relatives(const struct report_columns *listing, const struct relative_lists *lists,
                          const struct report_entry *subject, enum relation side)
{
    const size_t list = list_of((size_t)(subject - listing->entries), side);
    struct relative *rows = lists->relatives + lists->starts[list];
    const size_t count = lists->starts[list + 1] - lists->starts[list];

    qsort(rows, count, sizeof *rows, compare_relatives);
    for (size_t i = 0; i < count; i++) {
        if (rows[i].kind == RECURSIVE && (i == 0 || rows[i - 1].kind == PLAIN)) {
            put_repeated(listing->out, ' ', INDENT);
            put_repeated(listing->out, '+', RECURSION_MARK_WIDTH);
            put_char(listing->out, '\n');
        }
        put_relative(listing->out, &rows[i], subject, side);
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

void put_inclusive_section(const struct report_columns *listing)
{
    const struct relative_lists lists = make_lists(listing);
    struct buffer *out = listing->out;

    put_section_start(out);
    put_string(out, "\nInclusive elapsed times for each method and its parents and children,\n"
                    "sorted by inclusive time.\n\n"
                    "index  %/total %/self  index     calls         usecs name\n");
    for (size_t i = 0; i < listing->profile->method_count; i++) {
        const struct report_entry *entry = listing->by_inclusive[i];

        if (entry->cost->inclusive <= 0)
            break;
        put_repeated(out, '-', RULE_WIDTH);
        put_char(out, '\n');
        put_relatives(listing, &lists, entry, CALLERS);
        put_subject(out, entry, listing->profile->total);
        put_relatives(listing, &lists, entry, CALLEES);
    }
    free(lists.relatives);
    free(lists.starts);
}
