#include "profile/samples.h"

enum { MOST_KEY_CELLS = 3 };

/* In place of an entry's last sample: its inclusive costs are unknown. */
#define NO_SAMPLE INT64_MAX

/* Ids in samples->texts. A table's key leaves 0 what it does not tell apart. */
struct sample_place {
    uint32_t function, file, object, callee;
    int64_t line;
};

struct sample_frame {
    enum frame_fate fate;
    uint32_t entries[BY_CALL]; /* in the sums by function and by line */
    uint32_t name, in_stacks;
    bool is_invented;
};

static bool is_wanted(const struct samples *samples, enum sample_table table)
{
    return samples->tables & 1U << table;
}

void samples_open(struct samples *samples, const struct settings *settings, size_t width,
                  unsigned tables)
{
    *samples = (struct samples){width, .totals = ecalloc(width, sizeof(int64_t)),
                                .settings = &settings->stacks, .tables = tables};
    for (size_t i = 0; i < SAMPLE_TALLIES; i++)
        samples->sums[i].width = 2 * width + 1;
    samples->first_objects.width = 1;
    stacks_open(&samples->stacks, width);
    renamer_open(&samples->renamer, &settings->names);
    names_add(&samples->texts, SPAN(""));
    samples->other = samples_frame(samples, (struct frame){SPAN(OTHER_NAME), .line = UNKNOWN});
}

void samples_close(struct samples *samples)
{
    for (size_t i = 0; i < SAMPLE_TALLIES; i++)
        tally_free(&samples->sums[i]);
    stacks_close(&samples->stacks);
    renamer_close(&samples->renamer);
    names_free(&samples->texts);
    tally_free(&samples->first_objects);
    names_free(&samples->frame_keys);
    free(samples->frames);
    free(samples->waiting.frames);
    free(samples->waiting.costs);
    free(samples->totals);
}

static uint32_t object_in_key(struct samples *samples, struct sample_place place)
{
    if (!samples->may_lack_objects)
        return place.object;

    struct tally *objects = &samples->first_objects;
    int64_t *first = tally_counts(objects, tally_entry(objects, KEY(place.function)));

    *first = *first ? *first : place.object;
    return place.object == *first ? 0 : place.object;
}

static struct sample_frame describe(struct samples *samples, const struct frame *frame,
                                    struct sample_place place)
{
    const struct sample_place function = {place.function,
                                          samples->files_are_of_lines ? 0 : place.file,
                                          .object = object_in_key(samples, place)};
    const struct sample_place line = {place.function, place.file, .line = place.line};
    struct sample_frame described = {frame_fate(samples->settings, frame), .name = place.function,
                                     .is_invented = is_invented(frame->function)};
    struct buffer located = {0};

    if (is_wanted(samples, BY_FUNCTION))
        described.entries[BY_FUNCTION] = tally_entry(&samples->sums[BY_FUNCTION], KEY(function));
    if (is_wanted(samples, BY_LINE))
        described.entries[BY_LINE] = tally_entry(&samples->sums[BY_LINE], KEY(line));
    if (samples->settings->has_locations)
        put_located_frame(&located, frame);
    else if (samples->settings->has_qualifiers)
        put_qualified_frame(&located, (struct function_name){frame->function,
                                                             samples->texts.items[function.file],
                                                             .object = frame->object});
    if (is_wanted(samples, BY_STACK))
        described.in_stacks =
            stacks_frame(&samples->stacks, located.size ? buffer_span(&located) : frame->function);
    buffer_free(&located);
    return described;
}

static uint32_t text_id(struct samples *samples, struct span text)
{
    return text.size ? names_add(&samples->texts, text) : 0;
}

uint32_t samples_frame(struct samples *samples, struct frame frame)
{
    frame = rename_frame(&samples->renamer, frame);

    const struct sample_place place = {
        text_id(samples, frame.function), text_id(samples, frame.file),
        text_id(samples, frame.object),
        .line =
            is_wanted(samples, BY_LINE) || samples->settings->has_locations ? frame.line : UNKNOWN};
    const size_t count = samples->frame_keys.count;
    const uint32_t id = names_add(&samples->frame_keys, KEY(place));

    if (id == count) {
        RESERVE(samples->frames, samples->frame_capacity, count + 1);
        samples->frames[id] = describe(samples, &frame, place);
    }
    return id;
}

static void add_costs(struct samples *samples, int64_t *sums, const int64_t *costs)
{
    samples->has_overflowed |= !counts_add(sums, costs, samples->width);
}

static void add_inclusive(struct samples *samples, enum sample_table table, uint32_t entry,
                          const int64_t *costs)
{
    int64_t *inclusive = tally_counts(&samples->sums[table], entry) + samples->width;

    if (inclusive[samples->width] < samples->count) {
        add_costs(samples, inclusive, costs);
        inclusive[samples->width] = samples->count;
    }
}

