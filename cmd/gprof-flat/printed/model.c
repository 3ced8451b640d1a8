#include "gprof-flat/printed/model.h"

#include "base/limits.h"
#include "text/lex.h"

#include <inttypes.h>

enum { RECENT_SIZE = 1 << 15 };

struct recent {
    uint32_t index;       /* 0 while empty */
    uint32_t fingerprint; /* of the name */
    uint32_t function;
};

void listing_open(struct printed_report *listing, struct input *in, bool keeps_lines)
{
    *listing = (struct printed_report){.in = in,
                                       .dimension = SPAN("seconds"),
                                       .sample_period = NO_FIGURE,
                                       .recent = ecalloc(RECENT_SIZE, sizeof *listing->recent),
                                       .keeps_lines = keeps_lines,
                                       .first_gap = NO_GAP,
                                       .last_gap = NO_GAP};
}

void listing_close(struct printed_report *listing)
{
    arena_free(&listing->arena);
    free(listing->rows);
    free(listing->functions);
    pairs_free(&listing->indexes);
    free(listing->function_of_index);
    free(listing->entries);
    free(listing->recent);
    free(listing->calls.items);
    free(listing->callee_lines.items);
    free(listing->lines);
}

static struct row_label copy_label(struct printed_report *listing, struct row_label label)
{
    listing->has_lines |= split_place(label.name).line != 0;
    label.name = arena_copy(&listing->arena, label.name);
    return label;
}

