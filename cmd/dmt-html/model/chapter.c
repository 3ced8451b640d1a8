#include "dmt-html/model/chapter.h"

#include "format/walk.h"
#include "text/lex.h"
#include "text/number.h"

struct chapter *chapter_open(struct span source, struct span benchmark)
{
    struct chapter *chapter = emalloc(sizeof *chapter);

    *chapter = (struct chapter){source, .benchmark = benchmark};
    return chapter;
}

void chapter_close(struct chapter *chapter)
{
    for (size_t i = 0; i < chapter->labels.count; i++)
        scope_close(chapter->scopes[i]);
    for (size_t i = 0; i < chapter->slice_count; i++)
        free(chapter->slices[i].rows);
    names_free(&chapter->labels);
    names_free(&chapter->more_functions);
    code_map_close(&chapter->code);
    run_chart_close(&chapter->runs);
    flame_names_free(&chapter->flame_names);
    buffer_free(&chapter->anchor);
    free(chapter->slices);
    free(chapter->scopes);
    free(chapter->chosen);
    free(chapter);
}

static struct page_scope *add_scope(struct chapter *chapter, struct span label)
{
    const size_t count = chapter->labels.count;
    const uint32_t id = names_add(&chapter->labels, label);

    /* NOLINTNEXTLINE(bugprone-sizeof-expression): the elements are pointers */
    RESERVE(chapter->scopes, chapter->scope_capacity, count + 1);
    if (id == count)
        chapter->scopes[id] = scope_open(id, chapter->labels.items[id], !chapter->is_comparison);
    return chapter->scopes[id];
}

struct page_scope *chapter_scope(struct chapter *chapter, struct span label)
{
    struct page_scope *whole = chapter->scopes ? chapter->scopes[0] : add_scope(chapter, SPAN(""));

    return label.size ? add_scope(chapter, label) : whole;
}

struct slice *chapter_slice(struct chapter *chapter, const struct sheet *sheet)
{
    for (size_t i = chapter->slice_count; i-- > 0;)
        if (chapter->slices[i].sheet == sheet)
            return &chapter->slices[i];
    RESERVE(chapter->slices, chapter->slice_capacity, chapter->slice_count + 1);
    chapter->slices[chapter->slice_count] = (struct slice){.sheet = sheet};
    return &chapter->slices[chapter->slice_count++];
}

/* Whether the slice has all that the section for its kind needs. */
static bool fits_section(const struct slice *slice)
{
    const bool is_one_profile = slice_is_constant(slice, slice_column(slice, "source")) &&
                                slice_is_constant(slice, slice_column(slice, "benchmark"));

    switch (slice->sheet->kind) {
    case TABLE_META:
    case TABLE_DIFF:
        return true;
    case TABLE_SNAPSHOTS:
    case TABLE_LOOPS:
        return is_one_profile && slice->count;
    case TABLE_FILTERS:
        return is_one_profile && slice_has(slice, "wait_us exec_us during_us tid");
    case TABLE_INSTRUCTIONS:
        return is_one_profile && slice_has(slice, "instruction") && slice_adds_up(slice);
    case TABLE_THREADS:
        return is_one_profile && slice_has(slice, "tid") && slice_adds_up(slice);
    default:
        return false;
    }
}

static void classify_slices(struct chapter *chapter)
{
    for (struct slice *slice = chapter->slices; slice < chapter->slices + chapter->slice_count;
         slice++) {
        const enum table_kind kind = slice->sheet->kind;

        if (chapter->of[kind] || !fits_section(slice))
            continue;
        chapter->of[kind] = slice;
        if (kind == TABLE_THREADS)
            slice_sort(slice, 0);
    }

    const struct slice *snapshots = chapter->of[TABLE_SNAPSHOTS];

    chapter->has_timeline =
        snapshots && !slice_is_constant(snapshots, slice_column(snapshots, "time"));
}

static int compare_weights(const void *left, const void *right)
{
    const struct page_scope *a = *(struct page_scope *const *)left,
                            *b = *(struct page_scope *const *)right;

    if (scope_weight(a) != scope_weight(b))
        return scope_weight(a) > scope_weight(b) ? -1 : 1;
    return compare_naturally(a->label, b->label);
}

