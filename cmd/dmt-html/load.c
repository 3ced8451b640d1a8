#include "dmt-html/load.h"

#include "base/diag.h"
#include "dmt-html/trend.h"

/* Beyond this many, one table with a source column is easier to read than a chapter for each. */
enum { MOST_CHAPTERS = 64 };
enum { MOST_WHOLE_HEAPS = 8 };

/* The tables of one file, or of one run of a reader. */
struct table_batch {
    struct buffer origin;
    size_t first_chapter, first_sheet, table_count;
    struct names profiles; /* each is a source and a benchmark */
    uint64_t row_count;
    bool has_functions, has_picture;
};

struct page_loader {
    struct row_sink sink;
    struct book *book;
    const struct source *source;
    struct chapter *side; /* takes all rows, unless it is NULL */
    struct table_batch batch;
    struct buffer scratch;

    /* About the current table. */
    struct header header; /* with the chosen cost first */
    int cost_column;      /* where that was */
    struct cell *cells;   /* room for a row in that order, before and after renaming */
    uint64_t table;
    enum table_kind kind; /* TABLE_OTHER unless it goes into the model, or is the meta table */
    struct sheet *sheet;  /* NULL if only the model needs its rows */
    int profile_columns[2], thread_column, snapshot_column;
    struct filter_settings on_names;
    struct filter on_stacks; /* which the source leaves to us */
};

static enum table_kind use_of(const struct header *header)
{
    const enum table_kind kind = table_kind(header);
    const bool is_by_part = header_has(header, "tid") || header_has(header, "part");

    if (kind == TABLE_META || kind == TABLE_CALLS)
        return kind;
    if (header->columns[0].role != ROLE_COST || header_column(header, "delta") == 0)
        return TABLE_OTHER;
    if (kind == TABLE_FUNCTIONS || (kind == TABLE_LINES && header_has(header, "file function")))
        return is_by_part || header_has(header, "thread") ? TABLE_OTHER : kind;
    return kind == TABLE_STACKS ? kind : TABLE_OTHER;
}

/* A lone table of several sources is there to compare them, unless it makes a picture. */
static bool wants_chapters(const struct page_loader *loader)
{
    const struct table_batch *batch = &loader->batch;

    return batch->profiles.count == 1 || batch->first_sheet == loader->book->sheet_count ||
           (batch->profiles.count <= MOST_CHAPTERS &&
            (batch->table_count > 1 ||
             (batch->has_picture && batch->row_count > batch->profiles.count)));
}

static void add_all_rows(struct chapter *chapter, const struct sheet *sheet, bool by_source)
{
    const int source = by_source ? header_column(&sheet->header, "source") : NO_COLUMN;

    for (size_t i = 0; i < sheet->rows.count; i++) {
        const struct cell *row = sheet->rows.rows[i].cells;

        if (source == NO_COLUMN || span_equal(cell_text_at(row, source), chapter->source))
            slice_add(chapter_slice(chapter, sheet), row);
    }
}

/* A reader writes every view that it is asked for, also one that its input lacks. */
static void add_empty_sheet(struct chapter *chapter, const struct sheet *sheet, bool is_alone)
{
    struct slice *functions = &chapter_scope(chapter, SPAN(""))->function_rows;

    if (use_of(&sheet->header) == TABLE_FUNCTIONS && !functions->sheet && !chapter->division)
        functions->sheet = sheet;
    else if (header_column(&sheet->header, "delta") == 0 || is_alone)
        chapter_slice(chapter, sheet);
}

