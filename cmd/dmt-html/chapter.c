#include "dmt-html/chapter.h"

#include "text/lex.h"

#include <stdio.h>

/* Beyond this many, one table with a source column is easier to read than a chapter for each. */
enum { MOST_CHAPTERS = 64 };

/* The tables of one operand. */
struct batch {
    struct table *const *tables;
    size_t count;
    struct pairs parts; /* each a source and a benchmark */
};

static struct profile *add_profile(struct profiles *profiles, struct span source)
{
    RESERVE(profiles->items, profiles->capacity, profiles->count + 1);

    struct profile *profile = &profiles->items[profiles->count++];

    *profile = (struct profile){.source = source};
    if (profiles->count > 1)
        snprintf(profile->prefix, sizeof profile->prefix, "p%zu-", profiles->count);
    return profile;
}

/* Tables come one after another, so only the last slice can be this table's. */
static struct slice *slice_of(struct profile *profile, const struct table *table)
{
    if (!profile->slice_count || profile->slices[profile->slice_count - 1].table != table) {
        RESERVE(profile->slices, profile->slice_capacity, profile->slice_count + 1);
        profile->slices[profile->slice_count++] = (struct slice){.table = table};
    }
    return &profile->slices[profile->slice_count - 1];
}

static bool is_meta(const struct table *table)
{
    return table_has(table, "key value");
}

static void find_parts(struct batch *batch)
{
    for (size_t i = 0; i < batch->count; i++) {
        const struct table *table = batch->tables[i];
        const int source = table_column(table, "source");
        const int benchmark = table_column(table, "benchmark");

        for (uint32_t row = 0; row < table->row_count && !is_meta(table); row++)
            pairs_add(&batch->parts, table_id(table, row, source), table_id(table, row, benchmark));
    }
}

/* A lone table of several sources is there to compare them, unless it makes a picture. */
static bool wants_chapters(const struct batch *batch)
{
    const struct table *first = batch->tables[0];
    const bool is_picture = table_has(first, "stack") || table_has(first, "instruction") ||
                            table_has(first, "total_bytes time");

    return batch->parts.count <= MOST_CHAPTERS &&
           (batch->count > 1 || (is_picture && first->row_count > batch->parts.count));
}

static struct span text_or(const struct store *store, uint32_t id, struct span otherwise)
{
    return id == NO_ID ? otherwise : store->texts.items[id];
}

/* A row of meta names no benchmark, and goes to each chapter of its source. */
static void deal_rows(const struct batch *batch, const struct table *table,
                      struct profile *chapters)
{
    const int source = table_column(table, "source"), benchmark = table_column(table, "benchmark");
    const bool is_for_all = is_meta(table);

    for (uint32_t row = 0; row < table->row_count; row++) {
        const struct pair part = {table_id(table, row, source), table_id(table, row, benchmark)};

        for (size_t i = 0; i < batch->parts.count; i++)
            if (batch->parts.items[i].first == part.first &&
                (is_for_all || batch->parts.items[i].second == part.second))
                slice_add_row(slice_of(&chapters[i], table), row);
    }
}

static void add_chapters(struct profiles *profiles, const struct batch *batch, struct span origin)
{
    const struct store *store = batch->tables[0]->store;
    const size_t first = profiles->count;

    for (size_t i = 0; i < batch->parts.count; i++) {
        const struct pair part = batch->parts.items[i];

        add_profile(profiles, text_or(store, part.first, origin))->benchmark =
            text_or(store, part.second, SPAN(""));
    }
    for (size_t i = 0; i < batch->count; i++)
        deal_rows(batch, batch->tables[i], &profiles->items[first]);
}

static void add_whole(struct profiles *profiles, const struct batch *batch, struct span origin)
{
    const struct store *store = batch->tables[0]->store;
    const struct pair part =
        batch->parts.count == 1 ? batch->parts.items[0] : (struct pair){NO_ID, NO_ID};
    struct profile *profile = add_profile(profiles, text_or(store, part.first, origin));

    profile->benchmark = text_or(store, part.second, SPAN(""));
    for (size_t i = 0; i < batch->count; i++) {
        struct slice *slice = slice_of(profile, batch->tables[i]);

        for (uint32_t row = 0; row < batch->tables[i]->row_count; row++)
            slice_add_row(slice, row);
    }
}

static bool is_of_one_profile(const struct slice *slice)
{
    return slice_is_constant(slice, table_column(slice->table, "source")) &&
           slice_is_constant(slice, table_column(slice->table, "benchmark"));
}

