#include "dmt-html/compare.h"

#include "analysis/diff.h"
#include "dmt-html/load.h"
#include "dmt-html/model/flames.h"
#include "format/operand.h"
#include "text/lex.h"

/* A cost of 0 does not tell whether the row is there, so the table says so in place of a ratio. */
static void add_changes(struct book *book, struct chapter *chapter, struct diff *diff)
{
    struct sheet *sheet = book_add_sheet(book, &diff->header);
    struct slice *slice = chapter_slice(chapter, sheet);

    sheet->compared = span_duplicate(span_of(diff->cost));
    if (diff->has_total && !diff->normalizes) {
        sheet->totals[OLD] = diff->total.old;
        sheet->totals[NEW] = diff->total.new;
    }
    while (diff_next(diff)) {
        if (!diff->has_partner)
            diff->cells[PERCENT_COLUMN] = cell_string(diff->side == OLD ? "gone" : "new");
        if (diff->is_changed)
            sheet_add(sheet, diff->cells);
    }
    sheet->rows.ties_by_labels = true;
    ranking_sort(&sheet->rows);
    for (size_t i = 0; i < sheet->rows.count; i++)
        slice_add(slice, sheet->rows.rows[i].cells);
}

/* A reader gives one snapshot, and a table all that it has. */
static void load_scope(struct book *book, struct chapter *chapter, const struct side *side)
{
    const struct span snapshot =
        side->snapshot.size ? side->snapshot : span_of(command_value(book->command, "snapshot"));

    load_side(book, chapter, side->operand, snapshot);
    if (snapshot.size && names_find(&chapter->labels, snapshot) != NO_ID)
        chapter->first = chapter_scope(chapter, snapshot);
    chapter_finish(chapter, book->command->settings, 1);
}

/* The new side gives the functions' views too. A pipe cannot be read again, so it gives neither. */
static void add_profiles(struct book *book, struct chapter *chapter,
                         const struct comparison *comparison)
{
    const struct side *sides = comparison->sides;
    struct span cost = span_of(chapter->slices[0].sheet->compared);

    lex_literal(&cost, "incl_");
    if (!operand_is_stored(sides[OLD].operand) || !operand_is_stored(sides[NEW].operand) ||
        span_ends(cost, "calls"))
        return;

    struct chapter *old = chapter_open(SPAN(""), SPAN(""));

    old->is_comparison = true;
    book->cost = cost.data;
    load_scope(book, old, &sides[OLD]);
    load_scope(book, chapter, &sides[NEW]);
    if (book->has_cost && old->first->down && chapter->first->down &&
        old->first->down->measure.scale == chapter->first->down->measure.scale)
        draw_differential_flame(chapter, old->first, &book->command->settings->stacks,
                                command_has(book->command, "normalize"));
    chapter_close(old);
}

void load_comparison(struct book *book, const char *old, const char *new)
{
    const struct command *command = book->command;
    const bool normalizes = command_has(command, "normalize");
    struct comparison comparison;
    struct buffer name = {0};

    put_format(&name, "%s" ARROW "%s", old, new);
    comparison_open(&comparison, command, old, new);
    if (!normalizes && !command_has(command, "cost") && !command_has(command, "by")) {
        comparison_add_terms(&comparison, "incl_us", "function,signature");
        comparison_add_terms(&comparison, "calls", "function,signature");
    }

    struct chapter *chapter = book_add_chapter(book, buffer_span(&name), SPAN(""));
    const size_t count = comparison_load(&comparison) ? comparison.term_count : 0;

    chapter->is_comparison = true;
    for (size_t i = 0; i < count; i++) {
        struct diff diff;

        if (!comparison.sides[OLD].breakdowns[i].group ||
            !comparison.sides[NEW].breakdowns[i].group)
            continue;
        if (diff_open(&diff, &comparison, i, normalizes))
            add_changes(book, chapter, &diff);
        diff_close(&diff);
    }
    for (size_t side = 0; side < SIDE_COUNT; side++)
        book_add_losses(book, &comparison.sides[side].facts);
    if (chapter->slice_count)
        add_profiles(book, chapter, &comparison);
    comparison_close(&comparison);
    buffer_free(&name);
}
