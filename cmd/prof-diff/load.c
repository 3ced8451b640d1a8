#include "prof-diff/load.h"

#include "base/diag.h"
#include "format/operand.h"
#include "text/lex.h"

enum { MOST_ARGUMENTS = 4 };

/* One reading of an operand: for one side, or for both if it is a table that holds both. */
struct reading {
    struct side *sides;
    size_t side_count;
    struct terms *terms;
};

static void note_source(struct side *side, const struct cell *cells, int source)
{
    if (source == NO_COLUMN || !cell_has_text(&cells[source]))
        return;
    if (!side->sources.count ||
        !span_equal(side->sources.items[side->sources.count - 1], cells[source].text))
        names_add(&side->sources, cells[source].text);
}

static bool has_text(const struct cell *cell, const char *text)
{
    return cell_has_text(cell) && span_is(cell->text, text);
}

/* cg-sort sums its reports, so only this table tells how many there were. */
static void take_meta(struct feed *feed, const struct header *header, struct side *side)
{
    const int key = header_column(header, "key"), value = header_column(header, "value");
    const int source = header_column(header, "source");

    for (const struct cell *cells; (cells = feed_next_row(feed));) {
        if (feed_is_for(feed, "cg-sort"))
            note_source(side, cells, source);
        if (has_text(&cells[key], "clock_used") && cell_has_text(&cells[value]))
            buffer_set(&side->clock, cells[value].text);
        side->is_cut_off |=
            has_text(&cells[key], "data-file-overflow") && has_text(&cells[value], "true");
    }
}

/* A sibling picks the snapshot itself; in a table we do. -1 stands for all. */
static int64_t snapshot_in_table(const struct feed *feed, const struct side *side, int column)
{
    struct span rest = side->snapshot;
    int64_t number;

    if (feed->origin.tool || !rest.size)
        return -1;
    if (column == NO_COLUMN || !lex_count(&rest, &number) || rest.size)
        usage_error("%s: in a table, --snapshot A,B needs two numbers and a snapshot column",
                    feed->origin.path);
    return number;
}

static void take_rows(struct feed *feed, const struct header *header, const struct reading *reading)
{
    const int snapshot = header_column(header, "snapshot"),
              source = header_column(header, "source");
    int64_t wanted[SIDE_COUNT];
    bool takes[SIDE_COUNT];

    for (size_t i = 0; i < reading->side_count; i++) {
        wanted[i] = snapshot_in_table(feed, &reading->sides[i], snapshot);
        takes[i] = side_begin_table(&reading->sides[i], reading->terms, header, feed->in);
    }
    for (const struct cell *cells; (cells = feed_next_row(feed));) {
        for (size_t i = 0; i < reading->side_count; i++) {
            const struct cell number = cell_count(wanted[i]);

            if (takes[i] && (wanted[i] < 0 || cell_compare(&cells[snapshot], &number) == 0)) {
                note_source(&reading->sides[i], cells, source);
                side_add(&reading->sides[i], cells);
            }
        }
    }
}

static void take_table(struct feed *feed, const struct header *header, void *context)
{
    const struct reading *reading = context;

    if (header_column(header, "key") == 0 && header_column(header, "value") == 1)
        take_meta(feed, header, reading->sides);
    else
        take_rows(feed, header, reading);
}

/* The view that has the labels which the user named. */
static const char *view_for(struct span by)
{
    while (by.size) {
        const struct span label = lex_until(&by, ',');

        if (span_is(label, "stack"))
            return "stacks";
        if (span_starts(label, "caller") || span_starts(label, "callee"))
            return "calls";
    }
    return "functions";
}

/* What cg-sort's functions view has only on request; NULL if nothing is needed. */
static const char *cg_sort_argument(const struct feed *feed, struct terms *terms,
                                    struct buffer *storage)
{
    const struct span cost = buffer_span(&terms->cost);

    if (!feed_is_for(feed, "cg-sort") || command_has(feed->command, "view") ||
        strcmp(view_for(buffer_span(&terms->by)), "functions") != 0)
        return NULL;
    if (span_starts(cost, "incl_") || span_is(cost, "calls"))
        return "--inclusive";
    if (!command_has(feed->command, "by"))
        return NULL;
    put_format(storage, "--by=%s", buffer_string(&terms->by));
    return buffer_string(storage);
}

/* A reader takes a cut-off report for an excerpt, and only warns of what is missing. */
static bool must_be_flawless(const struct feed *feed, const struct terms *terms)
{
    return terms->is_gate && feed->origin.format->evidence != EVIDENCE_OPENING;
}