/* A row of meta names no benchmark, and goes to each chapter of its source. */
static void end_batch(struct page_loader *loader)
{
    struct book *book = loader->book;
    struct table_batch *batch = &loader->batch;
    bool is_trend = false;

    for (size_t i = batch->first_sheet; i < book->sheet_count && !loader->source->probe.reader; i++)
        is_trend |= is_trend_sheet(book->sheets[i]);

    const bool is_whole =
        !loader->side && (!batch->profiles.count || is_trend || !wants_chapters(loader));

    if (is_whole && batch->table_count) {
        book_drop_chapters(book, batch->first_chapter);
        book_add_chapter(book, buffer_span(&batch->origin), SPAN(""));
    } else if (batch->profiles.count > MOST_CHAPTERS) {
        book->left_out += batch->profiles.count - MOST_CHAPTERS;
    }
    for (size_t i = batch->first_chapter; i < book->count; i++) {
        for (size_t j = batch->first_sheet; j < book->sheet_count; j++) {
            const struct sheet *sheet = book->sheets[j];

            if (!sheet->rows.count)
                add_empty_sheet(book->chapters[i], sheet, batch->table_count == 1);
            else if (is_whole || sheet->kind == TABLE_META)
                add_all_rows(book->chapters[i], sheet, !is_whole && batch->profiles.count > 1);
        }
    }
    if (is_whole && is_trend)
        add_trend_of_tables(book, book->chapters[batch->first_chapter]);
    buffer_free(&batch->origin);
    names_free(&batch->profiles);
    *batch = (struct table_batch){.first_chapter = book->count, .first_sheet = book->sheet_count};
}

/* A table that comes again, as where files were joined, goes on. */
static struct sheet *sheet_for(struct page_loader *loader, const struct header *header)
{
    struct book *book = loader->book;

    for (size_t i = loader->batch.first_sheet; i < book->sheet_count; i++)
        if (header_equal(&book->sheets[i]->header, header))
            return book->sheets[i];
    return book_add_sheet(book, header);
}

/* All that follows takes a table's first column for its cost. Counts of calls will not do. */
static const struct header *put_cost_first(struct page_loader *loader, const struct header *given)
{
    const char *name = loader->book->cost;
    const int cost = name ? header_cost(given, name) : NO_COLUMN;
    const bool is_found = cost != NO_COLUMN && given->columns[cost].role == ROLE_COST &&
                          given->columns[0].role == ROLE_COST &&
                          !span_ends(span_of(name), "calls") &&
                          table_kind(given) != TABLE_SNAPSHOTS;

    header_free(&loader->header);
    loader->header = header_copy(given);
    loader->cost_column = is_found ? cost : 0;
    loader->cells = erealloc(loader->cells, 2 * given->count, sizeof *loader->cells);
    loader->book->has_cost |= is_found;

    struct column *columns = loader->header.columns;
    const struct column first = columns[0];

    columns[0] = columns[loader->cost_column];
    columns[loader->cost_column] = first;
    return &loader->header;
}

static const struct cell *reorder(const struct page_loader *loader, const struct cell *row,
                                  size_t slot)
{
    struct cell *copy = loader->cells + slot * loader->header.count;

    if (!loader->cost_column)
        return row;
    memcpy(copy, row, loader->header.count * sizeof *row);
    copy[0] = row[loader->cost_column];
    copy[loader->cost_column] = row[0];
    return copy;
}

static bool begin(struct row_sink *sink, const struct source *source, const struct header *given)
{
    struct page_loader *loader = (struct page_loader *)sink;
    const struct header *header = put_cost_first(loader, given);
    struct table_batch *batch = &loader->batch;
    const enum table_kind kind = loader->kind = use_of(header);

    if (!loader->side && !span_equal(source->in->source, buffer_span(&batch->origin)))
        end_batch(loader);
    buffer_set(&batch->origin, source->in->source);
    batch->table_count++;
    batch->has_functions |= kind == TABLE_FUNCTIONS;
    batch->has_picture |=
        header_has(header, "instruction") || header_has(header, "total_bytes time");
    loader->table++;
    loader->sheet = kind == TABLE_STACKS || (kind == TABLE_CALLS && batch->has_functions)
                        ? NULL
                        : sheet_for(loader, header);
    loader->profile_columns[0] = header_column(header, "source");
    loader->profile_columns[1] = header_column(header, "benchmark");
    loader->thread_column =
        kind == TABLE_STACKS && !loader->side ? header_column(header, "thread") : NO_COLUMN;
    loader->snapshot_column = kind == TABLE_OTHER ? NO_COLUMN : header_column(header, "snapshot");
    filter_close(&loader->on_stacks);
    filter_open(&loader->on_stacks, &loader->on_names, header);
    loader->on_stacks.is_active &= header_has(header, "stack");
    return true;
}

