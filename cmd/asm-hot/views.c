#include "asm-hot/views.h"

#include "asm-hot/loops.h"
#include "base/diag.h"
#include "collections/tally.h"
#include "profile/stacks.h"
#include "table/write/rows.h"
#include "text/lex.h"

#include <math.h>

/* Shares computed from counts would not add up if each were rounded to two decimals. */
enum { PRINTED_DECIMALS = 2, SUMMED_DECIMALS = 4, MOST_LABELS = 10 };

/* For a consumer that draws the listing: what jumps call an instruction, and where it jumps. */
#define JUMP_COLUMNS "landing_address jump_address"

/* clang-format off */
const struct view views[] = {
    [INSTRUCTIONS] = {"instructions",
        "SHARES address instruction function inlined line region benchmark source",
        "every instruction of the listed regions", VIEW_SEQUENCE | VIEW_RENAMED},
    [REGIONS] = {"regions",
        "SHARES function compiler start_address end_address region benchmark source",
        "stretches of code in which samples lie close together", VIEW_RENAMED},
    [FUNCTIONS] = {"functions", "SHARES function compiler benchmark source",
        "compiled methods or symbols", VIEW_RENAMED},
    [INLINED] = {"inlined", "SHARES function benchmark source",
        "the listed cost by innermost method, with inlining undone", VIEW_RENAMED},
    [LOOPS] = {"loops", "SHARES length start_address end_address function region benchmark source",
        "the true loops of the listings", VIEW_RENAMED},
    [STACKS] = {"stacks", "SHARES stack benchmark source", "the inlining stacks",
        VIEW_SEQUENCE | VIEW_OF_STACKS},
    [META] = META_VIEW,
    {0},
};
/* clang-format on */

struct view_writer {
    const struct settings *settings;
    const struct asm_profile *profile;
    struct rows *rows;
    struct span benchmark;
    int decimals;
    bool is_sum;         /* a sum shows its placed shares beside its unplaced one */
    struct cell jump[2]; /* JUMP_COLUMNS of the current instruction */
};

static struct cell text_cell(const struct view_writer *writer, uint32_t id)
{
    return cell_text(asm_text(writer->profile, id));
}

static struct cell address_cell(const struct line *line)
{
    return line->place_type == PLACE_ADDRESS ? cell_address(line->place) : cell_empty();
}

static void write_row(const struct view_writer *writer, const double *shares,
                      const struct cell *labels, size_t label_count)
{
    const size_t events = writer->profile->event_count;
    struct cell cells[LIMIT_EVENTS + 1 + MOST_LABELS];
    bool has_placed = false;
    size_t count = 0;

    for (; count <= events; count++) {
        const double share = share_at(shares, count);

        has_placed |= count < events && share > 0;
        cells[count] =
            share > 0 ? cell_decimal(share_rounded(share, writer->decimals)) : cell_count(0);
    }
    for (size_t i = 0; i < events && !writer->is_sum && !has_placed; i++)
        cells[i] = share_at(shares, events) > 0 ? cell_empty() : cells[i];
    memcpy(&cells[count], labels, label_count * sizeof *labels);
    count += label_count;
    cells[count++] = cell_text(writer->benchmark);
    cells[count++] = cell_text(writer->profile->source);
    memcpy(&cells[count], writer->jump, sizeof writer->jump);
    rows_add(writer->rows, cells);
}

static void write_instructions(struct view_writer *writer)
{
    const struct asm_profile *profile = writer->profile;

    for (size_t r = 0; r < profile->region_count; r++) {
        const struct region *region = &profile->regions[r];

        for (size_t i = region->first; i < region->end; i++) {
            const struct line *line = &profile->lines[i];
            const struct cell labels[] = {
                address_cell(line),
                text_cell(writer, line->code),
                text_cell(writer, region->label.function),
                text_cell(writer, line->inlined),
                cell_if_known(line->source_line),
                cell_count(region->number),
            };

            writer->jump[0] = line->place_type ? cell_address(line->place) : cell_empty();
            writer->jump[1] =
                line->flow.has_target ? cell_address(line->flow.target) : cell_empty();
            if (line->type == LINE_INSTRUCTION)
                write_row(writer, line->shares, labels, COUNT_OF(labels));
        }
    }
}

static struct cell function_cell(const struct view_writer *writer, uint32_t id)
{
    return id ? text_cell(writer, id) : cell_string(OTHER_NAME);
}

static void write_region(const struct view_writer *writer, const double *shares, struct label label,
                         const struct label *range, int64_t number)
{
    const struct cell labels[] = {
        function_cell(writer, label.function),
        text_cell(writer, label.compiler),
        range->has_range ? cell_address(range->start) : cell_empty(),
        range->has_range ? cell_address(range->end) : cell_empty(),
        cell_if_known(number),
    };

    write_row(writer, shares, labels, COUNT_OF(labels));
}