/* Unknown callers are no function, so an invented frame has only the cost that ends in it. */
static void add_frame(struct samples *samples, const struct sample_frame *frame, bool is_innermost,
                      const int64_t *costs)
{
    for (enum sample_table table = BY_FUNCTION; table < BY_CALL; table++) {
        if (is_wanted(samples, table) && (is_innermost || !frame->is_invented))
            add_inclusive(samples, table, frame->entries[table], costs);
        if (is_wanted(samples, table) && is_innermost)
            add_costs(samples, tally_counts(&samples->sums[table], frame->entries[table]), costs);
    }
}

static void add_call(struct samples *samples, const struct sample_frame *caller,
                     const struct sample_frame *callee, const int64_t *costs)
{
    const struct sample_place call = {caller->name, .callee = callee->name};

    if (is_wanted(samples, BY_CALL))
        add_inclusive(samples, BY_CALL, tally_entry(&samples->sums[BY_CALL], KEY(call)), costs);
}

static void add_waiting(struct samples *samples)
{
    struct stack_walk *walks = samples->waiting.walks;

    stacks_walk_all(&samples->stacks, walks, samples->waiting.count, samples->waiting.frames);
    for (size_t i = 0; i < samples->waiting.count; i++)
        add_costs(samples, stacks_costs(&samples->stacks, walks[i].node),
                  samples->waiting.costs + i * samples->width);
    samples->waiting.count = samples->waiting.frame_count = 0;
}

static void add_to_stacks(struct samples *samples, struct stack_walk walk, const int64_t *costs)
{
    const size_t at = samples->waiting.count++;

    RESERVE(samples->waiting.costs, samples->waiting.cost_capacity, (at + 1) * samples->width);
    memcpy(samples->waiting.costs + at * samples->width, costs, samples->width * sizeof *costs);
    samples->waiting.walks[at] = walk;
    samples->waiting.frame_count = walk.end;
    if (samples->waiting.count == STACKS_BATCH)
        add_waiting(samples);
}

/* In a large profile each of these would miss the cache in its turn. */
static void prefetch_sums(const struct samples *samples, const uint32_t *frames, size_t depth)
{
    for (size_t i = 0; i < depth; i++)
        __builtin_prefetch(&samples->frames[frames[i]]);
    for (size_t i = 0; i < depth && is_wanted(samples, BY_FUNCTION); i++)
        __builtin_prefetch(tally_counts(&samples->sums[BY_FUNCTION],
                                        samples->frames[frames[i]].entries[BY_FUNCTION]));
}

bool samples_add(struct samples *samples, uint32_t root, const uint32_t *frames, size_t depth,
                 const int64_t *costs)
{
    const struct sample_frame *last = NULL;
    struct stack_walk walk = {root, samples->waiting.frame_count, samples->waiting.frame_count};

    RESERVE(samples->waiting.frames, samples->waiting.frame_capacity, walk.end + depth);

    prefetch_sums(samples, frames, depth);
    samples->count++;
    add_costs(samples, samples->totals, costs);
    for (size_t i = 0; i < depth; i++) {
        const struct sample_frame *frame = &samples->frames[frames[i]];

        if (!frame_is_kept(frame->fate, last != NULL))
            continue;
        if (last && samples->tables != 1U << BY_STACK) {
            add_frame(samples, last, false, costs);
            add_call(samples, last, frame, costs);
        }
        samples->waiting.frames[walk.end++] = frame->in_stacks;
        last = frame;
    }
    if (!last && samples->settings->focus)
        return false;
    add_frame(samples, last ? last : &samples->frames[samples->other], true, costs);
    if (is_wanted(samples, BY_STACK))
        add_to_stacks(samples, walk, costs);
    return true;
}

void samples_add_callees(struct samples *samples, uint32_t frame, const int64_t *costs)
{
    for (enum sample_table table = BY_FUNCTION; table < BY_CALL; table++) {
        if (!is_wanted(samples, table))
            continue;

        int64_t *sums = tally_counts(&samples->sums[table], samples->frames[frame].entries[table]);

        if (costs)
            add_costs(samples, sums + samples->width, costs);
        else
            sums[2 * samples->width] = NO_SAMPLE;
    }
}

void samples_insert_cost(struct samples *samples, size_t at)
{
    add_waiting(samples);
    for (struct tally *sums = samples->sums; sums < samples->sums + SAMPLE_TALLIES; sums++) {
        tally_insert(sums, samples->width + at);
        tally_insert(sums, at);
    }
    stacks_insert_cost(&samples->stacks, at);
    samples->totals = erealloc(samples->totals, samples->width + 1, sizeof *samples->totals);
    counts_insert(samples->totals, 1, samples->width, at);
    memmove(samples->scales + at + 1, samples->scales + at,
            (samples->width++ - at) * sizeof *samples->scales);
    samples->scales[at] = 0;
}

