#include "gprof-flat/printed/model.h"

#include "base/limits.h"
#include "text/lex.h"

enum { RECENT_SIZE = 1 << 15 };

struct recent {
    uint32_t index;       /* 0 while empty */
    uint32_t fingerprint; /* of the name */
    uint32_t function;
};

void printed_open(struct printed_report *report, struct input *in, bool keeps_lines)
{
    *report = (struct printed_report){.in = in,
                                      .dimension = SPAN("seconds"),
                                      .sample_period = NO_FIGURE,
                                      .recent = ecalloc(RECENT_SIZE, sizeof *report->recent),
                                      .keeps_lines = keeps_lines,
                                      .first_gap = NO_GAP,
                                      .last_gap = NO_GAP};
}

void printed_close(struct printed_report *report)
{
    arena_free(&report->arena);
    free(report->rows);
    free(report->functions);
    pairs_free(&report->indexes);
    free(report->function_of_index);
    free(report->entries);
    free(report->recent);
    free(report->calls.items);
    free(report->callee_lines.items);
    free(report->lines);
}

static struct row_label copy_label(struct printed_report *report, struct row_label label)
{
    report->has_lines |= split_place(label.name).line != 0;
    label.name = arena_copy(&report->arena, label.name);
    return label;
}

void printed_add_row(struct printed_report *report, const struct flat_figures *figures,
                     struct row_label label)
{
    RESERVE(report->rows, report->row_capacity, report->row_count + 1);
    report->rows[report->row_count++] = (struct flat_row){*figures, copy_label(report, label)};
}

/* Wrapping moves blanks and cropping cuts the end off, so neither makes another name. */
static bool could_be_same(struct span a, struct span b)
{
    if (span_equal(a, b))
        return true;
    for (lex_blanks(&a), lex_blanks(&b); a.size && b.size; lex_blanks(&a), lex_blanks(&b))
        if (lex_take(&a, 1).data[0] != lex_take(&b, 1).data[0])
            return false;
    return true;
}

static uint32_t find_function(const struct printed_report *report, int64_t index)
{
    const uint32_t id = pairs_find(&report->indexes, (uint32_t)index, (uint32_t)(index >> 32));

    return id == NO_ID ? NO_ID : report->function_of_index[id];
}

bool printed_contradicts(const struct printed_report *report, const struct row_label *label)
{
    const uint32_t id = find_function(report, label->index);

    return id != NO_ID && (report->functions[id].has_entry ||
                           !could_be_same(report->functions[id].label.name, label->name));
}

static uint32_t add_function(struct printed_report *report, const struct row_label *label)
{
    const uint32_t id = (uint32_t)report->function_count;

    RESERVE(report->functions, report->function_capacity, report->function_count + 1);
    report->functions[report->function_count++] =
        (struct printed_function){.label = copy_label(report, *label)};
    return id;
}

static uint32_t look_up_function(struct printed_report *report, const struct row_label *label)
{
    const uint32_t known = find_function(report, label->index);

    if (known != NO_ID && could_be_same(report->functions[known].label.name, label->name))
        return known;

    const uint32_t id = add_function(report, label);

    if (label->index) {
        const uint32_t place =
            pairs_add(&report->indexes, (uint32_t)label->index, (uint32_t)(label->index >> 32));

        RESERVE(report->function_of_index, report->index_capacity, report->indexes.count);
        report->function_of_index[place] = id;
    }
    return id;
}

static uint32_t fingerprint(struct span name)
{
    uint64_t first = 0, last = 0;

    if (name.size >= sizeof last) {
        memcpy(&first, name.data, sizeof first);
        memcpy(&last, span_end(name) - sizeof last, sizeof last);
    } else {
        for (size_t i = 0; i < name.size; i++)
            last = last << 8 | (unsigned char)name.data[i];
    }
    return (uint32_t)(((first + name.size) * FIBONACCI_HASH + last) * FIBONACCI_HASH >> 32);
}

/* Every arc names a function, and a full lookup misses the processor's cache five times. */
static uint32_t function_of(struct printed_report *report, const struct row_label *label)
{
    struct recent *recent = &report->recent[label->index % RECENT_SIZE];
    const uint32_t print = fingerprint(label->name);

    if (!label->index || recent->index != label->index || recent->fingerprint != print)
        *recent = (struct recent){(uint32_t)label->index, print, look_up_function(report, label)};
    return recent->function;
}

struct decimal printed_inclusive(const struct printed_report *report,
                                 const struct graph_figures *figures)
{
    struct decimal sum = figures->self;

    if (!is_known(figures->self) || !is_known(figures->children))
        return NO_FIGURE;
    if (sum.scale == figures->children.scale ? count_add(&sum.units, figures->children.units)
                                             : decimal_add(&sum, figures->children))
        return sum;
    input_error_at(report->in, 0, BEYOND_COUNT_LIMIT);
    return NO_FIGURE;
}

static void calls_add(struct calls *calls, const struct printed_report *report, uint32_t caller,
                      uint32_t callee, const struct graph_figures *figures)
{
    *calls_append(calls) =
        (struct gprof_call){caller, callee, figures->calls, printed_inclusive(report, figures)};
}