/* A row's rank is the number of its listing, which tells where the region lies. */
static void write_region_table(const struct view_writer *writer)
{
    const struct asm_profile *profile = writer->profile;
    const struct region *region = profile->regions;
    size_t left = profile->region_count;

    for (size_t i = 0; i < profile->entry_count; i++) {
        const struct table_entry *entry = &profile->entries[i];

        if (entry->table != TABLE_REGIONS || entry->type == ENTRY_TOTALS)
            continue;
        for (; left && region->number < entry->rank; left--)
            region++;

        const bool is_listed = left && region->number == entry->rank && !entry->label.has_range;

        write_region(writer, entry->shares, entry->label,
                     is_listed ? &region->label : &entry->label, entry->rank);
    }
}

static void write_regions(struct view_writer *writer)
{
    const struct asm_profile *profile = writer->profile;

    if (asm_has_table(profile, TABLE_REGIONS)) {
        write_region_table(writer);
        return;
    }
    for (size_t i = 0; i < profile->region_count; i++) {
        const struct region *region = &profile->regions[i];
        double shares[LIMIT_EVENTS + 1] = {0};

        shares_add(profile, shares, region->total, region->weight);
        write_region(writer, shares, region->label, &region->label, region->number);
    }
}

static void add_shares(struct tally *sums, const struct asm_profile *profile, struct pair key,
                       const double *shares, double weight)
{
    shares_add(profile, tally_shares(sums, tally_entry(sums, KEY(key))), shares, weight);
}

/* Keys are a function and, if `label_count` is 2, a compiler. Frees the sums. */
static void write_sums(const struct view_writer *writer, struct tally *sums, size_t label_count)
{
    for (uint32_t i = 0; i < tally_size(sums); i++) {
        const struct pair key = tally_pair(sums, i);
        const struct cell labels[] = {function_cell(writer, key.first),
                                      text_cell(writer, key.second)};

        write_row(writer, tally_shares(sums, i), labels, label_count);
    }
    tally_free(sums);
}

static struct pair key_of(const struct label *label)
{
    return (struct pair){label->function, label->compiler};
}

static void write_functions(struct view_writer *writer)
{
    const struct asm_profile *profile = writer->profile;
    const enum table_name table =
        asm_has_table(profile, TABLE_METHODS) ? TABLE_METHODS : TABLE_REGIONS;
    const bool has_table = asm_has_table(profile, table);
    struct tally sums = {.width = profile->event_count + 1};

    for (size_t i = 0; i < profile->entry_count && has_table; i++)
        if (profile->entries[i].table == table && profile->entries[i].type != ENTRY_TOTALS)
            add_shares(&sums, profile, key_of(&profile->entries[i].label),
                       profile->entries[i].shares, 1);
    for (size_t i = 0; i < profile->region_count && !has_table; i++)
        add_shares(&sums, profile, key_of(&profile->regions[i].label), profile->regions[i].total,
                   profile->regions[i].weight);
    write_sums(writer, &sums, 2);
}

/* Sums the sampled instructions by their stack, or by its innermost frame. */
static struct tally sum_listings(const struct asm_profile *profile, bool by_stack)
{
    struct tally sums = {.width = profile->event_count + 1};

    for (size_t r = 0; r < profile->region_count; r++) {
        for (size_t i = profile->regions[r].first; i < profile->regions[r].end; i++) {
            const struct line *line = &profile->lines[i];

            if (!line->is_repeat && shares_exist(profile, line->shares))
                add_shares(&sums, profile, (struct pair){by_stack ? line->stack : line->inlined, 0},
                           line->shares, profile->regions[r].weight);
        }
    }
    return sums;
}

static void write_inlined(struct view_writer *writer)
{
    struct tally sums = sum_listings(writer->profile, false);

    write_sums(writer, &sums, 1);
}

static void write_loop(const struct loop *loop, void *context)
{
    const struct view_writer *writer = context;
    const struct cell labels[] = {
        cell_count(loop->length),         address_cell(loop->first),
        address_cell(loop->last),         text_cell(writer, loop->region->label.function),
        cell_count(loop->region->number),
    };

    if (!loop->first->is_repeat || !loop->last->is_repeat)
        write_row(writer, loop->shares, labels, COUNT_OF(labels));
}

static void write_loops(struct view_writer *writer)
{
    for (size_t i = 0; i < writer->profile->region_count; i++)
        loops_find(writer->profile, &writer->profile->regions[i], write_loop, writer);
}

/* What all the report's regions add up to, listed or not. */
static void add_totals(const struct asm_profile *profile, double *totals)
{
    for (size_t i = 0; i < profile->entry_count; i++) {
        if (profile->entries[i].type == ENTRY_TOTALS) {
            shares_add(profile, totals, profile->entries[i].shares, 1);
            return;
        }
    }
}

/* What no listing shows has the empty stack, which folding turns into (other). */
static void add_stack(const struct view_writer *writer, struct stacks *stacks, struct cell stack,
                      const double *shares)
{
    struct buffer scratch = {0};

    if (select_frames(&stack, &writer->settings->stacks, &scratch)) {
        int64_t *costs = stacks_costs(stacks, stacks_push_all(stacks, STACKS_ROOT, stack.text));

        for (size_t event = 0; event < stacks->width; event++)
            costs[event] += share_rounded(fmax(shares[event], 0), writer->decimals).units;
    }
    buffer_free(&scratch);
}

