#include "dmt-html/trend.h"

#include "base/diag.h"
#include "format/operand.h"
#include "io/files/temporary.h"

#include <stdio.h>
#include <unistd.h>

enum { FEWEST_RUNS = 3 };

static bool is_series(const struct sheet *sheet)
{
    const struct header *header = &sheet->header;
    const struct ranked_row *rows = sheet->rows.rows;

    if (header->columns[0].role != ROLE_COST || header_column(header, "function") != 1 ||
        header_column(header, "source") != 2 ||
        header->count != 3U + header_has(header, "snapshot"))
        return false;
    /* It goes function by function, each through all runs. */
    return sheet->rows.count >= 2 && cell_compare(&rows[0].cells[1], &rows[1].cells[1]) == 0 &&
           cell_compare(&rows[0].cells[header->count - 1], &rows[1].cells[header->count - 1]) != 0;
}

bool is_trend_sheet(const struct sheet *sheet)
{
    return is_series(sheet) ||
           (sheet->kind != TABLE_DIFF && header_column(&sheet->header, "delta") == 0);
}

static void add_steps(struct book *book, struct chapter *chapter, const struct series *series,
                      const struct findings *steps, bool has_total)
{
    struct header header = {0};

    header_add_all(&header, "delta before after change_pct");
    header_add_labels(&header, &series->labels, 0);
    header_add_all(&header, "source snapshot");

    struct sheet *sheet = book_add_sheet(book, &header);
    struct slice *slice = chapter_slice(chapter, sheet);
    struct cell *cells = ecalloc(header.count, sizeof *cells), *const end = cells + header.count;

    sheet->compared = span_duplicate(span_of(series->cost));
    for (const struct finding *step = steps->items; step < steps->items + steps->count; step++) {
        const struct cell figures[] = {step->change.delta, step->change.old, step->change.new,
                                       change_percent(&step->change)};
        const struct series_run *run = &series->runs[step->run];

        memcpy(cells, figures, sizeof figures);
        series_labels(series, step->row, cells + COUNT_OF(figures));
        end[-2] = cell_text(run->source);
        end[-1] = series->is_of_snapshots ? cell_count(run->snapshot) : cell_empty();
        if (has_total || step->row != TOTAL_ROW)
            slice_add(slice, sheet_add(sheet, cells));
    }
    header_free(&header);
    free(cells);
}

struct trend_request {
    struct command command;  /* with the operands to read */
    struct chapter *chapter; /* or NULL for one of its own */
    bool has_total, needs_steps;
};

/* What is wrong with the input has been said, and a run that does not fit is just left out. */
static void add_trend(struct book *book, struct trend_request request)
{
    static const struct option_spec quiet = {.name = "quiet"};
    struct command *command = &request.command;
    struct argument *arguments = ecalloc(command->argument_count + 1, sizeof *arguments);
    struct findings steps = {0}, recent = {0};
    struct breakdown_terms terms;
    struct series series;

    for (size_t i = 0; i < command->argument_count; i++)
        arguments[i] = command->arguments[i];
    arguments[command->argument_count++].option = &quiet;
    command->arguments = arguments;
    breakdown_terms_of(&terms, command);
    diag_mute(true);
    if (series_load(&series,
                    (struct series_request){command, &terms, "min-share max-depth strict",
                                            request.chapter != NULL},
                    command->operands, command->operand_count) &&
        series.run_count >= (request.chapter ? 2 : FEWEST_RUNS) &&
        !span_ends(span_of(series.cost), "_pct")) {
        struct chapter *chapter = request.chapter ? request.chapter : book_chapter_for_runs(book);

        find_steps(&steps, &recent, &series, USUAL_TREND_SHARE);
        run_chart_from_series(&chapter->runs, &series, &steps,
                              request.has_total && series.has_total);
        if (request.needs_steps)
            add_steps(book, chapter, &series, &steps, request.has_total);
    }
    diag_mute(false);
    findings_free(&steps);
    findings_free(&recent);
    series_close(&series);
    breakdown_terms_close(&terms);
    free(arguments);
}

void add_trend_of_profiles(struct book *book)
{
    const struct command *command = book->command;
    bool can_read_again = command->operand_count && !command_has(command, "view");

    for (size_t i = 0; i < command->operand_count; i++)
        can_read_again &= operand_is_stored(command->operands[i]);
    if (can_read_again && book->count && book->facts.sources.count >= FEWEST_RUNS)
        add_trend(book, (struct trend_request){*command, NULL, true, true});
}

/* The table may have come through a pipe, so a copy of its rows is read, as they are by now. */
static void add_trend_of_series(struct book *book, struct chapter *chapter,
                                const struct slice *series, bool needs_steps)
{
    static const struct settings no_settings;
    const struct header *header = &series->sheet->header;
    const int file = temporary_file();
    struct buffer text = {0};
    char path[32];

    put_header(&text, header, "\t");
    for (size_t i = 0; i < series->count * header->count; i++) {
        put_char(&text, i % header->count ? '\t' : '\n');
        put_cell(&text, &series->rows[i / header->count][i % header->count], ESCAPE_TSV);
    }
    put_char(&text, '\n');
    temporary_write(file, buffer_span(&text));
    snprintf(path, sizeof path, "/dev/fd/%d", file);
    add_trend(book, (struct trend_request){{book->command->tool, &no_settings,
                                            .operands = (const char *[]){path}, .operand_count = 1},
                                           chapter,
                                           slice_total_row(series) != NULL,
                                           needs_steps});
    close(file);
    buffer_free(&text);
}

void add_trend_of_tables(struct book *book, struct chapter *chapter)
{
    struct slice series = {0}, steps = {0};

    for (const struct slice *slice = chapter->slices;
         slice < chapter->slices + chapter->slice_count; slice++) {
        series = is_series(slice->sheet) ? *slice : series;
        steps = is_of_steps(&slice->sheet->header) ? *slice : steps;
    }
    if (series.sheet)
        add_trend_of_series(book, chapter, &series, !steps.sheet);
    else if (steps.count)
        run_chart_from_steps(&chapter->runs, &steps);
}
