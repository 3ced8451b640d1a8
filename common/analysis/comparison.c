#include "analysis/comparison.h"

#include "base/diag.h"
#include "format/operand.h"
#include "text/lex.h"

/* The next terms are open. */
static void add_breakdowns(struct comparison *comparison)
{
    const size_t index = comparison->term_count++;

    for (struct side *side = comparison->sides; side < comparison->sides + SIDE_COUNT; side++)
        breakdown_open(&side->breakdowns[index], &comparison->terms[index], side->name.data);
}

void comparison_add_terms(struct comparison *comparison, const char *cost, const char *by)
{
    breakdown_terms_open(&comparison->terms[comparison->term_count], cost, by);
    comparison->terms[comparison->term_count].is_optional = true;
    add_breakdowns(comparison);
}

static void open_side(struct side *side, const char *operand, struct span snapshot)
{
    *side = (struct side){operand, .snapshot = snapshot};
    facts_open(&side->facts);
    profile_open(
        &side->profile,
        (struct profile_request){.need = NEEDS_GRAPH, .wants_objects = true, .is_optional = true});
    put_format(&side->name, "%s", operand);
    if (snapshot.size)
        put_format(&side->name, " (snapshot %.*s)", SPAN_QUOTE(snapshot));
    buffer_string(&side->name);
}

void check_sides(const struct command *command, const char *old, const char *new)
{
    if (strcmp(old, "-") == 0 && strcmp(new, "-") == 0 &&
        !strchr(command_value(command, "snapshot"), ','))
        usage_error("standard input can be only one of OLD and NEW");
    if (strchr(command_value(command, "view"), ','))
        usage_error("--view: one view is compared at a time");
}

bool filters_rows(const struct command *command)
{
    const struct filter_settings *filter = &command->settings->filter;

    return filter_on_names(filter) || filter->conditions || command->settings->stacks.focus;
}

void comparison_open(struct comparison *comparison, const struct command *command, const char *old,
                     const char *new)
{
    struct span second = span_of(command_value(command, "snapshot")), first = {0};

    if (span_find_byte(second, ',')) {
        first = lex_until(&second, ',');
        if (!first.size || !second.size || span_find_byte(second, ','))
            usage_error("--snapshot: expected one snapshot, or A,B for the two sides");
    }
    check_sides(command, old, new);
    *comparison = (struct comparison){command, .is_filtered = filters_rows(command)};
    open_side(&comparison->sides[OLD], old, first);
    open_side(&comparison->sides[NEW], new, first.size ? second : first);
    breakdown_terms_of(comparison->terms, command);
    add_breakdowns(comparison);
}

void comparison_close(struct comparison *comparison)
{
    for (struct side *side = comparison->sides; side < comparison->sides + SIDE_COUNT; side++) {
        for (size_t i = 0; i < comparison->term_count; i++)
            breakdown_close(&side->breakdowns[i]);
        facts_close(&side->facts);
        profile_close(&side->profile);
        buffer_free(&side->name);
    }
    for (size_t i = 0; i < comparison->term_count; i++)
        breakdown_terms_close(&comparison->terms[i]);
}

/* The self cost whose call graph the gate may need, or NULL. */
static const char *cost_of_graph(const struct comparison *comparison)
{
    const char *cost = command_value(comparison->command, "cost");

    return comparison->tests_rows && span_starts(span_of(cost), "incl_") ? cost + strlen("incl_")
                                                                         : NULL;
}

static bool read_into(const struct comparison *comparison, struct source *source,
                      struct question question, struct side *sides, size_t side_count)
{
    struct row_sink *sinks[MOST_SINKS_OF_ROWS] = {0}, **next = sinks;

    for (struct side *side = sides; side < sides + side_count; side++) {
        *next++ = &side->facts.sink;
        for (size_t i = 0; i < comparison->term_count; i++)
            *next++ = &side->breakdowns[i].sink;
        side->profile.request.cost = cost_of_graph(comparison);
        if (side->profile.request.cost)
            *next++ = &side->profile.sink;
    }
    return source_read(source, question, sinks);
}

static bool ask_reader(struct comparison *comparison, struct source *source, struct side *side)
{
    struct buffer storage = {0}, snapshot = {0};
    struct question question = breakdown_question(comparison->terms, source, &storage);

    if (side->snapshot.size && !source_provides(source, PROVIDES_SNAPSHOTS))
        usage_error("%s: --snapshot needs a Massif profile", source->probe.path);
    put_format(&snapshot, "snapshot=%.*s", SPAN_QUOTE(side->snapshot));
    question.options[1] = side->snapshot.size ? snapshot.data : NULL;
    if (cost_of_graph(comparison) && source_provides(source, PROVIDES_CALLS) &&
        !command_lists(comparison->command, "view", "lines") &&
        strcmp(question.views, "lines") != 0) {
        question.more_views = "meta,functions,calls";
        question.late = "match exclude where";
    }
    operand_path(side->operand, &source->probe.report);

    const bool is_whole = read_into(comparison, source, question, side, 1);

    buffer_free(&storage);
    buffer_free(&snapshot);
    return is_whole;
}

