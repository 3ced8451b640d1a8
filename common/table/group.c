#include "table/group.h"

#include "base/diag.h"
#include "base/limits.h"
#include "collections/pairs.h"
#include "table/sum_rules.h"
#include "table/sums.h"
#include "text/lex.h"

/* A bit in the id of a row's numbers: the rest is their place in group->numbers. */
#define LISTED 0x80000000U

struct row_state {
    bool is_filled, is_merged, is_whole_cycle;
};

struct group {
    const char *by;
    struct header header; /* `width` costs, then the labels */
    size_t width;
    bool has_fixed_labels, has_failed;

    /*
     * A row's labels are packed in two parts: the numbers among them, and the others with a 0 in
     * each number's place. So the lines of a function share its names.
     */
    struct pairs rows; /* of ids in those two; NO_ID without numbers */
    struct names texts, numbers;
    struct sums sums;
    struct row_state *states;
    size_t capacity, last_row;
    struct provenance *provenances; /* up to the last row that has one */
    size_t provenance_count, provenance_capacity;

    struct input *in;
    struct cell source; /* for a table without that column */
    int *places;        /* of each of our columns in the current table, or NO_COLUMN */
    int function_column;
    bool keeps_cycles; /* in rows of their own */
    struct sum_rules rules;
    struct buffer text_key, number_key;
};

struct group *group_open(const char *by)
{
    struct group *group = ecalloc(1, sizeof *group);

    group->by = by;
    return group;
}

struct group *group_open_fixed(const char *by)
{
    struct group *group = group_open(by);

    group->has_fixed_labels = true;
    return group;
}

void group_close(struct group *group)
{
    header_free(&group->header);
    pairs_free(&group->rows);
    names_free(&group->texts);
    names_free(&group->numbers);
    sums_free(&group->sums);
    free(group->states);
    free(group->provenances);
    free(group->places);
    sum_rules_free(&group->rules);
    buffer_free(&group->text_key);
    buffer_free(&group->number_key);
    free(group);
}

static bool is_default_label(const struct column *column)
{
    return column->role == ROLE_LABEL && strcmp(column->name, "source") != 0;
}

static void add_label(struct header *labels, struct span name)
{
    if (header_find(labels, name) == NO_COLUMN)
        header_add_label(labels, name);
}

static struct header choose_labels(const char *by, const struct header *table)
{
    struct header labels = {0};
    const bool takes_all = by && strcmp(by, GROUP_BY_ALL) == 0;

    for (struct span rest = span_of(by && !takes_all ? by : ""); rest.size;)
        add_label(&labels, lex_until(&rest, ','));
    for (size_t i = 0; i < table->count; i++)
        if (takes_all ? table->columns[i].role == ROLE_LABEL
                      : !by && is_default_label(&table->columns[i]))
            add_label(&labels, span_of(table->columns[i].name));
    return labels;
}

static bool refuse_table(struct input *in, const struct header *table, const char *before,
                         const char *name, const char *after)
{
    struct buffer columns = {0};

    put_header(&columns, table, " ");
    input_error_at(in, 0, "%s%s%s; its columns are %s", before, name, after,
                   buffer_string(&columns));
    buffer_free(&columns);
    return false;
}

/* A column that a user added may be grouped by although it holds numbers: a year, say. */
static bool has_labels(const struct header *table, const struct header *labels, struct input *in)
{
    for (size_t i = 0; i < labels->count; i++) {
        const char *name = labels->columns[i].name;
        const int place = header_column(table, name);

        if (labels->columns[i].role != ROLE_LABEL)
            continue;
        if (place == NO_COLUMN ? strcmp(name, "source") != 0
                               : table->columns[place].meaning == MEANS_NUMBER)
            return refuse_table(in, table, "the table has no label ", name, " to group by");
    }
    return true;
}

static bool agrees_with_earlier(const struct group *group, const struct header *table,
                                struct input *in)
{
    for (size_t i = 0; i < table->count; i++) {
        const struct column *column = &table->columns[i];
        const int ours = header_column(&group->header, column->name);

        if (ours != NO_COLUMN && (size_t)ours < group->width && column->role == ROLE_LABEL)
            return refuse_table(in, table, "", column->name,
                                " holds text here, and numbers earlier");
        if (ours == NO_COLUMN && !group->by && is_default_label(column))
            return refuse_table(in, table, "earlier tables have no label ", column->name,
                                ", so choose labels with --by");
    }
    return true;
}

/* A later table's new event follows the other events, and its inclusive cost theirs. */
static void add_cost(struct group *group, const struct column *column, bool is_first_table)
{
    struct header *header = &group->header;
    size_t place = group->width;

    for (size_t i = 0; i < group->width && !is_first_table; i++)
        if (header->columns[i].role == column->role &&
            header->columns[i].meaning == column->meaning)
            place = i + 1;
    header_add(header, span_of(column->name));

    const struct column added = header->columns[header->count - 1];

    memmove(&header->columns[place + 1], &header->columns[place],
            (header->count - 1 - place) * sizeof added);
    header->columns[place] = added;
    header->columns[place].role = column->role;
    sums_insert_column(&group->sums, place);
    group->width++;
}

