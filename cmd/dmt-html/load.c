#include "dmt-html/load.h"

#include "analysis/diff.h"
#include "table/ranking.h"

struct store_sink {
    struct row_sink sink;
    struct store *store;
    size_t operand;
    struct stored_table *table;
};

static bool begin(struct row_sink *sink, const struct source *source, const struct header *header)
{
    struct store_sink *loading = (struct store_sink *)sink;

    loading->table = store_add_table(loading->store, header, source->in->source);
    loading->table->operand = loading->operand;
    if (source->probe.reader && !command_has(source->command, "view") &&
        table_kind(header) == TABLE_LINES)
        loading->table->note = "The costliest, up to 20,000.";
    return true;
}

static void add(struct row_sink *sink, const struct cell *cells, const struct cell *unrenamed)
{
    (void)unrenamed;
    table_add_row(((struct store_sink *)sink)->table, cells);
}

void load_operands(struct store *store, const struct command *command)
{
    /* Each row spells its stack out, so those of a stack overflow would take gigabytes. */
    static const struct question usual = {
        .options = {"inclusive", "min-share=0.05", "max-depth=2000"}};
    /* A reader may refuse those options where there are no functions. */
    const bool is_usual =
        !command_has(command, "view") || command_lists(command, "view", "functions");
    struct source source;

    source_start(&source, command, NULL);
    for (size_t i = 0; i == 0 || i < command->operand_count; i++) {
        struct store_sink loading = {{begin, .add = add}, store, .operand = i};

        if (source_open(&source, command->operand_count ? command->operands[i] : "-")) {
            source_read(&source, is_usual ? usual : (struct question){0},
                        (struct row_sink *const[]){&loading.sink, NULL});
            source_close(&source);
        }
    }
    source_finish(&source);
}

static void store_diff(struct store *store, struct diff *diff, struct span name)
{
    struct stored_table *table = store_add_table(store, &diff->header, name);
    struct ranking ranking = {&diff->header, UINT64_MAX, .ties_by_labels = true};

    table->compared = arena_copy(&store->arena, span_of(diff->cost)).data;
    if (diff->has_total && !diff->normalizes) {
        table->totals[OLD] = diff->total.old;
        table->totals[NEW] = diff->total.new;
    }
    while (diff_next(diff))
        if (diff->is_changed)
            ranking_add(&ranking, diff->cells, (struct decimal){0, 0});
    ranking_sort(&ranking);
    for (size_t i = 0; i < ranking.count; i++)
        table_add_row(table, ranking.rows[i].cells);
    ranking_free(&ranking);
}

void load_diff(struct store *store, const struct command *command, const char *old)
{
    const char *new = command->operand_count ? command->operands[0] : "-";
    const bool normalizes = command_has(command, "normalize");
    struct comparison comparison;
    struct buffer name = {0};

    put_format(&name, "%s" ARROW "%s", old, new);
    comparison_open(&comparison, command, old, new);
    if (!normalizes && !command_has(command, "cost") && !command_has(command, "by")) {
        comparison_add_terms(&comparison, "incl_us", "function,signature");
        comparison_add_terms(&comparison, "calls", "function,signature");
    }

    const size_t count = comparison_load(&comparison) ? comparison.term_count : 0;

    for (size_t i = 0; i < count; i++) {
        struct diff diff;

        if (!comparison.sides[OLD].breakdowns[i].group ||
            !comparison.sides[NEW].breakdowns[i].group)
            continue;
        if (diff_open(&diff, &comparison, i, normalizes))
            store_diff(store, &diff, buffer_span(&name));
        diff_close(&diff);
    }
    comparison_close(&comparison);
    buffer_free(&name);
}