/* Gives the loose lines before `end` to the open entry. Those of a cycle are no arcs. */
static void take_callees(struct printed_report *report, size_t end)
{
    struct graph_entry *entry = &report->entries[report->entry_count - 1];

    entry->callee_count = end - report->first_loose;
    for (size_t i = report->first_loose; i < end && !report->functions[entry->function].is_cycle;
         i++) {
        const struct arc_line *line = &report->lines[i];

        calls_add(&report->callee_lines, report, entry->function, line->function, &line->figures);
    }
    report->first_loose = end;
    report->is_entry_open = false;
}

static void drop_lines(struct printed_report *report, size_t end)
{
    if (end > report->first_loose)
        input_loss(report->in, report->in->line,
                   "arcs are left out because no primary line is next to them");
    report->first_loose = end;
}

static void forget_lines(struct printed_report *report)
{
    report->first_loose = report->line_count = report->keeps_lines ? report->line_count : 0;
    report->first_gap = report->last_gap = NO_GAP;
    report->is_spontaneous = false;
}

/* Rows after a gap may be another entry's, so only those before it are callees. */
void printed_end_entry(struct printed_report *report)
{
    if (report->is_entry_open)
        take_callees(report, report->first_gap == NO_GAP ? report->line_count : report->first_gap);
    drop_lines(report, report->line_count);
    forget_lines(report);
}

void printed_add_gap(struct printed_report *report)
{
    if (report->first_gap == NO_GAP)
        report->first_gap = report->line_count;
    report->last_gap = report->line_count;
}

/* Counts back from the primary line until its calls are accounted for; NO_GAP if they never are. */
static size_t find_first_caller(const struct printed_report *report,
                                const struct graph_figures *primary)
{
    size_t first = report->line_count;

    for (uint64_t missing = all_calls(primary); missing; first--) {
        if (first == report->first_loose ||
            (uint64_t)report->lines[first - 1].figures.calls > missing)
            return NO_GAP;
        missing -= (uint64_t)report->lines[first - 1].figures.calls;
    }
    return first;
}

/*
 * Leaves only the new entry's callers loose. They start after the last gap, or after the rule; if
 * the rule was lost, at `by_count`.
 */
static void divide_lines(struct printed_report *report, size_t by_count)
{
    if (report->last_gap != NO_GAP) {
        if (report->is_entry_open)
            take_callees(report, report->first_gap);
        drop_lines(report, report->last_gap);
    } else if (report->is_entry_open) {
        take_callees(report, by_count == NO_GAP ? report->first_loose : by_count);
        drop_lines(report, by_count == NO_GAP ? report->line_count : by_count);
    }
}

static bool adds_up(const struct printed_report *report, const struct graph_figures *primary)
{
    uint64_t calls = 0;

    for (size_t i = report->first_loose; i < report->line_count; i++)
        if (__builtin_add_overflow(calls, report->lines[i].figures.calls, &calls))
            return false;
    return calls == all_calls(primary);
}

/* For an entry whose callers do not add up. False if the line repeats another. */
static bool admit_caller(struct printed_report *report, uint32_t callee,
                         const struct arc_line *line)
{
    struct printed_function *caller = &report->functions[line->function];
    const bool is_new = caller->last_callee != callee + 1;

    if (!is_new)
        input_note(report->in, report->in->line, "a caller that is listed twice counts once");
    caller->last_callee = callee + 1;
    report->functions[callee].has_cut_callers |= !caller->label.index;
    return is_new;
}

static void take_callers(struct printed_report *report, const struct graph_entry *entry)
{
    struct printed_function *function = &report->functions[entry->function];

    function->has_all_callers = function->is_cycle || adds_up(report, &entry->figures);
    for (size_t i = report->first_loose; i < report->line_count && !function->is_cycle; i++) {
        const struct arc_line *line = &report->lines[i];

        if (function->has_all_callers || admit_caller(report, entry->function, line))
            calls_add(&report->calls, report, line->function, entry->function, &line->figures);
    }
}

static void add_entry(struct printed_report *report, const struct graph_figures *figures,
                      const struct row_label *label)
{
    const uint32_t id = look_up_function(report, label);
    struct printed_function *function = &report->functions[id];
    struct span name = function->label.name;

    function->has_entry = true;
    function->is_cycle = lex_keywords(&name, "<cycle ") && lex_count(&name, &function->label.cycle);

    divide_lines(report,
                 function->is_cycle ? report->line_count : find_first_caller(report, figures));
    RESERVE(report->entries, report->entry_capacity, report->entry_count + 1);
    report->entries[report->entry_count] =
        (struct graph_entry){id, *figures, report->is_spontaneous, report->first_loose,
                             .caller_count = report->line_count - report->first_loose};
    take_callers(report, &report->entries[report->entry_count++]);
    forget_lines(report);
    report->is_entry_open = true;
}

void printed_add_graph_row(struct printed_report *report, const struct graph_figures *figures,
                           const struct row_label *label)
{
    report->has_graph = true;
    if (figures->kind == GRAPH_PRIMARY) {
        add_entry(report, figures, label);
        return;
    }
    RESERVE(report->lines, report->line_capacity, report->line_count + 1);
    report->lines[report->line_count++] = (struct arc_line){function_of(report, label), *figures};
}

void printed_hand_over(struct printed_report *from, struct printed_report *to)
{
    size_t first = from->is_entry_open ? from->line_count : from->first_loose;

    if (from->last_gap != NO_GAP)
        first = from->last_gap;
    for (size_t i = first; i < from->line_count; i++)
        printed_add_graph_row(to, &from->lines[i].figures,
                              &from->functions[from->lines[i].function].label);
    to->is_spontaneous = from->is_spontaneous;
    from->line_count = first;
}
