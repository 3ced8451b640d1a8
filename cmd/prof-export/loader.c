#include "prof-export/loader.h"

#include "base/diag.h"
#include "base/limits.h"
#include "text/lex.h"

/* Where a table names one function; any but `name` may be NO_COLUMN. */
struct naming {
    int name, signature, file, object;
};

bool loader_refuse(struct loader *loader, const char *format, ...)
{
    struct buffer reason = {0};
    va_list arguments;

    va_start(arguments, format);
    put_vformat(&reason, format, arguments);
    va_end(arguments);
    if (!loader->profile->is_refused)
        diag_error("%s: %s", loader->feed->origin.path, buffer_string(&reason));
    loader->profile->is_refused = true;
    buffer_free(&reason);
    return false;
}

static const struct cell *next_row(struct loader *loader, const struct header *header)
{
    const struct cell *cells = feed_next_row(loader->feed);

    return cells ? rename_row(&loader->profile->renamer, header, cells) : NULL;
}

const char *without_self(const char *name)
{
    return span_starts(span_of(name), "self_") && name[strlen("self_")] ? name + strlen("self_")
                                                                        : name;
}

/* All amounts have the scale of the finest that was read. */
static void refine_scale(struct profile *profile, int scale)
{
    for (; profile->scale < scale; profile->scale++) {
        for (uint32_t node = 0; node < profile->stacks.nodes.count; node++)
            amount_multiply(stacks_costs(&profile->stacks, node), 10);
        graph_multiply(&profile->functions, 10);
        graph_multiply(&profile->calls, 10);
    }
}

/* Call once for each amount, and add it before the next call: the scale may change. */
static struct tally amount_at(struct profile *profile, const struct cell *cells, int column)
{
    if (column == NO_COLUMN || cells[column].kind != CELL_NUMBER)
        return (struct tally){0};

    struct decimal number = cells[column].number;

    refine_scale(profile, number.scale);
    for (; number.scale < profile->scale; number.scale++)
        amount_multiply(&number.units, 10);
    return (struct tally){number.units, true};
}

static struct tally count_at(const struct cell *cells, int column)
{
    if (column == NO_COLUMN || cells[column].kind != CELL_NUMBER || cells[column].number.scale)
        return (struct tally){0};
    return (struct tally){cells[column].number.units, true};
}

static uint32_t text_at(struct graph *graph, const struct cell *cells, int column)
{
    if (column == NO_COLUMN || !cell_has_text(&cells[column]))
        return 0;
    return names_add(&graph->texts, cells[column].text);
}

static uint32_t function_at(struct graph *graph, const struct cell *cells, struct naming naming)
{
    struct identity identity = {.name = text_at(graph, cells, naming.name)};

    if (!identity.name)
        identity.name = names_add(&graph->texts, SPAN(UNKNOWN_NAME));
    identity.signature = text_at(graph, cells, naming.signature);
    identity.file = text_at(graph, cells, naming.file);
    identity.object = text_at(graph, cells, naming.object);
    return graph_function(graph, identity);
}

/* The columns that say whether a table's rows can be added. */
struct sum_rules {
    int snapshot, source, benchmark;
    bool is_share;
    struct buffer key;
};

static struct sum_rules sum_rules_for(const struct header *header, int cost)
{
    return (struct sum_rules){header_column(header, "snapshot"), header_column(header, "source"),
                              header_column(header, "benchmark"),
                              .is_share = span_ends(span_of(header->columns[cost].name), "_pct")};
}

static bool can_add(struct loader *loader, struct sum_rules *guard, const struct cell *cells)
{
    struct profile *profile = loader->profile;
    const struct cell source =
        guard->source == NO_COLUMN ? cell_text(loader->feed->in->source) : cells[guard->source];

    if (guard->snapshot == NO_COLUMN && !guard->is_share)
        return true;
    guard->key.size = 0;
    put_packed_cells(&guard->key, &source, 1);
    if (guard->benchmark != NO_COLUMN)
        put_packed_cells(&guard->key, &cells[guard->benchmark], 1);
    if (names_add(&profile->sources, buffer_span(&guard->key)) && guard->is_share)
        return loader_refuse(loader,
                             "shares of different reports do not add up; pick one, as FILE#N or "
                             "with --where source=RE or benchmark=RE");
    if (guard->snapshot != NO_COLUMN)
        put_packed_cells(&guard->key, &cells[guard->snapshot], 1);
    names_add(&profile->snapshots, buffer_span(&guard->key));
    return profile->snapshots.count == profile->sources.count ||
           loader_refuse(loader, "different snapshots of one profile do not add up; pick one, with "
                                 "--snapshot or --where snapshot=RE");
}