bool group_begin_table(struct group *group, const struct header *header, struct input *in)
{
    const bool is_first = !group->places;

    if (group->header.count > LIMIT_COLUMNS)
        return false;
    if (is_first) {
        header_free(&group->header);
        group->header = choose_labels(group->by, header);
    }
    if (!has_labels(header, &group->header, in) || !agrees_with_earlier(group, header, in))
        return false;
    for (size_t i = 0; i < header->count; i++)
        if (header->columns[i].role != ROLE_LABEL &&
            !header_has(&group->header, header->columns[i].name))
            add_cost(group, &header->columns[i], is_first);
    if (group->header.count > LIMIT_COLUMNS) {
        input_error_at(in, 0, "the tables together have " BEYOND_COLUMN_LIMIT);
        group->has_failed = true;
        return false;
    }
    group->places = erealloc(group->places, group->header.count, sizeof *group->places);
    for (size_t i = 0; i < group->header.count; i++)
        group->places[i] = header_column(header, group->header.columns[i].name);
    group->function_column = header_column(header, "function");
    group->keeps_cycles =
        header_has(&group->header, "function") || header_has(&group->header, "index");
    group->in = in;
    group->source = cell_text(in ? in->source : SPAN(""));
    sum_rules_begin_table(&group->rules, header, &group->header, group->source.text);
    return true;
}

static void add_row(struct group *group, size_t row)
{
    RESERVE(group->states, group->capacity, row + 1);
    group->states[row] = (struct row_state){0};
    sums_add_row(&group->sums);
}

static struct provenance provenance_of(const struct group *group, size_t row)
{
    return row < group->provenance_count ? group->provenances[row] : NO_PROVENANCE;
}

static enum objection admit(struct group *group, size_t row, bool is_new, const struct cell *cells)
{
    struct provenance sum = provenance_of(group, row);
    const enum objection objection = sum_rules_admit(&group->rules, &sum, cells);

    if (sum_rules_admit_inclusive(&group->rules, &sum, is_new, cells) || group->rules.is_needed) {
        RESERVE(group->provenances, group->provenance_capacity, row + 1);
        while (group->provenance_count <= row)
            group->provenances[group->provenance_count++] = NO_PROVENANCE;
    }
    if (row < group->provenance_count)
        group->provenances[row] = sum;
    return objection;
}

/* What will be left empty cannot overflow. */
static bool add_costs(struct group *group, size_t row, const struct cell *cells)
{
    for (size_t i = 0; i < group->width; i++)
        if (group->places[i] != NO_COLUMN && cells[group->places[i]].kind == CELL_NUMBER &&
            !sums_add(&group->sums, row, i, cells[group->places[i]].number) &&
            group_cost(group, row, i).kind != CELL_EMPTY)
            return false;
    return true;
}

static bool is_number(const struct cell *label)
{
    return label->kind == CELL_NUMBER || label->kind == CELL_ADDRESS;
}

static void pack_label(struct group *group, const struct cell *label)
{
    static const struct cell stand_in = {.kind = CELL_NUMBER};

    put_packed_cells(&group->text_key, is_number(label) ? &stand_in : label, 1);
    if (is_number(label))
        put_packed_cells(&group->number_key, label, 1);
}

/* A line's or a stack's number stands for itself. False for other numbers, which are listed. */
static bool is_own_id(struct span numbers, uint32_t *id)
{
    struct cell number;

    *id = NO_ID;
    if (numbers.size == 0)
        return true;
    if (unpack_cells(numbers, &number, 1).size || number.kind != CELL_NUMBER ||
        number.number.scale || (uint64_t)number.number.units >= LISTED)
        return false;
    *id = (uint32_t)number.number.units;
    return true;
}

static size_t row_of(struct group *group, const struct cell *cells)
{
    group->text_key.size = group->number_key.size = 0;
    for (size_t i = group->width; i < group->header.count; i++)
        pack_label(group,
                   group->places[i] == NO_COLUMN ? &group->source : &cells[group->places[i]]);

    uint32_t numbers;

    if (!is_own_id(buffer_span(&group->number_key), &numbers))
        numbers = LISTED | names_add(&group->numbers, buffer_span(&group->number_key));
    return pairs_add(&group->rows, names_add(&group->texts, buffer_span(&group->text_key)),
                     numbers);
}