/* NULL beyond MOST_CHAPTERS. */
static struct chapter *chapter_of(struct page_loader *loader, const struct cell *cells)
{
    struct table_batch *batch = &loader->batch;
    const struct span source = cell_text_at(cells, loader->profile_columns[0]);
    const struct span benchmark = cell_text_at(cells, loader->profile_columns[1]);
    const size_t count = batch->profiles.count;

    buffer_set(&loader->scratch, source);
    put_char(&loader->scratch, '\0');
    put_span(&loader->scratch, benchmark);

    const uint32_t id = names_add(&batch->profiles, buffer_span(&loader->scratch));

    batch->row_count++;
    if (id == count && id < MOST_CHAPTERS)
        book_add_chapter(loader->book, source.size ? source : buffer_span(&batch->origin),
                         benchmark);
    return id < MOST_CHAPTERS ? loader->book->chapters[batch->first_chapter + id] : NULL;
}

static struct page_scope *scope_of(struct page_loader *loader, struct chapter *chapter,
                                   const struct cell *cells, int column)
{
    const struct cell label = cell_at(cells, column);

    if (label.kind != CELL_EMPTY)
        chapter->division = column == loader->snapshot_column ? BY_SNAPSHOT : BY_THREAD;
    return chapter_scope(chapter,
                         label.kind ? cell_plain_text(&label, &loader->scratch) : SPAN(""));
}

static void pass_on(const struct page_loader *loader, struct relay *relay, const struct cell *cells,
                    const struct cell *unrenamed)
{
    if (relay->table != loader->table)
        relay->takes_rows = relay->sink->begin(relay->sink, loader->source, &loader->header);
    relay->table = loader->table;
    if (relay->takes_rows)
        relay->sink->add(relay->sink, cells, unrenamed);
    relay->cost += loader->kind == TABLE_CALLS ? 0 : number_at(cells, 0);
}

/* Returns the scope's slice if the row belongs there, and NULL if it is the chapter's. */
static struct slice *add_to_scope(struct page_loader *loader, struct chapter *chapter,
                                  const struct cell *cells, const struct cell *unrenamed)
{
    struct page_scope *scope = scope_of(loader, chapter, cells, loader->snapshot_column);
    const bool is_line = loader->kind == TABLE_LINES;
    struct slice *slice = is_line ? &scope->line_rows : &scope->function_rows;

    if (loader->kind == TABLE_STACKS) {
        pass_on(loader, &scope->relays[TO_STACKS], cells, unrenamed);
        if (!scope->id && cell_at(cells, loader->thread_column).kind)
            pass_on(loader,
                    &scope_of(loader, chapter, cells, loader->thread_column)->relays[TO_STACKS],
                    cells, unrenamed);
    } else if (loader->kind == TABLE_CALLS) {
        pass_on(loader, &scope->relays[TO_GRAPH], cells, unrenamed);
    } else if (!slice->sheet || slice->sheet == loader->sheet) {
        slice->sheet = loader->sheet;
        pass_on(loader, &scope->relays[is_line ? TO_LINES : TO_GRAPH], cells, unrenamed);
        return slice;
    }
    return NULL;
}