void listing_add_row(struct printed_report *listing, const struct flat_figures *figures,
                     struct row_label label)
{
    RESERVE(listing->rows, listing->row_capacity, listing->row_count + 1);
    listing->rows[listing->row_count++] = (struct flat_row){*figures, copy_label(listing, label)};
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

static uint32_t find_function(const struct printed_report *listing, int64_t index)
{
    const uint32_t id = pairs_find(&listing->indexes, (uint32_t)index, (uint32_t)(index >> 32));

    return id == NO_ID ? NO_ID : listing->function_of_index[id];
}

bool listing_contradicts(const struct printed_report *listing, const struct row_label *label)
{
    const uint32_t id = find_function(listing, label->index);

    return id != NO_ID && (listing->functions[id].has_entry ||
                           !could_be_same(listing->functions[id].label.name, label->name));
}

static uint32_t add_function(struct printed_report *listing, const struct row_label *label)
{
    const uint32_t id = (uint32_t)listing->function_count;

    RESERVE(listing->functions, listing->function_capacity, listing->function_count + 1);
    listing->functions[listing->function_count++] =
        (struct printed_function){.label = copy_label(listing, *label)};
    return id;
}

static uint32_t look_up_function(struct printed_report *listing, const struct row_label *label)
{
    const uint32_t known = find_function(listing, label->index);

    if (known != NO_ID && could_be_same(listing->functions[known].label.name, label->name))
        return known;

    const uint32_t id = add_function(listing, label);

    if (label->index) {
        const uint32_t place =
            pairs_add(&listing->indexes, (uint32_t)label->index, (uint32_t)(label->index >> 32));

        RESERVE(listing->function_of_index, listing->index_capacity, listing->indexes.count);
        listing->function_of_index[place] = id;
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

/*
 * Every arc names a function, and looking one up in full misses the processor's cache five times.
 */
static uint32_t function_of(struct printed_report *listing, const struct row_label *label)
{
    struct recent *recent = &listing->recent[label->index % RECENT_SIZE];
    const uint32_t print = fingerprint(label->name);

    if (!label->index || recent->index != label->index || recent->fingerprint != print)
        *recent = (struct recent){(uint32_t)label->index, print, look_up_function(listing, label)};
    return recent->function;
}

struct decimal listing_inclusive(const struct printed_report *listing,
                                 const struct graph_figures *figures)
{
    struct decimal sum = figures->self;

    if (!is_known(figures->self) || !is_known(figures->children))
        return NO_FIGURE;
    if (sum.scale == figures->children.scale ? count_add(&sum.units, figures->children.units)
                                             : decimal_add(&sum, figures->children))
        return sum;
    input_error_at(listing->in, 0, BEYOND_COUNT_LIMIT);
    return NO_FIGURE;
}

static void calls_add(struct calls *calls, const struct printed_report *listing, uint32_t caller,
                      uint32_t callee, const struct graph_figures *figures)
{
    *calls_append(calls) =
        (struct gprof_call){caller, callee, figures->calls, listing_inclusive(listing, figures)};
}

/* Gives the loose lines before `end` to the open entry. Those of a cycle are no arcs. */
static void take_callees(struct printed_report *listing, size_t end)
{
    struct graph_entry *entry = &listing->entries[listing->entry_count - 1];

    entry->callee_count = end - listing->first_loose;
    for (size_t i = listing->first_loose; i < end && !listing->functions[entry->function].is_cycle;
         i++) {
        const struct arc_line *line = &listing->lines[i];

        calls_add(&listing->callee_lines, listing, entry->function, line->function, &line->figures);
    }
    listing->first_loose = end;
    listing->is_entry_open = false;
}

static void drop_lines(struct printed_report *listing, size_t end)
{
    if (end > listing->first_loose)
        input_loss(listing->in, listing->in->line,
                   "arcs are left out because no primary line is next to them");
    listing->first_loose = end;
}

static void forget_lines(struct printed_report *listing)
{
    listing->first_loose = listing->line_count = listing->keeps_lines ? listing->line_count : 0;
    listing->first_gap = listing->last_gap = NO_GAP;
    listing->is_spontaneous = false;
}

/* Rows after a gap may be another entry's, so only those before it are callees. */
void listing_end_entry(struct printed_report *listing)
{
    if (listing->is_entry_open)
        take_callees(listing,
                     listing->first_gap == NO_GAP ? listing->line_count : listing->first_gap);
    drop_lines(listing, listing->line_count);
    forget_lines(listing);
}

void listing_add_gap(struct printed_report *listing)
{
    if (listing->first_gap == NO_GAP)
        listing->first_gap = listing->line_count;
    listing->last_gap = listing->line_count;
}

/* Counts back from the primary line until its calls are accounted for; NO_GAP if they never are. */
static size_t find_first_caller(const struct printed_report *listing,
                                const struct graph_figures *primary)
{
    size_t first = listing->line_count;

    for (uint64_t missing = all_calls(primary); missing; first--) {
        if (first == listing->first_loose ||
            (uint64_t)listing->lines[first - 1].figures.calls > missing)
            return NO_GAP;
        missing -= (uint64_t)listing->lines[first - 1].figures.calls;
    }
    return first;
}

/*
 * Leaves only the new entry's callers loose. They start after the last gap, or after the rule; if
 * the rule was lost, at `by_count`.
 */
static void part_lines(struct printed_report *listing, size_t by_count)
{
    if (listing->last_gap != NO_GAP) {
        if (listing->is_entry_open)
            take_callees(listing, listing->first_gap);
        drop_lines(listing, listing->last_gap);
    } else if (listing->is_entry_open) {
        take_callees(listing, by_count == NO_GAP ? listing->first_loose : by_count);
        drop_lines(listing, by_count == NO_GAP ? listing->line_count : by_count);
    }
}

static bool adds_up(const struct printed_report *listing, const struct graph_figures *primary)
{
    uint64_t calls = 0;

    for (size_t i = listing->first_loose; i < listing->line_count; i++)
        if (__builtin_add_overflow(calls, listing->lines[i].figures.calls, &calls))
            return false;
    return calls == all_calls(primary);
}

/* For an entry whose callers do not add up. False if the line repeats another. */
static bool admit_caller(struct printed_report *listing, uint32_t callee,
                         const struct arc_line *line)
{
    struct printed_function *caller = &listing->functions[line->function];
    const bool is_new = caller->last_callee != callee + 1;

    if (!is_new)
        input_note(listing->in, listing->in->line, "a caller that is listed twice counts once");
    caller->last_callee = callee + 1;
    listing->functions[callee].has_cut_callers |= !caller->label.index;
    return is_new;
}

static void take_callers(struct printed_report *listing, const struct graph_entry *entry)
{
    struct printed_function *function = &listing->functions[entry->function];

    function->has_all_callers = function->is_cycle || adds_up(listing, &entry->figures);
    for (size_t i = listing->first_loose; i < listing->line_count && !function->is_cycle; i++) {
        const struct arc_line *line = &listing->lines[i];

        if (function->has_all_callers || admit_caller(listing, entry->function, line))
            calls_add(&listing->calls, listing, line->function, entry->function, &line->figures);
    }
}

static void add_entry(struct printed_report *listing, const struct graph_figures *figures,
                      const struct row_label *label)
{
    const uint32_t id = look_up_function(listing, label);
    struct printed_function *function = &listing->functions[id];
    struct span name = function->label.name;

    function->has_entry = true;
    function->is_cycle = lex_keywords(&name, "<cycle ") && lex_count(&name, &function->label.cycle);

    part_lines(listing,
               function->is_cycle ? listing->line_count : find_first_caller(listing, figures));
    RESERVE(listing->entries, listing->entry_capacity, listing->entry_count + 1);
    listing->entries[listing->entry_count] =
        (struct graph_entry){id, *figures, listing->is_spontaneous, listing->first_loose,
                             .caller_count = listing->line_count - listing->first_loose};
    take_callers(listing, &listing->entries[listing->entry_count++]);
    forget_lines(listing);
    listing->is_entry_open = true;
}

void listing_add_graph_row(struct printed_report *listing, const struct graph_figures *figures,
                           const struct row_label *label)
{
    listing->has_graph = true;
    if (figures->kind == GRAPH_PRIMARY) {
        add_entry(listing, figures, label);
        return;
    }
    RESERVE(listing->lines, listing->line_capacity, listing->line_count + 1);
    listing->lines[listing->line_count++] =
        (struct arc_line){function_of(listing, label), *figures};
}

void listing_hand_over(struct printed_report *from, struct printed_report *to)
{
    size_t first = from->is_entry_open ? from->line_count : from->first_loose;

    if (from->last_gap != NO_GAP)
        first = from->last_gap;
    for (size_t i = first; i < from->line_count; i++)
        listing_add_graph_row(to, &from->lines[i].figures,
                              &from->functions[from->lines[i].function].label);
    to->is_spontaneous = from->is_spontaneous;
    from->line_count = first;
}