/* The labels that would keep such rows apart. */
static const char *labels_to_keep(const struct group *group, enum objection objection)
{
    if (objection != OTHER_SHARES)
        return objection == OTHER_SNAPSHOT ? "the column snapshot" : "the column depth";
    return header_has(group->rules.header, "benchmark") ? "source and benchmark"
                                                        : "the column source";
}

bool group_add(struct group *group, const struct cell *cells, const struct cell *unrenamed)
{
    const bool is_cycle = is_whole_cycle(cell_text_at(unrenamed, group->function_column));

    group->last_row = SIZE_MAX;
    if (group->has_failed || (is_cycle && !group->keeps_cycles))
        return !group->has_failed;

    const size_t count = group->rows.count, row = row_of(group, cells);

    if (row == count)
        add_row(group, row);

    struct row_state *state = &group->states[row];
    const enum objection objection = admit(group, row, !state->is_filled, unrenamed);

    group->last_row = row;
    state->is_merged = state->is_filled;
    state->is_filled = true;
    state->is_whole_cycle = is_cycle;
    group->has_failed = objection || !add_costs(group, row, cells);
    if (objection && group->has_fixed_labels)
        input_error(group->in, "%s; %s", objection_text(objection), objection_advice(objection));
    else if (objection)
        input_error(group->in, "%s; keep %s in --by", objection_text(objection),
                    labels_to_keep(group, objection));
    else if (group->has_failed && group->in)
        input_error(group->in, BEYOND_COUNT_LIMIT);
    else if (group->has_failed)
        diag_error(BEYOND_COUNT_LIMIT);
    return !group->has_failed;
}

size_t group_last_row(const struct group *group)
{
    return group->last_row;
}

void group_clear_row(struct group *group, size_t row)
{
    group->states[row] = (struct row_state){0};
    if (row < group->provenance_count)
        group->provenances[row] = NO_PROVENANCE;
    sums_clear_row(&group->sums, row);
}

void group_negate(struct group *group)
{
    if (!group->has_failed && !sums_negate(&group->sums)) {
        group->has_failed = true;
        diag_error(BEYOND_COUNT_LIMIT);
    }
    for (size_t row = 0; row < group->provenance_count; row++)
        group->provenances[row].report = NO_ID;
    for (size_t row = 0; row < group->rows.count; row++)
        group->states[row].is_merged = true;
    sum_rules_forget_reports(&group->rules);
}

bool group_has_failed(const struct group *group)
{
    return group->has_failed;
}

const struct header *group_header(const struct group *group)
{
    static const struct header none;

    return group->places ? &group->header : &none;
}

size_t group_cost_count(const struct group *group)
{
    return group->width;
}

size_t group_row_count(const struct group *group)
{
    return group->rows.count;
}

struct cell group_cost(const struct group *group, size_t row, size_t column)
{
    const enum column_role role = group->header.columns[column].role;

    if ((role == ROLE_RATIO && group->states[row].is_merged) ||
        (role == ROLE_INCLUSIVE && provenance_of(group, row).identity == NO_ID))
        return cell_empty();
    return sums_get(&group->sums, row, column);
}

void group_labels(const struct group *group, size_t row, struct cell *labels)
{
    const struct pair key = group->rows.items[row];
    const size_t count = group->header.count - group->width;
    const bool is_listed = key.second != NO_ID && (key.second & LISTED);
    struct span numbers = is_listed ? group->numbers.items[key.second & ~LISTED] : SPAN("");

    unpack_cells(group->texts.items[key.first], labels, count);
    for (size_t i = 0; i < count; i++)
        if (is_number(&labels[i]) && is_listed)
            numbers = unpack_cells(numbers, &labels[i], 1);
        else if (is_number(&labels[i]))
            labels[i] = cell_count(key.second);
}

void group_row(const struct group *group, size_t row, struct cell *cells)
{
    /* Rows are asked for in sorted order, so each is a miss in the cache; let them overlap. */
    __builtin_prefetch(group->texts.items[group->rows.items[row].first].data);
    for (size_t i = 0; i < group->width; i++) {
        const struct cell cost = group_cost(group, row, i);

        cells[i].kind = cost.kind;
        cells[i].number.units = cost.number.units;
        cells[i].number.scale = cost.number.scale;
    }
    group_labels(group, row, cells + group->width);
}

bool group_row_repeats(const struct group *group, size_t row)
{
    return group->states[row].is_whole_cycle;
}

bool group_find(struct group *group, const struct cell *labels, size_t *row)
{
    group->text_key.size = group->number_key.size = 0;
    for (size_t i = 0; i < group->header.count - group->width; i++)
        pack_label(group, &labels[i]);

    uint32_t numbers;

    if (!is_own_id(buffer_span(&group->number_key), &numbers))
        numbers = LISTED | names_find(&group->numbers, buffer_span(&group->number_key));

    *row =
        pairs_find(&group->rows, names_find(&group->texts, buffer_span(&group->text_key)), numbers);
    return *row != NO_ID;
}
