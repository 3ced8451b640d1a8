/* From a series' parts to its runs: in what order, which belong together, and which are whole. */
#include "profile/series/loader.h"

#include "base/diag.h"
#include "collections/tally.h"
#include "text/lex.h"
#include "text/number.h"

/* A part, while the runs are found. */
struct placed_part {
    struct series_part *part;
    const struct series_input *input;
    const struct source_facts *facts; /* never NULL */
    uint32_t place;                   /* of its source in its input; 0 where names decide */
    uint32_t process;
    bool has_namesake; /* in another table */
};

static const struct source_facts no_facts;

/* Without these options, a run that has no rows measured nothing. */
static bool is_narrowed(const struct series_loader *loader)
{
    const struct settings *settings = loader->request.command->settings;

    return settings->stacks.focus || settings->filter.conditions || settings->filter.threads ||
           settings->window.is_given ||
           (!loader->has_own_filter && filter_on_names(&settings->filter));
}

/* A reader's sources that have no rows are known only from its meta view. */
static void add_bare_parts(struct series_loader *loader)
{
    const struct facts *facts = &loader->facts;
    struct series *series = loader->series;
    struct names listed = {0};

    for (size_t i = 0; i < series->part_count; i++)
        names_add(&listed, series->parts[i].source);
    for (uint32_t i = 0; i < loader->input_count; i++) {
        const struct series_input *input = &loader->inputs[i];

        for (uint32_t id = input->first_fact; id < input->end_of_facts; id++) {
            if (names_find(&listed, facts->sources.items[id]) != NO_ID ||
                (!facts->of[id].loss && (facts->of[id].skipped || input->is_table)))
                continue;
            RESERVE(series->parts, series->part_capacity, series->part_count + 1);
            series->parts[series->part_count++] =
                (struct series_part){facts->sources.items[id],       UNKNOWN, i, NO_ID, NO_ID,
                                     .has_cost = is_narrowed(loader)};
        }
    }
    names_free(&listed);
}

/* Whether the names go on with a digit where they first differ, as dates and run numbers do. */
static bool are_numbered(const struct names *names)
{
    size_t shared = names->items[0].size;
    bool are = true;

    for (size_t i = 1; i < names->count; i++)
        while (!span_equal(span_take(names->items[0], shared), span_take(names->items[i], shared)))
            shared--;
    while (shared && is_digit(names->items[0].data[shared - 1]))
        shared--;
    for (size_t i = 0; i < names->count; i++)
        are &= is_digit(names->items[i].data[shared]);
    return are;
}

/* Names such as commit hashes have no order but that of the table, which the user chose. */
static void place_sources(struct placed_part *parts, size_t count)
{
    struct names sources = {0};

    for (size_t i = 0; i < count; i++)
        parts[i].place = names_add(&sources, parts[i].part->source);

    const bool has_own_order =
        sources.count > 1 && parts->input->is_table && !are_numbered(&sources);

    if (has_own_order && parts->input->is_ranked)
        diag_warning(
            parts->input->name.data,
            "the rows are sorted by cost, so the runs are taken in the order of their names");
    for (size_t i = 0; i < count && (!has_own_order || parts->input->is_ranked); i++)
        parts[i].place = 0;
    names_free(&sources);
}

static int compare_numbers(int64_t a, int64_t b)
{
    return (a > b) - (a < b);
}

static int compare_parts(const void *first, const void *second)
{
    const struct placed_part *a = first, *b = second;
    int order = compare_numbers(a->input->operand, b->input->operand);

    order = order ? order : compare_naturally(a->input->name, b->input->name);
    order = order ? order : compare_numbers(a->part->input, b->part->input);
    order = order ? order : compare_numbers(a->place, b->place);
    order = order ? order : compare_naturally(a->part->source, b->part->source);
    order = order ? order : compare_numbers(a->part->snapshot, b->part->snapshot);
    return order ? order : compare_numbers(a->part - b->part, 0);
}

static struct placed_part *place_parts(struct series_loader *loader)
{
    const struct series *series = loader->series;
    struct placed_part *parts = ecalloc(series->part_count, sizeof *parts);

    for (size_t i = 0, first = 0; i < series->part_count; i++) {
        struct series_part *part = &series->parts[i];
        const uint32_t id = names_find(&loader->facts.sources, part->source);

        parts[i] = (struct placed_part){part, &loader->inputs[part->input],
                                        .facts = id == NO_ID ? &no_facts : &loader->facts.of[id]};
        if (i + 1 == series->part_count || part[1].input != part->input) {
            place_sources(parts + first, i + 1 - first);
            first = i + 1;
        }
    }
    qsort(parts, series->part_count, sizeof *parts, compare_parts);
    return parts;
}

/* A source that comes again is another run: tables may all be made from one callgrind.out. */
static size_t number_processes(struct placed_part *parts, size_t count)
{
    struct tally seen = {.width = 1};
    struct names stems = {0}, processes = {0};

    for (struct placed_part *own = parts; own < parts + count; own++) {
        const int64_t moment[] = {names_add(&stems, own->part->source), own->part->snapshot};
        int64_t *last = tally_counts(&seen, tally_entry(&seen, KEY(moment)));
        const int64_t key[] = {
            own->facts->run,
            own->facts->run ? 0 : names_add(&stems, run_of_source(own->part->source)),
            own->part->snapshot, *last ? own - parts : 0};

        if (*last)
            own->has_namesake = parts[*last - 1].has_namesake = own->input->is_table;
        *last = own - parts + 1;
        own->process = names_add(&processes, KEY(key));
    }

    const size_t process_count = processes.count;

    tally_free(&seen);
    names_free(&stems);
    names_free(&processes);
    return process_count;
}

