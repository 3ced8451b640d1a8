#include "prof-diff/side.h"

#include "base/diag.h"
#include "text/lex.h"

/* Addresses move from build to build, so functions that have no other name make one row. */
#define POOL_NAME UNKNOWN_NAME

/* Such labels say when or where a row was recorded, which differs between any two runs. */
static bool is_circumstance(const char *label)
{
    return is_one_of(span_of(label), "source snapshot time time_unit kind tid");
}

static void put_columns(struct buffer *out, const struct header *header, const char *separator,
                        bool (*is_wanted)(const struct column *column))
{
    for (size_t i = 0; i < header->count; i++)
        if (is_wanted(&header->columns[i]))
            put_format(out, "%s%s", out->size ? separator : "", header->columns[i].name);
}

static bool is_cost(const struct column *column)
{
    return column->role != ROLE_LABEL;
}

static bool is_lasting_label(const struct column *column)
{
    return column->role == ROLE_LABEL && !is_circumstance(column->name);
}

static void settle_terms(struct terms *terms, const struct header *header)
{
    if (!terms->has_cost)
        put_string(&terms->cost, header->columns[header_main_cost(header)].name);
    if (!terms->has_by && header_has(header, "function"))
        put_string(&terms->by, "function");
    else if (!terms->has_by && header_has(header, "stack"))
        put_string(&terms->by, "stack");
    else if (!terms->has_by && header_has(header, "caller") && header_has(header, "callee"))
        put_string(&terms->by, "caller,callee");
    else if (!terms->has_by)
        put_columns(&terms->by, header, ",", is_lasting_label);
    terms->has_cost = terms->has_by = true;
}

/* A second view of the same profile would count each cost twice. */
static bool is_first_view(struct side *side, const struct header *header)
{
    struct buffer labels = {0};

    put_columns(&labels, header, " ", is_lasting_label);
    if (!side->group)
        buffer_set(&side->labels, buffer_span(&labels));

    const bool is_first = span_equal(buffer_span(&labels), buffer_span(&side->labels));

    if (!is_first)
        diag_warning(buffer_string(&side->name), "only the first view is compared, not that of %s",
                     buffer_string(&labels));
    buffer_free(&labels);
    return is_first;
}

static bool is_named_in(struct span list, const char *name)
{
    while (list.size)
        if (span_is(lex_until(&list, ','), name))
            return true;
    return false;
}

/* The other costs are left out, so that they cannot overflow or be refused. */
static void project(struct side *side, struct span by, const struct header *header, int cost)
{
    header_free(&side->header);
    side->places = erealloc(side->places, header->count + 1, sizeof *side->places);
    side->cells = erealloc(side->cells, 2 * (header->count + 1), sizeof *side->cells);
    side->places[0] = cost;
    header_add(&side->header, span_of(header->columns[cost].name));
    for (int i = 0; i < (int)header->count; i++) {
        const struct column *column = &header->columns[i];

        if (i == cost || (column->role != ROLE_LABEL && !is_named_in(by, column->name)))
            continue;
        side->places[side->header.count] = i;
        header_add(&side->header, span_of(column->name));
        side->header.columns[side->header.count - 1].role = ROLE_LABEL;
    }
}

bool side_begin_table(struct side *side, struct terms *terms, const struct header *header,
                      struct input *in)
{
    if (side->has_failed || !is_first_view(side, header))
        return false;
    settle_terms(terms, header);
    side->costs.size = 0;
    put_columns(&side->costs, header, ", ", is_cost);

    const int cost = header_find(header, buffer_span(&terms->cost));

    side->has_failed = true;
    if (cost == NO_COLUMN || !is_cost(&header->columns[cost])) {
        diag_error("%s: no cost %s to compare; it has %s", buffer_string(&side->name),
                   buffer_string(&terms->cost),
                   side->costs.size ? buffer_string(&side->costs) : "none");
    } else if (is_named_in(buffer_span(&terms->by), header->columns[cost].name)) {
        usage_error("--by: %s is the cost that is compared", header->columns[cost].name);
    } else {
        project(side, buffer_span(&terms->by), header, cost);
        if (!side->group)
            side->group = group_open(buffer_string(&terms->by));
        side->has_failed = !group_begin_table(side->group, &side->header, in);
    }
    return !side->has_failed;
}

static struct span pooled(struct span name)
{
    struct span rest = name;
    uint64_t address;

    return lex_address(&rest, &address) && rest.size == 0 ? SPAN(POOL_NAME) : name;
}

static struct span pooled_frames(struct buffer *stack, struct span frames)
{
    stack->size = 0;
    while (frames.size) {
        put_span(stack, pooled(lex_until(&frames, FRAME_SEPARATOR)));
        if (frames.size)
            put_char(stack, FRAME_SEPARATOR);
    }
    return buffer_span(stack);
}

void side_add(struct side *side, const struct cell *cells)
{
    const size_t count = side->header.count;
    struct cell *const given = side->cells, *const named = side->cells + count;

    for (size_t i = 0; i < count; i++)
        given[i] = cells[side->places[i]];
    memcpy(named, rename_row(&side->renamer, &side->header, given), count * sizeof *named);
    for (size_t i = 1; i < count; i++) {
        if (named[i].kind == CELL_STACK)
            named[i].text = pooled_frames(&side->stack, named[i].text);
        else if (named[i].kind == CELL_TEXT && side->header.columns[i].meaning == MEANS_FUNCTION)
            named[i].text = pooled(named[i].text);
    }
    if (side->has_failed || group_add(side->group, named, given))
        return;
    side->has_failed = true;
    if (header_has(&side->header, "benchmark"))
        diag_error("try --by function,benchmark, or pick one with --where benchmark=RE or FILE#N");
}

void side_free(struct side *side)
{
    if (side->group)
        group_close(side->group);
    buffer_free(&side->name);
    buffer_free(&side->costs);
    buffer_free(&side->clock);
    buffer_free(&side->labels);
    buffer_free(&side->stack);
    names_free(&side->sources);
    header_free(&side->header);
    renamer_free(&side->renamer);
    free(side->places);
    free(side->cells);
}