static size_t count_frames(struct span stack)
{
    size_t count = 0;

    for (; stack.size; count++)
        lex_until(&stack, FRAME_SEPARATOR);
    return count;
}

void load_stacks(struct loader *loader, const struct header *header, int cost)
{
    struct stacks *stacks = &loader->profile->stacks;
    struct sum_rules guard = sum_rules_for(header, cost);
    const int column = header_column(header, "stack");

    for (const struct cell *cells;
         (cells = next_row(loader, header)) && can_add(loader, &guard, cells);) {
        const struct span frames = cell_has_text(&cells[column]) ? cells[column].text : SPAN("");
        const int64_t amount = amount_at(loader->profile, cells, cost).value;

        if (frames.size > LIMIT_FRAMES && count_frames(frames) > LIMIT_FRAMES)
            input_error(loader->feed->in, BEYOND_FRAME_LIMIT);
        else
            amount_add(stacks_costs(stacks, stacks_push_all(stacks, STACKS_ROOT, frames)), amount);
    }
    buffer_free(&guard.key);
}

/* The inclusive cost that goes with a self cost. If that is still unknown, the first there is. */
static int inclusive_column(const struct header *header, const char *cost)
{
    struct buffer name = {0};
    int column = 0;

    if (!cost) {
        while (column < (int)header->count && header->columns[column].role != ROLE_INCLUSIVE)
            column++;
        return column < (int)header->count ? column : NO_COLUMN;
    }
    put_format(&name, "incl_%s", without_self(cost));
    column = header_find(header, buffer_span(&name));
    buffer_free(&name);
    return column;
}

void load_functions(struct loader *loader, const struct header *header, int cost)
{
    struct graph *graph = &loader->profile->functions;
    struct sum_rules guard = sum_rules_for(header, cost);
    /* Those of functions that only share a new name may overlap; the calls will tell. */
    const int inclusive =
        rename_is_active() ? NO_COLUMN : inclusive_column(header, header->columns[cost].name);
    const struct naming naming = {header_column(header, "function"),
                                  header_column(header, "signature"), header_column(header, "file"),
                                  header_column(header, "object")};

    for (const struct cell *cells;
         (cells = next_row(loader, header)) && can_add(loader, &guard, cells);) {
        if (cell_has_text(&cells[naming.name]) && is_whole_cycle(cells[naming.name].text))
            continue;

        const uint32_t id = function_at(graph, cells, naming);
        struct function *function = &graph->functions[id];

        amount_add(&function->self, amount_at(loader->profile, cells, cost).value);
        tally_add(&function->inclusive, amount_at(loader->profile, cells, inclusive));
    }
    buffer_free(&guard.key);
}

void load_calls(struct loader *loader, const struct header *header)
{
    struct profile *profile = loader->profile;
    const char *cost = profile->costs[FUNCTION_TABLE];
    const int inclusive = inclusive_column(header, cost ? cost : profile->wanted_cost);
    const int count = header_column(header, "calls"),
              recursive = header_column(header, "recursive_calls");
    const struct naming callers = {header_column(header, "caller"),
                                   header_column(header, "caller_signature"),
                                   header_column(header, "caller_file"), NO_COLUMN};
    const struct naming callees = {header_column(header, "callee"),
                                   header_column(header, "callee_signature"),
                                   header_column(header, "callee_file"), NO_COLUMN};

    for (const struct cell *cells; (cells = next_row(loader, header));) {
        const uint32_t caller = function_at(&profile->calls, cells, callers);
        const uint32_t callee = function_at(&profile->calls, cells, callees);
        struct call *call = graph_call(&profile->calls, caller, callee);

        tally_add(&call->inclusive, amount_at(profile, cells, inclusive));
        tally_add(&call->count, count_at(cells, count));
        tally_add(&call->count, count_at(cells, recursive));
    }
}
