#include "table/sum_rules.h"

#include "text/lex.h"

#define IDENTITY                                                                                   \
    "function signature file object caller callee caller_file callee_file "                        \
    "caller_signature callee_signature"

/*
 * A sum remembers only its last row, so memory does not grow with the number of reports. That is
 * enough unless a report has several snapshots or depths and its rows were sorted in among others.
 */
struct report_state {
    uint32_t snapshot, depth; /* of its first row */
    bool has_snapshots, has_depths, is_scattered;
};

/* Watches those of the columns that the table has and `kept`, if given, lacks. */
static void watch_columns(struct watch *watch, const char *names, const struct header *header,
                          const struct header *kept)
{
    watch->count = 0;
    for (struct span rest = span_of(names); rest.size;) {
        const struct span name = lex_word(&rest);
        const int column = header_find(header, name);

        if (column != NO_COLUMN && !(kept && header_find(kept, name) != NO_COLUMN))
            watch->columns[watch->count++] = column;
    }
}

void guard_begin_table(struct guard *guard, const struct header *header, const struct header *kept,
                       struct span source)
{
    guard->header = header;
    guard->unlisted_source = header_has(header, "source") ? SPAN("") : source;
    guard->has_inclusive = guard->has_shares = false;
    for (const struct column *column = header->columns; column < header->columns + header->count;
         column++) {
        guard->has_inclusive |= column->role == ROLE_INCLUSIVE;
        guard->has_shares |= (column->role == ROLE_COST || column->role == ROLE_INCLUSIVE) &&
                             span_ends(span_of(column->name), "_pct");
    }
    guard->names_functions = header_has(header, "function") ||
                             (header_has(header, "caller") && header_has(header, "callee"));
    watch_columns(&guard->identity, IDENTITY, header, NULL);
    watch_columns(&guard->report, "source benchmark", header, NULL);
    watch_columns(&guard->snapshot, "snapshot", header, kept);
    watch_columns(&guard->depth, "depth", header, kept);
    guard->is_needed = guard->has_shares || guard->snapshot.count || guard->depth.count;
}

/* Neighbouring rows mostly agree, which saves looking them up. */
static uint32_t watched_id(struct guard *guard, struct watch *watch, const struct cell *cells,
                           struct span prefix)
{
    buffer_set(&guard->key, prefix);
    for (size_t i = 0; i < watch->count; i++)
        put_packed_cells(&guard->key, &cells[watch->columns[i]], 1);
    if (!watch->seen.count || !span_equal(watch->seen.items[watch->last], buffer_span(&guard->key)))
        watch->last = names_add(&watch->seen, buffer_span(&guard->key));
    return watch->last;
}

/* A row that lacks only some inclusive costs is from a profile without those events. */
static bool has_inclusive_cost(const struct guard *guard, const struct cell *cells)
{
    for (size_t i = 0; i < guard->header->count; i++)
        if (guard->header->columns[i].role == ROLE_INCLUSIVE && cells[i].kind != CELL_EMPTY)
            return true;
    return false;
}

static uint32_t joint_identity(struct guard *guard, const struct provenance *sum, bool is_first,
                               const struct cell *cells)
{
    if (!guard->has_inclusive ||
        (!is_first && (sum->identity == NO_ID || !guard->names_functions)) ||
        !has_inclusive_cost(guard, cells))
        return NO_ID;

    const uint32_t identity = watched_id(guard, &guard->identity, cells, SPAN(""));

    return is_first || identity == sum->identity ? identity : NO_ID;
}

static const struct report_state *note_report(struct guard *guard, const struct provenance *row)
{
    if (row->report == guard->report_count) {
        RESERVE(guard->reports, guard->report_capacity, guard->report_count + 1);
        guard->reports[guard->report_count++] =
            (struct report_state){.snapshot = row->snapshot, .depth = row->depth};
        guard->last_report = row->report;
    }

    struct report_state *report = &guard->reports[row->report];

    report->has_snapshots |= row->snapshot != report->snapshot;
    report->has_depths |= row->depth != report->depth;
    report->is_scattered |= row->report != guard->last_report;
    guard->last_report = row->report;
    return report;
}

static const char *objection(const struct guard *guard, const struct report_state *report,
                             const struct provenance *sum, const struct provenance *row)
{
    const bool is_same = sum->report == row->report;

    if (sum->report == NO_ID)
        return NULL;
    if (is_same ? sum->snapshot != row->snapshot : report->is_scattered && report->has_snapshots)
        return "different snapshots of one profile do not add up; keep the column snapshot in --by";
    if (is_same ? sum->depth != row->depth : report->is_scattered && report->has_depths)
        return "different depths of one tree do not add up; keep the column depth in --by";
    if (!is_same && guard->has_shares)
        return header_has(guard->header, "benchmark")
                   ? "shares of different reports do not add up; keep source and benchmark in --by"
                   : "shares of different reports do not add up; keep the column source in --by";
    return NULL;
}

const char *guard_admit(struct guard *guard, struct provenance *sum, bool is_first,
                        const struct cell *cells)
{
    sum->identity = joint_identity(guard, sum, is_first, cells);
    if (!guard->is_needed)
        return NULL;

    const struct provenance row = {
        sum->identity,
        watched_id(guard, &guard->report, cells, guard->unlisted_source),
        watched_id(guard, &guard->snapshot, cells, SPAN("")),
        watched_id(guard, &guard->depth, cells, SPAN("")),
    };
    const char *why = objection(guard, note_report(guard, &row), sum, &row);

    *sum = row;
    return why;
}

void guard_forget_reports(struct guard *guard)
{
    names_free(&guard->report.seen);
    guard->report_count = 0;
}

void guard_free(struct guard *guard)
{
    names_free(&guard->identity.seen);
    names_free(&guard->report.seen);
    names_free(&guard->snapshot.seen);
    names_free(&guard->depth.seen);
    free(guard->reports);
    buffer_free(&guard->key);
}