static void fill_stacks(const struct view_writer *writer, struct stacks *stacks)
{
    const struct asm_profile *profile = writer->profile;
    struct tally sums = sum_listings(profile, true);
    double rest[LIMIT_EVENTS + 1] = {0};
    struct renamer renamer;

    renamer_open(&renamer, &writer->settings->names);
    add_totals(profile, rest);
    for (uint32_t i = 0; i < tally_size(&sums); i++) {
        const struct span frames = asm_text(profile, tally_pair(&sums, i).first);

        add_stack(writer, stacks, cell_stack(rename_frames(&renamer, frames)),
                  tally_shares(&sums, i));
        shares_add(profile, rest, tally_shares(&sums, i), -1);
    }
    add_stack(writer, stacks, cell_stack(SPAN("")), rest);
    renamer_close(&renamer);
    tally_free(&sums);
}

static void write_stacks(struct view_writer *writer)
{
    struct stacks stacks;
    struct stack_cursor cursor;
    int64_t total;

    stacks_open(&stacks, writer->profile->event_count + 1);
    fill_stacks(writer, &stacks);
    if (!stacks_fold(&stacks, &writer->settings->stacks, &total))
        diag_error("%s: " BEYOND_COUNT_LIMIT, writer->profile->source.data);
    for (stack_cursor_open(&cursor, &stacks); stack_cursor_next(&cursor);) {
        const struct cell stack = cell_stack(buffer_span(&cursor.frames));
        double shares[LIMIT_EVENTS + 1];

        for (size_t i = 0; i < stacks.width; i++)
            shares[i] = decimal_to_double(
                (struct decimal){stacks_costs(&stacks, cursor.node)[i], writer->decimals});
        write_row(writer, shares, &stack, 1);
    }
    stack_cursor_close(&cursor);
    stacks_close(&stacks);
}

static void write_meta(struct view_writer *writer)
{
    const struct asm_profile *profile = writer->profile;
    const struct span source = profile->source;
    struct buffer key = {0};

    rows_add_meta(writer->rows, "format", cell_string(profile->origin), source);
    rows_add_meta(writer->rows, "benchmark", cell_text(writer->benchmark), source);
    for (size_t i = 0; i < profile->event_count; i++) {
        const struct asm_event *event = &profile->events[i];

        rows_add_meta(writer->rows, "event", text_cell(writer, event->name), source);
        buffer_set(&key, asm_text(profile, event->name));
        put_string(&key, " total");
        rows_add_meta(writer->rows, buffer_string(&key), cell_if_known(event->count), source);
    }
    rows_add_meta(writer->rows, "skipped_s", text_cell(writer, profile->skipped_seconds), source);
    rows_add_meta(writer->rows, "threshold_pct", text_cell(writer, profile->threshold), source);
    rows_add_meta(writer->rows, "listed_regions", cell_count((int64_t)profile->region_count),
                  source);
    buffer_free(&key);
}

static struct rows *open_view(const struct asm_profile *profile, const struct view *view,
                              const struct settings *settings)
{
    struct span columns = span_of(view->columns);
    struct header header = {0};

    if (lex_keywords(&columns, "SHARES")) {
        for (size_t i = 0; i < profile->event_count; i++)
            header_add_event(&header, "", asm_text(profile, profile->events[i].name), "_pct");
        header_add_event(&header, "", SPAN("unplaced"), "_pct");
    }
    header_add_all(&header, span_trim(columns).data);
    if (view == &views[INSTRUCTIONS] && settings->wants_everything)
        header_add_all(&header, JUMP_COLUMNS);

    struct rows *rows = rows_open(view, &header);

    header_free(&header);
    return rows;
}

void write_views(const struct asm_profile *profile, const struct settings *settings)
{
    static void (*const writers[])(struct view_writer * writer) = {
        [INSTRUCTIONS] = write_instructions,
        [REGIONS] = write_regions,
        [FUNCTIONS] = write_functions,
        [INLINED] = write_inlined,
        [LOOPS] = write_loops,
        [STACKS] = write_stacks,
        [META] = write_meta,
    };
    struct buffer benchmark = {0};

    put_span(&benchmark, asm_text(profile, profile->benchmark));
    put_repeated(&benchmark, ' ', profile->benchmark && profile->parameters);
    put_span(&benchmark, asm_text(profile, profile->parameters));
    for (size_t i = 0; i < COUNT_OF(writers); i++) {
        if (!view_is_chosen(&views[i]))
            continue;

        struct view_writer writer = {
            settings,
            profile,
            open_view(profile, &views[i], settings),
            buffer_span(&benchmark),
            .decimals =
                profile->is_computed && i != INSTRUCTIONS ? SUMMED_DECIMALS : PRINTED_DECIMALS,
            .is_sum = i == INLINED || i == LOOPS || i == STACKS,
        };

        if (i != META)
            rows_set_total(writer.rows, (struct decimal){100, 0});
        writers[i](&writer);
        rows_close(writer.rows);
    }
    buffer_free(&benchmark);
}