static struct span name_of(const struct placed_part *own)
{
    return own->has_namesake ? own->input->name : own->part->source;
}

/* Else an error names it. */
static bool is_usable(struct series_loader *loader, const struct placed_part *own)
{
    const struct span *texts = loader->facts.texts.items, clock = texts[own->facts->clock];
    const char *name = name_of(own).data,
               *cost = group_header(loader->series->group)->columns->name;
    const uint32_t costs = own->part->costs;

    if (own->facts->loss && !loader->series->is_of_snapshots)
        diag_error("%s: left out, as it is not whole: %s", name, texts[own->facts->loss].data);
    else if (own->input->is_damaged || (own->input->has_failed && own->facts == &no_facts))
        diag_error("%s: left out, as %s was not read whole", name, own->input->name.data);
    else if (own->facts->totals_only)
        diag_error("%s: left out, as %s", name, texts[own->facts->totals_only].data);
    else if (costs != NO_ID)
        diag_error("%s: left out, as it has no %s; it has %s", name, cost,
                   loader->texts.items[costs].size ? loader->texts.items[costs].data : "no costs");
    else if (clock.size && loader->clock.size && !span_equal(clock, loader->clock))
        diag_error("%s: left out, as it is by the %s clock, and not the %s clock; try --clock",
                   name, clock.data, loader->clock.data);
    else
        return true;
    return false;
}

/* One thread may have cost nothing, but not a whole process. */
static bool *find_usable(struct series_loader *loader, const struct placed_part *parts,
                         size_t process_count)
{
    const size_t count = loader->series->part_count;
    bool *is_lost = ecalloc(process_count, sizeof *is_lost);
    bool *has_cost = ecalloc(process_count, sizeof *has_cost);

    for (size_t i = 0; i < count; i++)
        has_cost[parts[i].process] |= parts[i].part->has_cost;
    for (const struct placed_part *own = parts; own < parts + count; own++) {
        if (is_lost[own->process])
            continue;
        is_lost[own->process] = !is_usable(loader, own);
        if (!is_lost[own->process] && !has_cost[own->process])
            diag_error("%s: left out, as it measured no %s", name_of(own).data,
                       group_header(loader->series->group)->columns->name);
        is_lost[own->process] |= !has_cost[own->process];
        has_cost[own->process] = !is_lost[own->process];
        if (!is_lost[own->process] && own->facts->clock)
            loader->clock = loader->facts.texts.items[own->facts->clock];
    }
    free(is_lost);
    return has_cost;
}

/* Several profiles are a series only if each stands for one moment. */
static bool check_snapshots(struct series_loader *loader, const struct placed_part *parts)
{
    struct series *series = loader->series;
    const struct placed_part *repeated = NULL;
    size_t profiles = 1;

    for (const struct placed_part *own = parts + 1; own < parts + series->part_count; own++)
        if (own->input == own[-1].input && span_equal(own->part->source, own[-1].part->source))
            repeated = own;
        else
            profiles++;
    series->is_of_snapshots = repeated != NULL;
    /* A reader gives no rows of a snapshot that is cut. */
    if (repeated && profiles == 1 && parts->facts->loss)
        diag_error("%s: some snapshots may be missing: %s", parts->part->source.data,
                   loader->facts.texts.items[parts->facts->loss].data);
    if (!repeated || (profiles == 1 && loader->request.splits_snapshots))
        return true;
    diag_error("%s: several snapshots of one profile cannot be one run; pick one with %s",
               repeated->part->source.data,
               repeated->input->is_table ? "--where snapshot=RE" : "--snapshot max");
    return false;
}

static void make_runs(struct series_loader *loader, struct placed_part *parts)
{
    struct series *series = loader->series;
    const size_t process_count = number_processes(parts, series->part_count);
    bool *is_kept = find_usable(loader, parts, process_count);
    struct names runs = {0};

    series->runs = ecalloc(process_count, sizeof *series->runs);
    for (const struct placed_part *own = parts; own < parts + series->part_count; own++) {
        if (!is_kept[own->process])
            continue;
        own->part->run = names_add(&runs, KEY(own->process));
        if (own->part->run == series->run_count)
            series->runs[series->run_count++] =
                (struct series_run){name_of(own), own->part->snapshot, own->facts->has_true_total,
                                    own->facts->unattributed};
    }
    names_free(&runs);
    free(is_kept);
}

bool series_find_runs(struct series_loader *loader)
{
    add_bare_parts(loader);

    struct placed_part *parts = place_parts(loader);

    if (!loader->series->part_count)
        diag_error("%s: nothing was measured: it has no rows", loader->inputs->name.data);
    else if (check_snapshots(loader, parts))
        make_runs(loader, parts);
    free(parts);
    return loader->series->run_count != 0;
}