/* The model takes all rows, so that its shares and calls do not depend on the filters. */
static void add(struct row_sink *sink, const struct cell *cells, const struct cell *unrenamed)
{
    struct page_loader *loader = (struct page_loader *)sink;

    cells = reorder(loader, cells, 0);
    unrenamed = reorder(loader, unrenamed, 1);

    const bool is_kept = loader->sheet && loader->source->is_chosen &&
                         (!loader->on_stacks.is_active || filter_keeps(&loader->on_stacks, cells));
    const struct cell *row = is_kept ? sheet_add(loader->sheet, cells) : NULL;
    struct chapter *chapter = loader->kind == TABLE_META ? NULL
                              : loader->side             ? loader->side
                                                         : chapter_of(loader, cells);
    struct slice *slice = chapter && loader->kind != TABLE_OTHER
                              ? add_to_scope(loader, chapter, cells, unrenamed)
                              : NULL;

    if (row && (slice || (chapter && !loader->side)))
        slice_add(slice ? slice : chapter_slice(chapter, loader->sheet), row);
}

static void load(struct book *book, struct chapter *side, struct source *source,
                 struct question question)
{
    const struct filter_settings *filter = &book->command->settings->filter;
    struct page_loader loader = {{begin, add, .takes_all_rows = true},
                                 book,
                                 source,
                                 side,
                                 {.first_chapter = book->count, .first_sheet = book->sheet_count},
                                 .on_names = {filter->match, .exclude = filter->exclude}};

    question.late = "match exclude where";
    source_read(source, question,
                (struct row_sink *const[]){&loader.sink, &book->facts.sink, NULL});
    end_batch(&loader);
    filter_close(&loader.on_stacks);
    buffer_free(&loader.scratch);
    header_free(&loader.header);
    free(loader.cells);
    source_close(source);
}

/*
 * A reader whose calls say more than its stacks may fold those, where there are too many to hand
 * over quickly. The whole profile's tables stay exact, and a thread's say what they lack.
 */
static struct question question_for(const struct command *command, const struct source *source)
{
    const bool has_view = command_has(command, "view");
    /* A page of many heaps has no room for all their snapshots, nor has memory. */
    const bool is_one_of_many =
        source->probe.has_members || command->operand_count > MOST_WHOLE_HEAPS;
    const bool may_fold =
        !has_view && source_provides(source, MAY_LACK_STACKS) && !command_has(command, "min-share");

    return (struct question){
        .options = {"qualified", has_view || is_one_of_many ? NULL : "snapshot=all",
                    /* A reader may refuse this where there are no functions. */
                    !has_view || command_lists(command, "view", "functions") ? "inclusive" : NULL,
                    may_fold ? "fold-beyond=100000" : NULL, may_fold ? "min-share=0.05" : NULL,
                    has_view ? NULL : "call-objects"}};
}

void load_operands(struct book *book)
{
    const struct command *command = book->command;
    const struct reader_info *reader = NULL;
    bool are_alike = true;
    struct source source;

    book->cost = command_has(command, "cost") ? command_value(command, "cost") : NULL;
    source_start(&source, command, KEPT_BY_PAGE);
    for (size_t i = 0; i == 0 || i < command->operand_count; i++) {
        if (!source_open(&source, command->operand_count ? command->operands[i] : "-"))
            continue;
        are_alike &= source.probe.reader && (!reader || reader == source.probe.reader);
        reader = source.probe.reader;
        load(book, NULL, &source, question_for(command, &source));
    }
    source_finish(&source);
    if (book->cost && !book->has_cost && diag_status() == STATUS_DONE)
        usage_error("--cost: the input has no cost %s that a page can be made of", book->cost);
    if (are_alike)
        add_trend_of_profiles(book);
}

void load_side(struct book *book, struct chapter *chapter, const char *operand,
               struct span snapshot)
{
    struct buffer option = {0};
    struct source source;

    put_format(&option, "snapshot=%.*s", SPAN_QUOTE(snapshot));
    source_start(&source, book->command, KEPT_BY_PAGE " cost by view snapshot strict");
    if (source_open(&source, operand))
        load(book, chapter, &source,
             (struct question){.options = {"quiet", "inclusive", "call-objects",
                                           snapshot.size ? option.data : NULL}});
    source_mark_applied(&source, "match exclude where thread own time hide focus");
    source_finish(&source);
    buffer_free(&option);
}
