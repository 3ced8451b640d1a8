#include "dmt-html/chapter.h"

#include "text/lex.h"

#include <stdio.h>

/* Beyond this many, one table with a source column is easier to read than a chapter for each. */
enum { MOST_CHAPTERS = 64 };

/* The tables of one operand. */
struct batch {
    struct stored_table *const *tables;
    size_t count;
    struct pairs parts; /* each a source and a benchmark */
};

static struct chapter *add_chapter(struct chapters *chapters, const struct store *store,
                                   struct span source)
{
    RESERVE(chapters->items, chapters->capacity, chapters->count + 1);

    struct chapter *chapter = &chapters->items[chapters->count++];

    *chapter = (struct chapter){store, .source = source};
    if (chapters->count > 1)
        snprintf(chapter->prefix, sizeof chapter->prefix, "p%zu-", chapters->count);
    return chapter;
}

/* Tables come one after another, so only the last slice can be this table's. */
static struct slice *slice_of(struct chapter *chapter, const struct stored_table *table)
{
    if (!chapter->slice_count || chapter->slices[chapter->slice_count - 1].table != table) {
        RESERVE(chapter->slices, chapter->slice_capacity, chapter->slice_count + 1);
        chapter->slices[chapter->slice_count++] = (struct slice){table, .kind = TABLE_OTHER};
    }
    return &chapter->slices[chapter->slice_count - 1];
}

static bool is_meta(const struct stored_table *table)
{
    return table_kind(&table->header) == TABLE_META;
}

static void find_parts(struct batch *batch)
{
    for (size_t i = 0; i < batch->count; i++) {
        const struct stored_table *table = batch->tables[i];
        const int source = table_column(table, "source");
        const int benchmark = table_column(table, "benchmark");

        for (uint32_t row = 0; row < table->row_count && !is_meta(table); row++)
            pairs_add(&batch->parts, table_id(table, row, source), table_id(table, row, benchmark));
    }
}

/* A lone table of several sources is there to compare them, unless it makes a picture. */
static bool wants_chapters(const struct batch *batch)
{
    const struct stored_table *first = batch->tables[0];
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
static void deal_rows(const struct batch *batch, const struct stored_table *table,
                      struct chapter *chapters)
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

static void add_chapters(struct chapters *chapters, const struct batch *batch, struct span origin)
{
    const struct store *store = batch->tables[0]->store;
    const size_t first = chapters->count;

    for (size_t i = 0; i < batch->parts.count; i++) {
        const struct pair part = batch->parts.items[i];

        add_chapter(chapters, store, text_or(store, part.first, origin))->benchmark =
            text_or(store, part.second, SPAN(""));
    }
    for (size_t i = 0; i < batch->count; i++)
        deal_rows(batch, batch->tables[i], &chapters->items[first]);
}

static void add_whole(struct chapters *chapters, const struct batch *batch, struct span origin)
{
    const struct store *store = batch->tables[0]->store;
    const struct pair part =
        batch->parts.count == 1 ? batch->parts.items[0] : (struct pair){NO_ID, NO_ID};
    struct chapter *chapter = add_chapter(chapters, store, text_or(store, part.first, origin));

    chapter->benchmark = text_or(store, part.second, SPAN(""));
    for (size_t i = 0; i < batch->count; i++) {
        struct slice *slice = slice_of(chapter, batch->tables[i]);

        for (uint32_t row = 0; row < batch->tables[i]->row_count; row++)
            slice_add_row(slice, row);
    }
}

static bool is_of_one_profile(const struct slice *slice)
{
    return slice_is_constant(slice, table_column(slice->table, "source")) &&
           slice_is_constant(slice, table_column(slice->table, "benchmark"));
}

static void classify(struct chapter *chapter)
{
    for (size_t i = 0; i < chapter->slice_count; i++) {
        struct slice *slice = &chapter->slices[i];
        const enum table_kind kind = slice_kind(slice);

        /* A reader writes every view that it is asked for, also one that its input lacks. */
        slice->is_spare = !slice->count && chapter->slice_count > 1 && kind != TABLE_FUNCTIONS &&
                          kind != TABLE_DIFF;
        if (slice->is_spare)
            continue;
        if (kind != TABLE_DIFF && (chapter->of[kind] || !is_of_one_profile(slice)))
            continue;
        slice->kind = kind;
        chapter->of[kind] = chapter->of[kind] ? chapter->of[kind] : slice;
    }
}

/* A filter takes rows from the functions, but not time from the threads. */
static void find_total(struct chapter *chapter)
{
    static const enum table_kind kinds[] = {TABLE_FUNCTIONS, TABLE_THREADS, TABLE_STACKS};

    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        const struct slice *slice = chapter->of[kinds[i]];

        if (!slice)
            continue;

        const char *name = slice->table->header.columns[0].name;
        const struct cell sum = slice_sum(slice, 0);

        if (!chapter->cost_name ||
            (kinds[i] == TABLE_THREADS && !strcmp(name, chapter->cost_name) &&
             cell_compare(&sum, &chapter->total) > 0)) {
            chapter->total = sum;
            chapter->cost_name = name;
        }
    }
}