static int compare_labels(const void *left, const void *right)
{
    return compare_naturally((*(struct page_scope *const *)left)->label,
                             (*(struct page_scope *const *)right)->label);
}

/* The whole, and then the costliest threads. One thread alone is the whole. */
static void choose_threads(struct chapter *chapter, size_t most)
{
    const size_t count = chapter->labels.count;

    qsort(chapter->chosen + 1, count - 1, sizeof(struct page_scope *), compare_weights);
    chapter->chosen_count = count <= 2 ? 1 : count < most ? count : most;
    chapter->first = chapter->chosen[0];
}

/* Snapshots evenly spaced, with the largest. An xtree's are measures, the bytes in use first. */
static void choose_snapshots(struct chapter *chapter, size_t most)
{
    const size_t count = chapter->labels.count - 1, kept = count < most ? count : most;
    struct page_scope **all = chapter->chosen + 1;
    size_t largest = 0;

    qsort(all, count, sizeof(struct page_scope *), compare_labels);
    for (size_t i = 0; i < count && (chapter->has_timeline || !chapter->of[TABLE_SNAPSHOTS]); i++)
        largest = scope_weight(all[i]) > scope_weight(all[largest]) ? i : largest;
    for (size_t i = 0; i < count; i++)
        largest = all[i] == chapter->first ? i : largest;
    chapter->first = all[largest];
    for (size_t i = 0, start = 0; i < kept; i++) {
        const size_t end = (i + 1) * count / kept;

        chapter->chosen[chapter->chosen_count++] =
            all[largest >= start && largest < end ? largest : end - 1];
        start = end;
    }
}

static void raise_total(struct page_scope *scope, const char *cost, struct cell total)
{
    if (scope->total.kind && is_same_cost(cost, scope->cost) &&
        cell_compare(&total, &scope->total) > 0)
        scope->total = total;
}

/* The sum of a cost's totals in the meta table, where they are called total_COST or COST total. */
static struct cell stated_total(const struct slice *meta, const char *cost)
{
    struct cell sum = cell_count(0);
    struct buffer name = {0};

    for (size_t i = 0; i < meta->count; i++) {
        struct span key = cell_text_at(meta->rows[i], 0);
        struct span value = cell_text_at(meta->rows[i], slice_column(meta, "value"));
        int64_t count;

        name.size = 0;
        if (lex_literal(&key, "total_"))
            put_span(&name, key);
        else if (span_ends(key, " total"))
            put_column_name(&name, span_take(key, key.size - strlen(" total")));
        if (span_is(buffer_span(&name), cost_name(cost)) && lex_count(&value, &count) &&
            !value.size)
            sum_add(&sum, cell_count(count));
    }
    buffer_free(&name);
    return sum;
}

/* The rows may have been filtered before they came here, and other tables then know the whole. */
static void find_total(const struct chapter *chapter, struct page_scope *scope)
{
    const struct slice *threads = chapter->of[TABLE_THREADS], *meta = chapter->of[TABLE_META];
    const struct cell *snapshot = chapter_snapshot(chapter, scope);

    if (snapshot)
        raise_total(scope, "bytes", snapshot[0]);
    if (threads && !scope->id)
        raise_total(scope, slice_cost(threads), slice_sum(threads, 0));
    if (meta && !scope->id && scope->cost)
        raise_total(scope, scope->cost, stated_total(meta, scope->cost));
    if (scope->cost && span_ends(span_of(scope->cost), "_pct"))
        raise_total(scope, scope->cost, cell_count(100));
}

/* A sample enters many methods at one time, so that most take no time of their own. */
static bool looks_sampled(const struct slice *methods)
{
    enum { FEWEST_METHODS = 20 };
    const int inclusive = slice_column(methods, "incl_us");
    size_t timed = 0, idle = 0;

    for (size_t i = 0; i < methods->count; i++) {
        timed += number_at(methods->rows[i], inclusive) > 0;
        idle += number_at(methods->rows[i], inclusive) > 0 && number_at(methods->rows[i], 0) == 0;
    }
    return timed >= FEWEST_METHODS && idle > timed / 2;
}

