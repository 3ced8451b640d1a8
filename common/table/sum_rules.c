#include "table/sum_rules.h"

#include "collections/tally.h"
#include "text/lex.h"

#define IDENTITY                                                                                   \
    "function signature file object caller callee caller_file callee_file "                        \
    "caller_signature callee_signature caller_object callee_object"

/* The labels that say more about a function, and nothing about when it ran. */
#define DETAILS "class method cycle index text basis"

/*
 * A sum remembers only its last row, so memory does not grow with the number of reports. That is
 * enough unless a report has several snapshots or depths and its rows were sorted in among others.
 */
struct report_state {
    uint32_t snapshot, depth; /* of its first row */
    bool has_snapshots, has_depths, is_scattered;
};

bool is_share(const struct column *column)
{
    return (column->role == ROLE_COST || column->role == ROLE_INCLUSIVE) &&
           span_ends(span_of(column->name), "_pct");
}

bool rows_have_total(const struct header *header)
{
    return header->columns[0].role == ROLE_COST && !header_has(header, "snapshot") &&
           !header_has(header, "depth") &&
           !(is_share(header->columns) &&
             (header_has(header, "source") || header_has(header, "benchmark")));
}

static const struct {
    const char *text, *advice;
} objections[] = {
    [OTHER_SNAPSHOT] = {"different snapshots of one profile do not add up",
                        "pick one with --where snapshot=RE"},
    [OTHER_DEPTH] = {"different depths of one tree do not add up",
                     "pick one with --where depth=RE"},
    [OTHER_SHARES] = {"shares of different reports do not add up",
                      "pick one as FILE#N, or with --where source=RE or benchmark=RE"},
};

const char *objection_text(enum objection objection)
{
    return objections[objection].text;
}

const char *objection_advice(enum objection objection)
{
    return objections[objection].advice;
}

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

/*
 * The rows at one depth of a tree are disjoint, so their inclusive costs add. Elsewhere, those of
 * two lines may overlap. And a reader that lists one function twice for a source means two
 * functions.
 */
static void watch_functions(struct sum_rules *rules, const struct header *header)
{
    const bool is_tree = header_has(header, "depth");
    const char *identity = is_tree ? IDENTITY " depth" : IDENTITY " line address";
    struct watch *occasion = &rules->occasion;

    watch_columns(&rules->identity, identity, header, NULL);
    rules->names_functions = header_has(header, "function") || header_has(header, "caller callee");
    rules->may_have_namesakes = !is_tree && header_has(header, "source");
    occasion->count = 0;
    for (int i = 0; i < (int)header->count && occasion->count < MOST_WATCHED; i++) {
        const struct span name = span_of(header->columns[i].name);

        if (header->columns[i].role == ROLE_LABEL && !is_one_of(name, identity) &&
            !is_one_of(name, DETAILS))
            occasion->columns[occasion->count++] = i;
    }
}

/* A tree's depths repeat one another's costs, unless all that are added up are self costs. */
static bool has_own_costs(const struct header *header, int only)
{
    size_t own = 0, others = 0;

    for (int i = 0; i < (int)header->count; i++)
        if (header->columns[i].role == ROLE_COST && (only == NO_COLUMN || only == i))
            ++*(span_starts(span_of(header->columns[i].name), "self_") ? &own : &others);
    return own && !others;
}

static void begin_table(struct sum_rules *rules, const struct header *header,
                        const struct header *kept, struct span source, int cost)
{
    rules->header = header;
    rules->table_count++;
    rules->unlisted_source = header_has(header, "source") ? SPAN("") : source;
    rules->has_inclusive = rules->has_shares = false;
    for (const struct column *column = header->columns; column < header->columns + header->count;
         column++) {
        rules->has_inclusive |= column->role == ROLE_INCLUSIVE;
        rules->has_shares |= is_share(column);
    }
    if (cost != NO_COLUMN)
        rules->has_shares = is_share(&header->columns[cost]);
    watch_functions(rules, header);
    watch_columns(&rules->report, "source benchmark", header, NULL);
    watch_columns(&rules->snapshot, "snapshot", header, kept);
    watch_columns(&rules->depth, has_own_costs(header, cost) ? "" : "depth", header, kept);
    rules->is_needed = rules->has_shares || rules->snapshot.count || rules->depth.count;
}

