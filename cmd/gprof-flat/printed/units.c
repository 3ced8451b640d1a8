#include "gprof-flat/printed/units.h"

#include "base/limits.h"
#include "text/lex.h"

static void set_dimension(struct printed_report *report, struct span word)
{
    word = span_trim(word);
    for (size_t i = 0; i < word.size; i++)
        if (word.data[i] < ' ' || word.data[i] > '~')
            return;
    if (word.size)
        report->dimension = arena_copy(&report->arena, word);
}

/* "0.01 seconds." */
void units_from_sample(struct printed_report *report, struct span rest)
{
    struct span period = lex_word(&rest);
    struct decimal value;

    if (lex_scientific(&period, &value) && period.size == 0)
        report->sample_period = value;
    set_dimension(report, lex_until(&rest, '.'));
}

/* "seconds seconds calls ms/call". The first word is cut to fit, so the sample's line is better. */
void units_from_heading(struct units *units, struct printed_report *report, struct span rest)
{
    const struct span dimension = lex_word(&rest);

    /* A heading that was retyped may have lost the word. */
    if (!is_known(report->sample_period) && !is_one_of(dimension, "self calls"))
        set_dimension(report, dimension);

    struct span unit = {0};

    while (rest.size && !span_ends(unit, "/call"))
        unit = lex_word(&rest);
    unit = lex_until(&unit, '/');

    if (unit.size < 2) {
        report->per_call_unit[0] = ' ';
        report->per_call_unit[1] = report->dimension.data[0];
    } else if (unit.size == 2 && is_letter(unit.data[1]) &&
               prefix_exponent(unit.data[0], &report->per_call_exponent)) {
        memcpy(report->per_call_unit, unit.data, unit.size);
    }
    units->self_per_call = units->total_per_call = report->per_call_exponent;
}

bool units_from_multiples(struct units *units, struct span marks, bool is_graph)
{
    int *const flat[] = {&units->cumulative, &units->self, &units->self_per_call,
                         &units->total_per_call};
    int *const graph[] = {&units->graph_self, &units->graph_children};
    const size_t columns = is_graph ? COUNT_OF(graph) : COUNT_OF(flat);
    size_t count = 0;

    for (struct span mark; count < columns && (mark = lex_word(&marks)).size; count++)
        prefix_exponent(mark.data[1], is_graph ? graph[count] : flat[count]);
    return count == columns;
}

static void shift(struct input *in, struct decimal *figure, int exponent)
{
    if (exponent && is_known(*figure) && !decimal_shift(figure, exponent)) {
        input_error(in, BEYOND_COUNT_LIMIT);
        *figure = NO_FIGURE;
    }
}

void units_apply_flat(const struct units *units, struct input *in, struct flat_figures *row)
{
    shift(in, &row->cumulative, units->cumulative);
    shift(in, &row->self, units->self);
    shift(in, &row->self_per_call, units->self_per_call);
    shift(in, &row->total_per_call, units->total_per_call);
}

void units_apply_graph(const struct units *units, struct input *in, struct graph_figures *row)
{
    shift(in, &row->self, units->graph_self);
    shift(in, &row->children, units->graph_children);
}
