#include "analysis/comparison.h"

#include "base/diag.h"
#include "format/operand.h"
#include "text/lex.h"

static void add_terms(struct comparison *comparison, const char *cost, const char *by)
{
    const size_t index = comparison->term_count++;

    breakdown_terms_open(&comparison->terms[index], cost, by);
    for (struct side *side = comparison->sides; side < comparison->sides + SIDE_COUNT; side++)
        breakdown_open(&side->breakdowns[index], &comparison->terms[index], side->name.data);
}

void comparison_add_terms(struct comparison *comparison, const char *cost, const char *by)
{
    add_terms(comparison, cost, by);
    comparison->terms[comparison->term_count - 1].is_optional = true;
}

static void open_side(struct side *side, const char *operand, struct span snapshot)
{
    *side = (struct side){operand, .snapshot = snapshot};
    facts_open(&side->facts);
    put_format(&side->name, "%s", operand);
    if (snapshot.size)
        put_format(&side->name, " (snapshot %.*s)", SPAN_QUOTE(snapshot));
    buffer_string(&side->name);
}

void comparison_open(struct comparison *comparison, const struct command *command, const char *old,
                     const char *new)
{
    struct span second = span_of(command_value(command, "snapshot")), first = {0};

    if (span_find_byte(second, ',')) {
        first = lex_until(&second, ',');
        if (!first.size || !second.size || span_find_byte(second, ','))
            usage_error("--snapshot: expected one snapshot, or A,B for the two sides");
    } else if (strcmp(old, "-") == 0 && strcmp(new, "-") == 0) {
        usage_error("standard input can be only one of OLD and NEW");
    }
    if (strchr(command_value(command, "view"), ','))
        usage_error("--view: one view is compared at a time");
    *comparison = (struct comparison){.command = command};
    open_side(&comparison->sides[OLD], old, first);
    open_side(&comparison->sides[NEW], new, first.size ? second : first);
    add_terms(comparison, command_has(command, "cost") ? command_value(command, "cost") : NULL,
              command_has(command, "by") ? command_value(command, "by") : NULL);
}

void comparison_close(struct comparison *comparison)
{
    for (struct side *side = comparison->sides; side < comparison->sides + SIDE_COUNT; side++) {
        for (size_t i = 0; i < comparison->term_count; i++)
            breakdown_close(&side->breakdowns[i]);
        facts_close(&side->facts);
        buffer_free(&side->name);
    }
    for (size_t i = 0; i < comparison->term_count; i++)
        breakdown_terms_close(&comparison->terms[i]);
}

static bool read_into(const struct comparison *comparison, struct source *source,
                      struct question question, struct side *sides, size_t side_count)
{
    struct row_sink *sinks[MOST_SINKS_OF_ROWS] = {0}, **next = sinks;

    for (struct side *side = sides; side < sides + side_count; side++) {
        *next++ = &side->facts.sink;
        for (size_t i = 0; i < comparison->term_count; i++)
            *next++ = &side->breakdowns[i].sink;
    }
    return source_read(source, question, sinks);
}

static bool ask_reader(struct comparison *comparison, struct source *source, struct side *side)
{
    /* A reader takes a cut-off report for an excerpt, and only warns of what is missing. */
    const bool is_strict =
        comparison->is_gate && source->probe.format->evidence != EVIDENCE_OPENING;
    struct buffer storage = {0}, snapshot = {0};
    struct question question = breakdown_question(comparison->terms, comparison->command, &storage);

    if (side->snapshot.size && !source_provides(source, PROVIDES_SNAPSHOTS))
        usage_error("%s: --snapshot needs a Massif profile", source->probe.path);
    put_format(&snapshot, "snapshot=%.*s", SPAN_QUOTE(side->snapshot));
    question.options[2] = side->snapshot.size ? snapshot.data : NULL;
    question.options[3] = is_strict ? "strict" : NULL;
    operand_path(side->operand, &source->probe.report);

    const bool is_whole = read_into(comparison, source, question, side, 1);

    if (!is_whole && !side->breakdowns->has_failed && is_strict)
        diag_error("%s: a gate takes no printed report with a warning; to accept it, give the "
                   "table that %s makes of it",
                   source->probe.path, source->probe.reader->tool);
    buffer_free(&storage);
    buffer_free(&snapshot);
    return is_whole;
}

