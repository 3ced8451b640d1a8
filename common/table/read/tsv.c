#include "table/read/tsv.h"

#include "base/limits.h"
#include "base/memory.h"
#include "table/read/column_type.h"
#include "table/read/field_value.h"
#include "table/read/fields.h"
#include "table/read/find_header.h"
#include "text/lex.h"

enum { SAMPLE_ROWS = 1000, FIRST_LOOK = 4096, MOST_BAD_ROWS = 10 };

struct tsv {
    struct input *in;
    const char *columns;
    char separator;
    struct header header;
    struct buffer header_line, next_header_line;
    enum { BEFORE_TABLES, IN_TABLE, AT_NEXT_HEADER, AT_END } state;
    bool header_has_moved, is_after_gap;
    bool has_padding; /* a space follows each comma */
    uint64_t bad_rows;
    struct span *fields;
    struct cell *cells;
    struct buffer joined, decoded;
};

struct tsv *tsv_open(struct input *in, const char *columns)
{
    struct tsv *tsv = ecalloc(1, sizeof *tsv);

    tsv->in = in;
    tsv->columns = columns;
    return tsv;
}

/* Returns how many fields the record has, and stores no more than there are columns. */
static size_t split(struct tsv *tsv, struct span record)
{
    size_t count = 0;

    for (bool has_more = true; has_more; count++) {
        struct span field;

        if (tsv->has_padding)
            lex_char(&record, ' ');
        has_more = lex_field(&record, tsv->separator, &field);
        if (count < tsv->header.count)
            tsv->fields[count] = field;
        else if (!has_more && field.size == 0)
            break; /* a separator at the end of the line */
    }
    return count;
}

/* Decides which columns of unknown meaning are labels. */
static void sample_rows(struct tsv *tsv)
{
    struct column_votes *votes = ecalloc(tsv->header.count, sizeof *votes);
    size_t offset = 0;
    struct span line;

    for (int rows = 0; rows < SAMPLE_ROWS && peek_line(tsv->in, &offset, &line);) {
        if (span_equal(line, buffer_span(&tsv->header_line)))
            continue;
        if (header_likeness(line, tsv->separator) == HEADER_SURE && !tsv->header_has_moved)
            break;
        if (split(tsv, line) != tsv->header.count)
            continue;
        rows++;
        for (size_t i = 0; i < tsv->header.count; i++)
            votes_add(&votes[i], tsv->fields[i]);
    }
    for (size_t i = 0; i < tsv->header.count; i++)
        votes_judge(&votes[i], &tsv->header.columns[i], i == 0, tsv->in);
    free(votes);
}

static bool start(struct tsv *tsv)
{
    tsv->separator = fields_separator(input_peek(tsv->in, FIRST_LOOK));
    if (tsv->columns) {
        for (const char *byte = tsv->columns; *byte; byte++)
            put_char(&tsv->next_header_line, (char)(*byte == ',' ? tsv->separator : *byte));
        return true;
    }

    struct header_search search = {tsv->in, tsv->separator, &tsv->next_header_line, false};

    if (find_first_header(&search)) {
        tsv->header_has_moved = search.header_has_moved;
        return true;
    }
    input_error_at(tsv->in, 1, "the table has no header line; name its columns with --columns A,B");
    return false;
}

static bool check_header(const struct tsv *tsv)
{
    const bool is_next_line =
        tsv->state == BEFORE_TABLES && !tsv->header_has_moved && !tsv->columns;
    const uint64_t line = tsv->in->line + is_next_line;

    if (tsv->header.count > LIMIT_COLUMNS) {
        input_error_at(tsv->in, line, BEYOND_COLUMN_LIMIT);
        return false;
    }
    for (size_t i = 0; i < tsv->header.count; i++) {
        const char *name = tsv->header.columns[i].name;

        if (header_column(&tsv->header, name) != (int)i) {
            input_error_at(tsv->in, line, "two columns are named %s", name);
            return false;
        }
    }
    return tsv->header.count != 0;
}