static bool ask_sibling(struct feed *feed, struct reading *reading)
{
    const struct span snapshot = reading->sides->snapshot;
    const char *arguments[MOST_ARGUMENTS] = {0}, **next = arguments;
    struct buffer storage = {0};

    if (snapshot.size && !feed_is_for(feed, "massif-cat"))
        usage_error("%s: --snapshot needs a Massif profile", feed->origin.path);
    if (feed_is_for(feed, "cg-sort") || feed_is_for(feed, "dmt-cat"))
        *next++ = "--view=meta";
    if (must_be_flawless(feed, reading->terms))
        *next++ = "--strict";
    if (snapshot.size)
        put_format(&storage, "--snapshot=%.*s", SPAN_QUOTE(snapshot));
    *next =
        snapshot.size ? buffer_string(&storage) : cg_sort_argument(feed, reading->terms, &storage);

    const bool is_whole =
        feed_read(feed, view_for(buffer_span(&reading->terms->by)), arguments, take_table, reading);

    if (!is_whole && !reading->sides->has_failed && must_be_flawless(feed, reading->terms))
        diag_error(
            "%s: a gate takes no printed report with a warning; to accept it, give the table "
            "that %s makes of it",
            feed->origin.path, feed->origin.tool);
    buffer_free(&storage);
    return is_whole;
}

static bool read_table(struct feed *feed, struct reading *reading)
{
    uint64_t report;

    if (command_has(feed->command, "min-share"))
        usage_error("%s: --min-share needs a profile; give it to the tool that wrote the table",
                    feed->origin.path);
    operand_path(reading->sides[reading->side_count - 1].operand, &report);
    if (report > feed->origin.report)
        feed->origin.report = report;
    return feed_read(feed, NULL, NULL, take_table, reading);
}

static bool is_of_same_kind(const struct feed *feed, struct terms *terms)
{
    if (terms->tool && !feed_is_for(feed, terms->tool)) {
        diag_error("%s: this is %s, and the old side is a different kind of profile, for %s",
                   feed->origin.path, feed->origin.format->description, terms->tool);
        return false;
    }
    terms->tool = feed->origin.tool;
    return true;
}

/* Sides that come from one file share its opening, because it may be a pipe. */
static bool load_operand(struct feed *feed, struct reading reading)
{
    if (!feed_open(feed, reading.sides->operand))
        return false;

    bool is_whole =
        feed->origin.tool ? is_of_same_kind(feed, reading.terms) : read_table(feed, &reading);

    for (size_t i = 0; i < reading.side_count && feed->origin.tool && is_whole; i++) {
        operand_path(reading.sides[i].operand, &feed->origin.report);
        is_whole = ask_sibling(feed, &(struct reading){&reading.sides[i], 1, reading.terms});
    }
    feed_close(feed);
    return is_whole;
}

/* NULL if there is none. */
static const char *fault_of(const struct side *side, const struct terms *terms)
{
    if (!side->group)
        return "no table of costs";
    if (side->snapshot.size && group_row_count(side->group) == 0)
        return "there are no such rows";
    return side->is_cut_off && terms->is_gate ? "a trace that is cut off cannot pass a gate" : NULL;
}

static bool is_usable(struct side *side, const struct terms *terms)
{
    const char *name = buffer_string(&side->name), *fault = fault_of(side, terms);

    if (side->has_failed)
        return false;
    if (fault)
        diag_error("%s: %s", name, fault);
    else if (side->sources.count > 1)
        diag_warning(name, "holds %zu reports, which are added up; FILE#N or --member picks one",
                     side->sources.count);
    return !fault;
}

static bool have_one_clock(struct side *old, struct side *new)
{
    if (!old->clock.size || !new->clock.size ||
        span_equal(buffer_span(&old->clock), buffer_span(&new->clock)))
        return true;
    diag_error("%s is by the %s clock, and %s by the %s clock; try --clock",
               buffer_string(&old->name), buffer_string(&old->clock), buffer_string(&new->name),
               buffer_string(&new->clock));
    return false;
}

bool load_sides(struct side sides[SIDE_COUNT], struct terms *terms, const struct command *command)
{
    struct feed feed = {command, .kept = sides[OLD].snapshot.size ? "snapshot" : NULL};
    uint64_t report;
    const bool is_one_file = span_equal(operand_path(sides[OLD].operand, &report),
                                        operand_path(sides[NEW].operand, &report));

    for (size_t i = 0; i < SIDE_COUNT; i++) {
        put_string(&sides[i].name, sides[i].operand);
        if (sides[i].snapshot.size)
            put_format(&sides[i].name, " (snapshot %.*s)", SPAN_QUOTE(sides[i].snapshot));
    }

    bool is_whole =
        load_operand(&feed, (struct reading){sides, is_one_file ? SIDE_COUNT : 1, terms});

    if (!is_one_file)
        is_whole &= load_operand(&feed, (struct reading){&sides[NEW], 1, terms});
    feed_finish(&feed);
    return is_whole && have_one_clock(&sides[OLD], &sides[NEW]) && is_usable(&sides[OLD], terms) &&
           is_usable(&sides[NEW], terms);
}