/* A reader picks the snapshot itself; in a table the breakdown does. */
static bool read_table(const struct comparison *comparison, struct source *source,
                       struct side *sides, size_t side_count)
{
    uint64_t report;

    source_forbid_folding(source);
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
        diag_error("%s: this is %s, and the other side is a different kind of profile, for %s",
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
    if (comparison->is_gate && source->probe.empty_members.count)
        diag_error("%s: a gate cannot pass on an input that is not whole: it is empty",
                   source->probe.empty_members.items->data);
    source_close(source);
    return is_whole;
}

/* That are added up; 0 if a table does not say. Shares are refused where they would be. */
static size_t count_runs(const struct side *side)
{
    const struct breakdown *breakdown = side->breakdowns;

    if (is_share(group_header(breakdown->group)->columns))
        return 1;
    return side->facts.run_count ? side->facts.run_count : count_runs_by_name(&breakdown->sources);
}

static bool is_usable(struct side *side, bool is_gate)
{
    const struct breakdown *breakdown = side->breakdowns;

    facts_finish(&side->facts);

    const uint32_t lost = is_gate ? facts_first_loss(&side->facts) : NO_ID;

    if (breakdown->has_failed)
        return false;
    if (!breakdown->group)
        diag_error("%s: no table of costs", side->name.data);
    else if (side->snapshot.size && group_row_count(breakdown->group) == 0)
        diag_error("%s: there are no such rows", side->name.data);
    else if (lost != NO_ID)
        diag_error("%s: a gate cannot pass on an input that is not whole: %s",
                   side->facts.sources.items[lost].data,
                   side->facts.texts.items[side->facts.of[lost].loss].data);
    else if (count_runs(side) > 1)
        diag_warning(side->name.data,
                     "holds %zu reports, which are added up; FILE#N or --member picks one",
                     count_runs(side));
    side->has_graph = side->profile.request.cost && profile_finish(&side->profile);
    return diag_status() == STATUS_DONE;
}

static bool have_equal_runs(const struct side *old, const struct side *new)
{
    const size_t before = count_runs(old), after = count_runs(new);

    if (!before || !after || before == after)
        return true;
    diag_error("%s holds %zu %s and %s holds %zu, so their sums cannot pass a gate; compare them "
               "with --runs, or pick some with --member",
               old->name.data, before, before == 1 ? "run" : "runs", new->name.data, after);
    return false;
}

/* Where one side has only a total, all that the other lists would seem to have come or gone. */
static bool check_rows(struct comparison *comparison)
{
    const struct side *old = &comparison->sides[OLD], *new = &comparison->sides[NEW];
    const struct side *bare = old->facts.totals_only ? old : new;
    const char *reason = bare->facts.texts.items[bare->facts.totals_only].data;

    comparison->are_rows_comparable = !old->facts.totals_only == !new->facts.totals_only;
    if (comparison->are_rows_comparable)
        return true;
    if (comparison->is_gate && !comparison->tests_rows && !comparison->is_filtered) {
        diag_warning(bare->operand, "%s, so only the totals are compared", reason);
        return true;
    }
    diag_error(
        "%s: %s, so who holds its memory is unknown; --snapshot first, max and last take one "
        "that has",
        bare->operand, reason);
    return false;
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

static bool goes_by_file(const struct command *command)
{
    bool does = command_lists(command, "by", "file");

    for (const struct condition *where = command->settings->filter.conditions; where;
         where = where->next)
        does |= strcmp(where->column, "file") == 0;
    return does;
}

/*
 * Where files matter, a saved table decides what a function's file is. So a profile that can be
 * summed in either way is read last.
 */
static bool load_both(struct comparison *comparison, struct source *source)
{
    struct side *const old = &comparison->sides[OLD], *const new = &comparison->sides[NEW];
    bool is_new_first = false;

    if (goes_by_file(comparison->command) && operand_is_stored(old->operand)) {
        if (!source_open(source, old->operand))
            return false;
        is_new_first = source_takes(source, "by");
        source_close(source);
    }

    struct side *const first = is_new_first ? new : old;
    const bool is_whole = load_operand(comparison, source, first, 1);

    comparison->terms->is_by_home =
        !comparison->reader && first->breakdowns->has_homes && goes_by_file(comparison->command);
    return load_operand(comparison, source, is_new_first ? old : new, 1) && is_whole;
}

bool comparison_load(struct comparison *comparison)
{
    struct side *const old = &comparison->sides[OLD], *const new = &comparison->sides[NEW];
    struct source source;
    uint64_t report;
    const bool is_one_file =
        span_equal(operand_path(old->operand, &report), operand_path(new->operand, &report));

    source_start(&source, comparison->command, old->snapshot.size ? "cost by snapshot" : "cost by");

    bool is_whole = is_one_file ? load_operand(comparison, &source, old, SIDE_COUNT)
                                : load_both(comparison, &source);

    source_finish(&source);
    return is_whole && have_one_clock(old, new) && is_usable(old, comparison->is_gate) &&
           is_usable(new, comparison->is_gate) && check_rows(comparison) &&
           (!comparison->is_gate || have_equal_runs(old, new));
}