void samples_add_decimal(struct samples *samples, size_t cost)
{
    add_waiting(samples);

    const size_t width = samples->width;
    bool fits =
        counts_multiply(samples->totals, 1, width, cost, 10) &&
        counts_multiply(samples->stacks.costs, samples->stacks.nodes.count, width, cost, 10);

    for (struct tally *sums = samples->sums; sums < samples->sums + SAMPLE_TALLIES; sums++)
        for (size_t at = cost; at < 2 * width; at += width)
            fits &= counts_multiply(sums->counts, tally_size(sums), sums->width, at, 10);
    samples->has_overflowed |= !fits;
    samples->scales[cost]++;
}

void samples_clear(struct samples *samples)
{
    for (struct tally *sums = samples->sums; sums < samples->sums + SAMPLE_TALLIES; sums++)
        if (tally_size(sums))
            memset(sums->counts, 0, tally_size(sums) * sums->width * sizeof *sums->counts);
    memset(samples->totals, 0, samples->width * sizeof *samples->totals);
    samples->waiting.count = samples->waiting.frame_count = 0;
    stacks_clear(&samples->stacks);
}

static struct decimal cost_at(const struct samples *samples, const int64_t *costs, size_t i)
{
    return (struct decimal){costs[i], samples->scales[i < samples->width ? i : i - samples->width]};
}

/* Room for a row of any table, with the labels in place after `before` cells. */
static struct cell *new_row(size_t before, const struct cell *labels, size_t count)
{
    struct cell *cells = ecalloc(before + count, sizeof *cells);

    for (size_t i = 0; i < count; i++)
        cells[before + i] = labels[i];
    return cells;
}

static void set_key(const struct samples *samples, enum sample_table table, uint32_t entry,
                    struct cell *cells)
{
    const struct span *texts = samples->texts.items;
    struct sample_place place;

    tally_key(&samples->sums[table], entry, &place);
    if (table == BY_FUNCTION && !place.object) {
        const uint32_t name = names_find(&samples->first_objects.keys, KEY(place.function));

        place.object = name == NO_ID ? 0 : (uint32_t)*tally_counts(&samples->first_objects, name);
    }
    cells[0] = cell_text(texts[table == BY_LINE ? place.file : place.function]);
    if (table == BY_CALL) {
        cells[1] = cell_text(texts[place.callee]);
    } else {
        cells[1] = table == BY_LINE ? cell_if_known(place.line) : cell_text(texts[place.file]);
        cells[2] = cell_text(texts[table == BY_LINE ? place.function : place.object]);
    }
}

void samples_set_totals(const struct samples *samples, struct rows *rows)
{
    for (size_t i = 0; i < samples->width; i++)
        rows_set_total_of(rows, i, cost_at(samples, samples->totals, i));
}

static void write_sums(const struct samples *samples, enum sample_table table, struct rows *rows,
                       const struct cell *labels, size_t count)
{
    const struct tally *sums = &samples->sums[table];
    const size_t skipped = table == BY_CALL ? samples->width : 0;
    const size_t shown = 2 * samples->width - skipped;
    struct cell *cells = new_row(shown + MOST_KEY_CELLS - (table == BY_CALL), labels, count);

    samples_set_totals(samples, rows);
    for (uint32_t entry = 0; entry < tally_size(sums); entry++) {
        const int64_t *costs = tally_counts(sums, entry) + skipped;

        if (counts_are_zero(costs, shown))
            continue;
        for (size_t i = 0; i < shown; i++)
            cells[i] = costs[shown] == NO_SAMPLE && skipped + i >= samples->width
                           ? cell_empty()
                           : cell_decimal(cost_at(samples, costs, i));
        set_key(samples, table, entry, cells + shown);
        rows_add(rows, cells);
    }
    free(cells);
}

void samples_fold(struct samples *samples)
{
    int64_t total;

    add_waiting(samples);
    samples->has_overflowed |= !stacks_fold(&samples->stacks, samples->settings, &total);
}

void samples_write_stacks(const struct samples *samples, struct stack_cursor *cursor,
                          struct rows *rows, const struct cell *labels, size_t count)
{
    struct cell *cells = new_row(samples->width + 1, labels, count);

    samples_set_totals(samples, rows);
    while (stack_cursor_next(cursor)) {
        for (size_t i = 0; i < samples->width; i++)
            cells[i] =
                cell_decimal(cost_at(samples, stacks_costs(&samples->stacks, cursor->node), i));
        cells[samples->width] = cell_stack(buffer_span(&cursor->frames));
        rows_add_stack(rows, cells, cursor->shared);
    }
    free(cells);
}

void samples_write(struct samples *samples, enum sample_table table, struct rows *rows,
                   const struct cell *labels, size_t count)
{
    struct stack_cursor cursor;

    if (table != BY_STACK) {
        write_sums(samples, table, rows, labels, count);
        return;
    }
    samples_fold(samples);
    stack_cursor_open(&cursor, &samples->stacks);
    samples_write_stacks(samples, &cursor, rows, labels, count);
    stack_cursor_close(&cursor);
}