const struct header *tsv_next_table(struct tsv *tsv)
{
    while (tsv_next_row(tsv))
        continue;
    if (tsv->state == AT_END || (tsv->state == BEFORE_TABLES && !start(tsv))) {
        tsv->state = AT_END;
        return NULL;
    }
    buffer_set(&tsv->header_line, buffer_span(&tsv->next_header_line));
    header_free(&tsv->header);
    header_parse(&tsv->header, buffer_span(&tsv->header_line), tsv->separator);
    tsv->state = check_header(tsv) ? IN_TABLE : AT_END;
    if (tsv->state == AT_END)
        return NULL;
    tsv->is_after_gap = false;
    tsv->fields = erealloc(tsv->fields, tsv->header.count, sizeof *tsv->fields);
    tsv->cells = erealloc(tsv->cells, tsv->header.count, sizeof *tsv->cells);
    tsv->has_padding =
        tsv->separator != '\t' &&
        span_find(buffer_span(&tsv->header_line), (const char[]){tsv->separator, ' ', '\0'});
    sample_rows(tsv);
    return &tsv->header;
}

/* A line, or in CSV the lines that a quoted field spans. */
static bool next_record(struct tsv *tsv, struct span *record)
{
    if (!input_line(tsv->in, record))
        return false;
    if (tsv->separator == '\t' || !span_find_byte(*record, '"') ||
        !fields_are_open(*record, tsv->separator))
        return true;

    const uint64_t first_line = tsv->in->line;

    buffer_set(&tsv->joined, *record);
    for (struct span line; tsv->joined.size <= LIMIT_LINE_BYTES && input_line(tsv->in, &line);) {
        size_t quotes = 0;

        put_char(&tsv->joined, '\n');
        put_span(&tsv->joined, line);
        for (size_t i = 0; i < line.size; i++)
            quotes += line.data[i] == '"';
        *record = buffer_span(&tsv->joined);
        if (quotes % 2)
            return true;
    }
    input_error_at(tsv->in, first_line, "a quoted field does not end within the limit of 64 MiB");
    return false;
}

/* 1.234 is over a thousand in a column of whole numbers, and where semicolons split the fields. */
static bool has_thousands_point(const struct tsv *tsv, size_t column)
{
    const struct span name = span_of(tsv->header.columns[column].name);

    return may_have_thousands_point(&tsv->cells[column]) &&
           (span_ends(name, "bytes") || span_ends(name, "calls") ||
            (tsv->separator == ';' && tsv->header.columns[column].meaning == MEANS_UNKNOWN));
}

static bool decode_cost(struct tsv *tsv, size_t column)
{
    return decode_number(tsv->fields[column], &tsv->cells[column]) &&
           !has_thousands_point(tsv, column);
}

/* Returns the first column whose field is not the number it should be, or NO_COLUMN. */
static int decode_fields(struct tsv *tsv, struct span record)
{
    const bool is_plain = tsv->separator == '\t' && !span_find_byte(record, '\\');

    /* Decoding never lengthens a field, so the text of earlier cells stays where it is. */
    tsv->decoded.size = 0;
    buffer_reserve(&tsv->decoded, 2 * record.size + 1);
    for (size_t i = 0; i < tsv->header.count; i++) {
        const struct column *column = &tsv->header.columns[i];
        const struct span field = tsv->fields[i];

        if (column->role != ROLE_LABEL) {
            if (!decode_cost(tsv, i))
                return (int)i;
        } else if (is_plain && column->meaning != MEANS_STACK && lex_peek(field) != '"') {
            tsv->cells[i] = decode_plain_label(field, column->meaning);
        } else {
            tsv->cells[i] =
                decode_label(field, column->meaning,
                             tsv->separator == '\t' ? ESCAPE_TSV : ESCAPE_CSV, &tsv->decoded);
        }
    }
    return NO_COLUMN;
}

