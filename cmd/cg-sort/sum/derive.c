#include "cg-sort/sum/derive.h"

#include "cg-sort/sum/plan.h"

#include "text/lex.h"
#include "text/measure.h"

struct derivation {
    struct summary *summary;
    struct input *in;
    struct group *sums; /* by all labels; to it, the inclusive costs are plain ones */
    size_t name_count;  /* a function, or a caller and a callee */

    /* The current table: own costs (but for calls), inclusive costs, names, other labels. */
    struct header header;
    int *places; /* of those columns in the table of stacks */
    size_t first_inclusive, first_name;
    int stack_column;
    struct cell *cells;

    struct names seen;  /* names, and pairs of them as they stand in a stack */
    uint64_t *last_row; /* that each was seen in */
    size_t capacity;
    uint64_t row;
    struct buffer frames;
};

bool can_derive(const struct summary *summary, const struct header *header)
{
    const struct choices *choices = summary->choices;

    if (!header_has(header, "stack") || header_has(header, "function") ||
        list_has(choices->by, "stack"))
        return false;
    return is_view(summary, CALLS) ||
           (is_view(summary, FUNCTIONS) &&
            (choices->has_view || choices->is_inclusive || list_has(choices->by, "function")));
}

struct derivation *derivation_open(struct summary *summary, struct input *in)
{
    struct derivation *derivation = emalloc(sizeof *derivation);

    *derivation = (struct derivation){summary, in, group_open(GROUP_BY_ALL),
                                      .name_count = is_view(summary, CALLS) ? 2 : 1};
    return derivation;
}

static void add_columns(struct derivation *derivation, const struct header *stacks,
                        enum column_role role, const char *prefix)
{
    struct header *header = &derivation->header;

    for (int i = 0; i < (int)stacks->count; i++) {
        const char *name = stacks->columns[i].name;

        if (stacks->columns[i].role != role || i == derivation->stack_column)
            continue;
        derivation->places[header->count] = i;
        if (prefix)
            header_add_event(header, prefix, span_of(cost_name(name)), "");
        else
            header_add(header, span_of(name));
        header->columns[header->count - 1].role = role;
    }
}

bool derivation_begin_table(struct derivation *derivation, const struct header *stacks)
{
    const bool is_of_calls = derivation->name_count == 2;
    struct header *header = &derivation->header;

    header_free(header);
    derivation->stack_column = header_column(stacks, "stack");
    derivation->places = erealloc(derivation->places, 2 * stacks->count + 1, sizeof(int));
    derivation->cells = erealloc(derivation->cells, 2 * stacks->count + 1, sizeof(struct cell));
    if (!is_of_calls)
        add_columns(derivation, stacks, ROLE_COST, NULL);
    derivation->first_inclusive = header->count;
    if (is_of_calls || derivation->summary->choices->is_inclusive)
        add_columns(derivation, stacks, ROLE_COST, "incl_");
    derivation->first_name = header->count;
    header_add_all(header, is_of_calls ? "caller callee" : "function");
    add_columns(derivation, stacks, ROLE_LABEL, NULL);
    return group_begin_table(derivation->sums, header, derivation->in);
}

static bool is_new_in_row(struct derivation *derivation, struct span names)
{
    const size_t count = derivation->seen.count;
    const uint32_t id = names_add(&derivation->seen, names);

    RESERVE(derivation->last_row, derivation->capacity, count + 1);
    if (id < count && derivation->last_row[id] == derivation->row)
        return false;
    derivation->last_row[id] = derivation->row;
    return true;
}

static void add_names(struct derivation *derivation, const struct cell *cells, struct span names,
                      bool is_innermost)
{
    const bool is_new = is_new_in_row(derivation, names);
    struct cell *own = derivation->cells;

    if (!is_innermost && (!is_new || derivation->first_inclusive == derivation->first_name))
        return;
    for (size_t i = 0; i < derivation->header.count; i++) {
        if (i - derivation->first_name < derivation->name_count)
            own[i] = cell_text(lex_until(&names, FRAME_SEPARATOR));
        else
            own[i] = cells[derivation->places[i]];
        if (i < derivation->first_name && own[i].kind == CELL_NUMBER &&
            !(i < derivation->first_inclusive ? is_innermost : is_new))
            own[i].number.units = 0;
    }
    group_add(derivation->sums, own, own);
}

/* Unknown callers are no function, so an invented frame has only the cost that ends in it. */
void derivation_add(struct derivation *derivation, const struct cell *cells)
{
    struct cell stack = cells[derivation->stack_column];
    const char *caller = NULL;

    derivation->row++;
    if (!cell_has_text(&stack))
        stack = cell_stack(SPAN(OTHER_NAME));
    if (!select_frames(&stack, &derivation->summary->settings->stacks, &derivation->frames))
        return;
    for (struct span frames = stack.text; frames.size;) {
        const struct span frame = lex_until(&frames, FRAME_SEPARATOR);

        if (derivation->name_count == 1 && (!frames.size || !is_invented(frame)))
            add_names(derivation, cells, frame, !frames.size);
        else if (derivation->name_count == 2 && caller)
            add_names(derivation, cells, span_between(caller, span_end(frame)), false);
        caller = frame.data;
    }
}

static void hand_over(const struct derivation *derivation)
{
    struct header header = header_copy(group_header(derivation->sums));
    struct cell *cells = ecalloc(header.count, sizeof *cells);

    for (size_t i = 0; i < header.count; i++)
        if (span_starts(span_of(header.columns[i].name), "incl_"))
            header.columns[i].role = ROLE_INCLUSIVE;
    if (summary_begin_table(derivation->summary, &header,
                            derivation->name_count == 2 ? "caller,callee" : "function",
                            derivation->in)) {
        derivation->summary->is_of_stacks = true;
        for (size_t row = 0; row < group_row_count(derivation->sums); row++) {
            group_row(derivation->sums, row, cells);
            summary_add(derivation->summary, cells, cells);
        }
        summary_end_table(derivation->summary);
    }
    header_free(&header);
    free(cells);
}

void derivation_close(struct derivation *derivation, bool is_wanted)
{
    if (is_wanted && group_header(derivation->sums)->count && !group_has_failed(derivation->sums))
        hand_over(derivation);
    group_close(derivation->sums);
    header_free(&derivation->header);
    names_free(&derivation->seen);
    buffer_free(&derivation->frames);
    free(derivation->places);
    free(derivation->cells);
    free(derivation->last_row);
    free(derivation);
}