/* cg-sort names each profile's whole cost, which rows that were filtered fall short of. */
static void raise_total(struct chapter *chapter)
{
    const struct slice *meta = chapter->of[TABLE_META];
    const int value = table_column(meta->table, "value");
    struct cell sum = cell_count(0);

    for (size_t i = 0; i < meta->count; i++) {
        struct span key = table_text(meta->table, meta->rows[i], 0);
        struct span text = table_text(meta->table, meta->rows[i], value);
        int64_t count;

        if (lex_literal(&key, "total_") && span_is(key, chapter->cost_name) &&
            lex_count(&text, &count))
            sum_add(&sum, cell_count(count));
    }
    if (chapter->total.kind && cell_compare(&sum, &chapter->total) > 0)
        chapter->total = sum;
}

static void prepare(struct chapter *chapter)
{
    classify(chapter);
    find_total(chapter);
    if (chapter->cost_name && chapter->of[TABLE_META])
        raise_total(chapter);

    struct slice *functions = chapter->of[TABLE_FUNCTIONS];
    const struct slice *snapshots = chapter->of[TABLE_SNAPSHOTS];

    chapter->has_timeline =
        snapshots && !slice_is_constant(snapshots, table_column(snapshots->table, "time"));

    if (chapter->of[TABLE_THREADS])
        slice_rank(chapter->of[TABLE_THREADS]);
    if (!functions)
        return;
    slice_rank(functions);
    graph_build(&chapter->graph, functions, chapter->of[TABLE_CALLS]);
    chapter->is_trace = table_has(functions->table, "self_us incl_us class method");
    chapter->has_graph = chapter->is_trace || chapter->of[TABLE_CALLS];
}

void chapters_gather(struct chapters *chapters, const struct store *store)
{
    for (size_t first = 0, end = 0; first < store->count; first = end) {
        const struct stored_table *table = store->tables[first];

        while (end < store->count && store->tables[end]->operand == table->operand &&
               store->tables[end]->origin == table->origin)
            end++;

        struct batch batch = {&store->tables[first], end - first, {0}};

        find_parts(&batch);
        if (batch.parts.count > 1 && wants_chapters(&batch))
            add_chapters(chapters, &batch, store->texts.items[table->origin]);
        else
            add_whole(chapters, &batch, store->texts.items[table->origin]);
        pairs_free(&batch.parts);
    }
    for (size_t i = 0; i < chapters->count; i++)
        prepare(&chapters->items[i]);
}

void chapters_free(struct chapters *chapters)
{
    for (size_t i = 0; i < chapters->count; i++) {
        struct chapter *chapter = &chapters->items[i];

        for (size_t j = 0; j < chapter->slice_count; j++)
            free(chapter->slices[j].rows);
        free(chapter->slices);
        graph_free(&chapter->graph);
    }
    free(chapters->items);
}

struct span chapter_meta(const struct chapter *chapter, const char *key)
{
    const struct slice *meta = chapter->of[TABLE_META];

    for (size_t i = 0; meta && i < meta->count; i++)
        if (span_is(table_text(meta->table, meta->rows[i], 0), key))
            return table_text(meta->table, meta->rows[i], table_column(meta->table, "value"));
    return SPAN("");
}