/* The usual row: whole counts, and labels with nothing to decode. False leaves it to the rest. */
static bool take_plain_row(struct tsv *tsv, struct span record)
{
    const struct column *columns = tsv->header.columns;
    struct cell *cells = tsv->cells;

    if (tsv->separator != '\t' || !split_plain_line(record, tsv->fields, tsv->header.count))
        return false;
    tsv->decoded.size = 0;
    for (size_t i = 0; i < tsv->header.count; i++) {
        struct span field = tsv->fields[i], rest = field;
        int64_t count = 0;

        if (columns[i].meaning == MEANS_STACK)
            cells[i] = decode_plain_stack(field, &tsv->decoded);
        else if (columns[i].role == ROLE_LABEL)
            cells[i] = columns[i].meaning < MEANS_STACK
                           ? cell_text(field)
                           : decode_plain_label(field, columns[i].meaning);
        else if (lex_count(&rest, &count) && rest.size == 0)
            cells[i] = cell_count(count);
        else if (!decode_cost(tsv, i))
            return false;
    }
    return true;
}

/* Handles a line that is a header rather than a row. */
static bool take_header(struct tsv *tsv, struct span line)
{
    const enum header_likeness likeness = header_likeness(line, tsv->separator);
    struct header header = {0};

    if (likeness == HEADER_NOT || (likeness == HEADER_POSSIBLE && !tsv->is_after_gap))
        return false;
    header_parse(&header, line, tsv->separator);
    if (header_equal(&header, &tsv->header)) {
        tsv->is_after_gap = false;
    } else if (tsv->header_has_moved) {
        input_error(tsv->in, "tables with different columns were sorted together");
        tsv->state = AT_END;
    } else {
        buffer_set(&tsv->next_header_line, line);
        tsv->state = AT_NEXT_HEADER;
    }
    header_free(&header);
    return true;
}

static void report_bad_row(struct tsv *tsv, size_t field_count, int column)
{
    if (++tsv->bad_rows > MOST_BAD_ROWS)
        return;
    if (column == NO_COLUMN)
        input_error(tsv->in, "%zu field%s under a header of %zu; a title or a note is no row",
                    field_count, field_count == 1 ? "" : "s", tsv->header.count);
    else
        input_error(tsv->in, "column %s: '%.*s' %s", tsv->header.columns[column].name,
                    SPAN_QUOTE(tsv->fields[column]), why_not_a_number(tsv->fields[column]));
    if (tsv->bad_rows == MOST_BAD_ROWS)
        input_error(tsv->in, "further bad rows are left out without a message");
}

const struct cell *tsv_next_row(struct tsv *tsv)
{
    for (struct span record; tsv->state == IN_TABLE;) {
        if (!next_record(tsv, &record)) {
            tsv->state = AT_END;
        } else if (is_empty_row(record, tsv->separator)) {
            tsv->is_after_gap = true;
        } else if (span_equal(record, buffer_span(&tsv->header_line))) {
            tsv->is_after_gap = false;
        } else if (!tsv->is_after_gap && take_plain_row(tsv, record)) {
            return tsv->cells;
        } else if (!tsv->is_after_gap || !take_header(tsv, record)) {
            const size_t count = split(tsv, record);
            const int bad = count == tsv->header.count ? decode_fields(tsv, record) : NO_COLUMN;

            tsv->is_after_gap = false;
            if (count == tsv->header.count && bad == NO_COLUMN)
                return tsv->cells;
            if (!take_header(tsv, record))
                report_bad_row(tsv, count, bad);
        }
    }
    return NULL;
}

void tsv_close(struct tsv *tsv)
{
    header_free(&tsv->header);
    buffer_free(&tsv->header_line);
    buffer_free(&tsv->next_header_line);
    buffer_free(&tsv->joined);
    buffer_free(&tsv->decoded);
    free(tsv->fields);
    free(tsv->cells);
    free(tsv);
}