static void classify(struct profile *profile)
{
    for (size_t i = 0; i < profile->slice_count; i++) {
        struct slice *slice = &profile->slices[i];
        const enum kind kind = slice_kind(slice);

        /* A reader writes every view that it is asked for, also one that its input lacks. */
        slice->is_spare = !slice->count && profile->slice_count > 1 && kind != KIND_FUNCTIONS &&
                          kind != KIND_DIFF;
        if (slice->is_spare)
            continue;
        if (kind != KIND_DIFF && (profile->of[kind] || !is_of_one_profile(slice)))
            continue;
        slice->kind = kind;
        profile->of[kind] = profile->of[kind] ? profile->of[kind] : slice;
    }
}

/* A filter takes rows from the functions, but not time from the threads. */
static void find_total(struct profile *profile)
{
    static const enum kind kinds[] = {KIND_FUNCTIONS, KIND_THREADS, KIND_STACKS};

    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        const struct slice *slice = profile->of[kinds[i]];

        if (!slice)
            continue;

        const char *name = slice->table->header.columns[0].name;
        const struct cell sum = slice_sum(slice, 0);

        if (!profile->cost_name || (kinds[i] == KIND_THREADS && !strcmp(name, profile->cost_name) &&
                                    cell_compare(&sum, &profile->total) > 0)) {
            profile->total = sum;
            profile->cost_name = name;
        }
    }
}

/* cg-sort names each profile's whole cost, which rows that were filtered fall short of. */
static void raise_total(struct profile *profile)
{
    const struct slice *meta = profile->of[KIND_META];
    const int value = table_column(meta->table, "value");
    struct cell sum = cell_count(0);

    for (size_t i = 0; i < meta->count; i++) {
        struct span key = table_text(meta->table, meta->rows[i], 0);
        struct span text = table_text(meta->table, meta->rows[i], value);
        int64_t count;

        if (lex_literal(&key, "total_") && span_is(key, profile->cost_name) &&
            lex_count(&text, &count))
            sum_add(&sum, cell_count(count));
    }
    if (profile->total.kind && cell_compare(&sum, &profile->total) > 0)
        profile->total = sum;
}

static void prepare(struct profile *profile)
{
    classify(profile);
    find_total(profile);
    if (profile->cost_name && profile->of[KIND_META])
        raise_total(profile);

    struct slice *functions = profile->of[KIND_FUNCTIONS];
    const struct slice *snapshots = profile->of[KIND_SNAPSHOTS];

    profile->has_timeline =
        snapshots && !slice_is_constant(snapshots, table_column(snapshots->table, "time"));

    if (profile->of[KIND_THREADS])
        slice_rank(profile->of[KIND_THREADS]);
    if (!functions)
        return;
    slice_rank(functions);
    graph_build(&profile->graph, functions, profile->of[KIND_CALLS]);
    profile->is_trace = table_has(functions->table, "self_us incl_us class method");
    profile->has_graph = profile->is_trace || profile->of[KIND_CALLS];
}

void profiles_gather(struct profiles *profiles, const struct store *store)
{
    for (size_t first = 0, end = 0; first < store->count; first = end) {
        const struct table *table = store->tables[first];

        while (end < store->count && store->tables[end]->operand == table->operand &&
               store->tables[end]->origin == table->origin)
            end++;

        struct batch batch = {&store->tables[first], end - first, {0}};

        find_parts(&batch);
        if (batch.parts.count > 1 && wants_chapters(&batch))
            add_chapters(profiles, &batch, store->texts.items[table->origin]);
        else
            add_whole(profiles, &batch, store->texts.items[table->origin]);
        pairs_free(&batch.parts);
    }
    for (size_t i = 0; i < profiles->count; i++)
        prepare(&profiles->items[i]);
}

void profiles_free(struct profiles *profiles)
{
    for (size_t i = 0; i < profiles->count; i++) {
        struct profile *profile = &profiles->items[i];

        for (size_t j = 0; j < profile->slice_count; j++)
            free(profile->slices[j].rows);
        free(profile->slices);
        graph_free(&profile->graph);
    }
    free(profiles->items);
}

struct span profile_meta(const struct profile *profile, const char *key)
{
    const struct slice *meta = profile->of[KIND_META];

    for (size_t i = 0; meta && i < meta->count; i++)
        if (span_is(table_text(meta->table, meta->rows[i], 0), key))
            return table_text(meta->table, meta->rows[i], table_column(meta->table, "value"));
    return SPAN("");
}