void sum_rules_begin_table(struct sum_rules *rules, const struct header *header,
                           const struct header *kept, struct span source)
{
    begin_table(rules, header, kept, source, NO_COLUMN);
}

void sum_rules_begin_total(struct sum_rules *rules, const struct header *header, int cost,
                           struct span source)
{
    begin_table(rules, header, NULL, source, cost);
}

/* Neighbouring rows mostly agree, which saves looking them up. */
static uint32_t watched_id(struct sum_rules *rules, struct watch *watch, const struct cell *cells,
                           struct span prefix)
{
    buffer_set(&rules->key, prefix);
    for (size_t i = 0; i < watch->count; i++)
        put_packed_cells(&rules->key, &cells[watch->columns[i]], 1);
    if (!watch->seen.count || !span_equal(watch->seen.items[watch->last], buffer_span(&rules->key)))
        watch->last = names_add(&watch->seen, buffer_span(&rules->key));
    return watch->last;
}

/* A row that lacks only some inclusive costs is from a profile without those events. */
static bool has_inclusive_cost(const struct sum_rules *rules, const struct cell *cells)
{
    for (size_t i = 0; i < rules->header->count; i++)
        if (rules->header->columns[i].role == ROLE_INCLUSIVE && cells[i].kind != CELL_EMPTY)
            return true;
    return false;
}

bool sum_rules_admit_inclusive(struct sum_rules *rules, struct provenance *sum, bool is_first,
                               const struct cell *cells)
{
    const uint32_t known = sum->identity, last = sum->occasion;

    sum->identity = NO_ID;
    if (!rules->has_inclusive || (!is_first && (known == NO_ID || !rules->names_functions)) ||
        !has_inclusive_cost(rules, cells))
        return false;

    const uint32_t identity = watched_id(rules, &rules->identity, cells, SPAN(""));

    if (rules->may_have_namesakes)
        sum->occasion = watched_id(rules, &rules->occasion, cells, KEY(rules->table_count));
    if (is_first || (identity == known && !(rules->may_have_namesakes && sum->occasion == last)))
        sum->identity = identity;
    return sum->identity != NO_ID;
}

static const struct report_state *note_report(struct sum_rules *rules, const struct provenance *row)
{
    if (row->report == rules->report_count) {
        RESERVE(rules->reports, rules->report_capacity, rules->report_count + 1);
        rules->reports[rules->report_count++] =
            (struct report_state){.snapshot = row->snapshot, .depth = row->depth};
        rules->last_report = row->report;
    }

    struct report_state *report = &rules->reports[row->report];

    report->has_snapshots |= row->snapshot != report->snapshot;
    report->has_depths |= row->depth != report->depth;
    report->is_scattered |= row->report != rules->last_report;
    rules->last_report = row->report;
    return report;
}

static enum objection find_objection(const struct sum_rules *rules,
                                     const struct report_state *report,
                                     const struct provenance *sum, const struct provenance *row)
{
    const bool is_same = sum->report == row->report;

    if (sum->report == NO_ID)
        return NO_OBJECTION;
    if (is_same ? sum->snapshot != row->snapshot : report->is_scattered && report->has_snapshots)
        return OTHER_SNAPSHOT;
    if (is_same ? sum->depth != row->depth : report->is_scattered && report->has_depths)
        return OTHER_DEPTH;
    return !is_same && rules->has_shares ? OTHER_SHARES : NO_OBJECTION;
}

enum objection sum_rules_admit(struct sum_rules *rules, struct provenance *sum,
                               const struct cell *cells)
{
    if (!rules->is_needed)
        return NO_OBJECTION;

    const struct provenance row = {
        sum->identity,
        sum->occasion,
        watched_id(rules, &rules->report, cells, rules->unlisted_source),
        watched_id(rules, &rules->snapshot, cells, SPAN("")),
        watched_id(rules, &rules->depth, cells, SPAN("")),
    };
    const enum objection why = find_objection(rules, note_report(rules, &row), sum, &row);

    *sum = row;
    return why;
}

void sum_rules_forget_reports(struct sum_rules *rules)
{
    names_free(&rules->report.seen);
    rules->report_count = 0;
}

void sum_rules_free(struct sum_rules *rules)
{
    names_free(&rules->identity.seen);
    names_free(&rules->occasion.seen);
    names_free(&rules->report.seen);
    names_free(&rules->snapshot.seen);
    names_free(&rules->depth.seen);
    free(rules->reports);
    buffer_free(&rules->key);
}