/* A reader picks the snapshot itself; in a table the breakdown does. */
static bool read_table(const struct comparison *comparison, struct source *source,
                       struct side *sides, size_t side_count)
{
    uint64_t report;

    if (command_has(comparison->command, "min-share"))
        usage_error("%s: --min-share needs a profile; give it to the tool that wrote the table",
                    source->probe.path);
    for (struct side *side = sides; side < sides + side_count; side++) {
        struct span rest = side->snapshot;

        if (rest.size && (!lex_count(&rest, &side->breakdowns->snapshot) || rest.size))
            usage_error("%s: in a table, --snapshot A,B needs two numbers and a snapshot column",
                        source->probe.path);
        operand_path(side->operand, &report);
        if (report > source->probe.report)
            source->probe.report = report;
    }
    return read_into(comparison, source, (struct question){0}, sides, side_count);
}

static bool is_of_same_kind(struct comparison *comparison, const struct probe *probe)
{
    if (comparison->reader && comparison->reader != probe->reader) {
        diag_error("%s: this is %s, and the old side is a different kind of profile, for %s",
                   probe->path, probe->format->description, comparison->reader->tool);
        return false;
    }
    comparison->reader = probe->reader;
    return true;
}

/* Sides that come from one file share its opening, because it may be a pipe. */
static bool load_operand(struct comparison *comparison, struct source *source, struct side *sides,
                         size_t side_count)
{
    if (!source_open(source, sides->operand))
        return false;

    bool is_whole = source->probe.reader ? is_of_same_kind(comparison, &source->probe)
                                         : read_table(comparison, source, sides, side_count);

    for (size_t i = 0; i < side_count && source->probe.reader && is_whole; i++)
        is_whole = ask_reader(comparison, source, &sides[i]);
    source_close(source);
    return is_whole;
}

/* NULL if there is none. */
static const char *fault_of(const struct side *side, bool is_gate)
{
    if (!side->breakdowns->group)
        return "no table of costs";
    if (side->snapshot.size && group_row_count(side->breakdowns->group) == 0)
        return "there are no such rows";
    return side->facts.is_cut_off && is_gate ? "a trace that is cut off cannot pass a gate" : NULL;
}

static bool is_usable(const struct side *side, bool is_gate)
{
    const struct breakdown *breakdown = side->breakdowns;
    const char *fault = fault_of(side, is_gate);
    /* Where the rows are summed over the reports, only the meta table counts those. */
    const size_t reports = breakdown->source_column == NO_COLUMN ? side->facts.sources.count
                                                                 : breakdown->sources.count;

    if (breakdown->has_failed)
        return false;
    if (fault)
        diag_error("%s: %s", side->name.data, fault);
    else if (reports > 1)
        diag_warning(side->name.data,
                     "holds %zu reports, which are added up; FILE#N or --member picks one",
                     reports);
    return !fault;
}

static bool have_one_clock(struct side *old, struct side *new)
{
    struct buffer *before = &old->facts.clock, *after = &new->facts.clock;

    if (!before->size || !after->size || span_equal(buffer_span(before), buffer_span(after)))
        return true;
    diag_error("%s is by the %s clock, and %s by the %s clock; try --clock", old->name.data,
               buffer_string(before), new->name.data, buffer_string(after));
    return false;
}

bool comparison_load(struct comparison *comparison)
{
    struct side *const old = &comparison->sides[OLD], *const new = &comparison->sides[NEW];
    struct source source;
    uint64_t report;
    const bool is_one_file =
        span_equal(operand_path(old->operand, &report), operand_path(new->operand, &report));

    source_start(&source, comparison->command, old->snapshot.size ? "cost by snapshot" : "cost by");

    bool is_whole = load_operand(comparison, &source, old, is_one_file ? SIDE_COUNT : 1);

    if (!is_one_file)
        is_whole &= load_operand(comparison, &source, new, 1);
    source_finish(&source);
    return is_whole && have_one_clock(old, new) && is_usable(old, comparison->is_gate) &&
           is_usable(new, comparison->is_gate);
}