static uint32_t find_number(const struct chapter *chapter, struct function_name name,
                            struct buffer *text)
{
    const struct function_index *first = &chapter->first->index;
    const uint32_t function = index_find(first, name, true);

    if (function != NO_ID)
        return first->entries[function].number;
    text->size = 0;
    put_qualified_frame(text, name);

    const uint32_t more = names_find(&chapter->more_functions, buffer_span(text));

    return more == NO_ID ? NO_ID : first->count + more;
}

uint32_t chapter_number(const struct chapter *chapter, struct function_name name)
{
    struct buffer text = {0};
    const uint32_t number = find_number(chapter, name, &text);

    buffer_free(&text);
    return number;
}

static void renumber(struct chapter *chapter, struct function_index *index)
{
    struct buffer text = {0};

    for (uint32_t function = 0; function < index->count; function++) {
        uint32_t *number = &index->entries[function].number;

        *number = find_number(chapter, profile_function_name(index->profile, function), &text);
        if (*number == NO_ID)
            *number = chapter->first->index.count +
                      names_add(&chapter->more_functions, buffer_span(&text));
    }
    buffer_free(&text);
}

void chapter_finish(struct chapter *chapter, const struct settings *settings, size_t most_scopes)
{
    const struct page_scope *whole = chapter_scope(chapter, SPAN(""));
    const size_t size = chapter->labels.count * sizeof(struct page_scope *);

    classify_slices(chapter);
    chapter->chosen = memcpy(emalloc(size), chapter->scopes, size);
    if (chapter->division == BY_SNAPSHOT)
        choose_snapshots(chapter, most_scopes);
    else
        choose_threads(chapter, most_scopes);
    scope_finish(chapter->first, NULL, settings, chapter_meta(chapter, META_CUT_STACKS).size != 0);
    for (struct page_scope **scope = chapter->chosen;
         scope < chapter->chosen + chapter->chosen_count; scope++) {
        if (*scope != chapter->first) {
            scope_finish(*scope, whole->is_finished ? whole : NULL, settings, false);
            renumber(chapter, &(*scope)->index);
        }
        find_total(chapter, *scope);
    }
    chapter->is_trace = slice_has(&whole->function_rows, "self_us incl_us class method");
    chapter->looks_sampled = chapter->is_trace && looks_sampled(&whole->function_rows);
    if (chapter->of[TABLE_INSTRUCTIONS])
        code_map_open(&chapter->code, chapter->of[TABLE_INSTRUCTIONS]);
}

struct page_scope *chapter_find_scope(const struct chapter *chapter, struct cell label)
{
    struct buffer text = {0};
    const uint32_t id = names_find(&chapter->labels, cell_plain_text(&label, &text));

    buffer_free(&text);
    return id && id != NO_ID && chapter->scopes[id]->is_finished ? chapter->scopes[id] : NULL;
}

struct span chapter_meta(const struct chapter *chapter, const char *key)
{
    const struct slice *meta = chapter->of[TABLE_META];

    for (size_t i = 0; meta && i < meta->count; i++)
        if (span_is(cell_text_at(meta->rows[i], 0), key))
            return cell_text_at(meta->rows[i], slice_column(meta, "value"));
    return SPAN("");
}

const struct cell *chapter_snapshot(const struct chapter *chapter, const struct page_scope *scope)
{
    const struct slice *snapshots = chapter->of[TABLE_SNAPSHOTS];
    const int number = snapshots ? slice_column(snapshots, "snapshot") : NO_COLUMN;
    const struct cell *found = NULL;

    for (size_t i = 0; snapshots && i < snapshots->count; i++) {
        const struct cell *row = snapshots->rows[i];

        if (scope ? chapter_find_scope(chapter, row[number]) == scope
                  : !found || cell_compare(row, found) > 0)
            found = row;
    }
    return found;
}
