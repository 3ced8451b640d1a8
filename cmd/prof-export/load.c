#include "prof-export/load.h"

#include "base/diag.h"
#include "prof-export/loader.h"

#define HOW_TO_RECORD                                                                              \
    "stacks are never guessed from a call graph. Try --to dot or --to callgrind, or record them, " \
    "as valgrind --tool=callgrind --separate-callers=100 does"

void profile_open(struct profile *profile)
{
    stacks_open(&profile->stacks, 1);
    graph_open(&profile->functions);
    graph_open(&profile->calls);
}

void profile_close(struct profile *profile)
{
    stacks_close(&profile->stacks);
    graph_close(&profile->functions);
    graph_close(&profile->calls);
    names_free(&profile->snapshots);
    names_free(&profile->sources);
    renamer_free(&profile->renamer);
    for (size_t kind = 0; kind < TABLE_KINDS; kind++)
        free(profile->costs[kind]);
}

/* TABLE_KINDS for a table that is of no use. */
static enum table_kind kind_of(const struct profile *profile, const struct header *header)
{
    if (header_has(header, "stack"))
        return STACK_TABLE;
    if (!profile->wants_graph || header_has(header, "depth"))
        return TABLE_KINDS;
    if (header_has(header, "caller") && header_has(header, "callee"))
        return CALL_TABLE;
    return header_has(header, "function") ? FUNCTION_TABLE : TABLE_KINDS;
}

/* Two views of one profile, as of its functions and of its lines, would count each cost twice. */
static bool is_first_view(struct loader *loader, enum table_kind kind, const struct header *header)
{
    struct buffer labels = {0}, *first = &loader->labels[kind];

    for (size_t i = 0; i < header->count; i++)
        if (header->columns[i].role == ROLE_LABEL)
            put_format(&labels, " %s", header->columns[i].name);
    if (!first->size)
        buffer_set(first, buffer_span(&labels));

    const bool is_first = span_equal(buffer_span(first), buffer_span(&labels));

    if (!is_first)
        diag_warning(loader->feed->origin.path, "left out a second view, with the labels%s",
                     buffer_string(&labels));
    buffer_free(&labels);
    return is_first;
}

static int choose_cost(struct loader *loader, enum table_kind kind, const struct header *header)
{
    char **chosen = &loader->profile->costs[kind];
    const char *name = *chosen ? *chosen : loader->profile->wanted_cost;
    const int cost = name ? header_column(header, name) : header_main_cost(header);
    struct buffer costs = {0};

    if (cost != NO_COLUMN && header->columns[cost].role == ROLE_COST) {
        if (!*chosen)
            *chosen = span_duplicate(span_of(header->columns[cost].name));
        return cost;
    }
    for (size_t i = 0; i < header->count; i++)
        if (header->columns[i].role == ROLE_COST)
            put_format(&costs, "%s%s", costs.size ? ", " : "", header->columns[i].name);
    loader_refuse(loader, "no cost %s that adds up; --cost can be %s",
                  name ? name : header->columns[cost].name,
                  costs.size ? buffer_string(&costs) : "nothing");
    buffer_free(&costs);
    return NO_COLUMN;
}

static void take_table(struct feed *feed, const struct header *header, void *context)
{
    struct loader *loader = context;
    const enum table_kind kind = kind_of(loader->profile, header);

    (void)feed;
    loader->has_tables = true;
    if (kind == TABLE_KINDS || !is_first_view(loader, kind, header))
        return;
    if (kind == CALL_TABLE) {
        load_calls(loader, header);
        return;
    }

    const int cost = choose_cost(loader, kind, header);

    if (cost != NO_COLUMN)
        (kind == STACK_TABLE ? load_stacks : load_functions)(loader, header, cost);
}

/* NULL if the profile cannot have what is needed. */
static const char *views_for(const struct profile *profile, const struct feed *feed)
{
    if (feed_is_for(feed, "gprof-flat"))
        return profile->wants_graph ? "functions,calls" : NULL;
    /* Their own calls have counts; but only stacks can hide a frame. */
    if (profile->wants_graph && !settings.hide &&
        (feed_is_for(feed, "cg-sort") || feed_is_for(feed, "dmt-cat")))
        return "functions,calls";
    return "stacks";
}

static void note_kinds(struct loader *loader)
{
    struct profile *profile = loader->profile;
    const bool has_costs = loader->labels[STACK_TABLE].size || loader->labels[FUNCTION_TABLE].size;

    if (loader->has_tables && !has_costs && !loader->labels[CALL_TABLE].size)
        loader_refuse(loader, profile->wants_graph ? "no table of functions, calls or stacks"
                                                   : "no table has a stack column; " HOW_TO_RECORD);
    for (size_t kind = 0; kind < TABLE_KINDS; kind++) {
        profile->is_seen[kind] |= loader->labels[kind].size != 0;
        profile->is_missed[kind] |= has_costs && !loader->labels[kind].size;
        buffer_free(&loader->labels[kind]);
    }
}

void profile_load(struct profile *profile, struct feed *feed, const char *operand)
{
    struct loader loader = {profile, .feed = feed};

    if (!feed_open(feed, operand))
        return;
    if (views_for(profile, feed))
        feed_read(feed, views_for(profile, feed), NULL, take_table, &loader);
    else
        loader_refuse(&loader, "gprof records no stacks, and " HOW_TO_RECORD);
    note_kinds(&loader);
    feed_close(feed);
}

bool profile_conclude(struct profile *profile)
{
    const bool has_stacks = profile->is_seen[STACK_TABLE] && !profile->is_missed[STACK_TABLE];
    const bool has_functions =
        profile->is_seen[FUNCTION_TABLE] && !profile->is_missed[FUNCTION_TABLE];

    profile->basis = has_functions && (profile->is_seen[CALL_TABLE] || !has_stacks) ? FUNCTION_TABLE
                                                                                    : STACK_TABLE;
    if (profile->is_refused || has_stacks || has_functions)
        return !profile->is_refused;
    if (profile->is_seen[STACK_TABLE])
        diag_error("some inputs have only stacks, and others only functions; export them apart");
    else if (profile->is_seen[CALL_TABLE])
        diag_error("calls alone have no self costs; write the table with -v functions,calls");
    return false;
}

struct measure profile_measure(const struct profile *profile)
{
    return (struct measure){without_self(profile->costs[profile->basis]), profile->scale};
}
