#include "prof-export/graph.h"

#include "prof-export/measure.h"
#include "profile/cycles.h"

void graph_open(struct graph *graph)
{
    *graph = (struct graph){.other = NO_ID};
    names_add(&graph->texts, SPAN(""));
}

void graph_close(struct graph *graph)
{
    names_free(&graph->texts);
    names_free(&graph->identities);
    pairs_free(&graph->arcs);
    free(graph->functions);
    free(graph->calls);
}

static struct span key_of(const struct identity *identity)
{
    return (struct span){(const char *)identity, sizeof *identity};
}

uint32_t graph_function(struct graph *graph, struct identity identity)
{
    const size_t count = graph->identities.count;
    const uint32_t function = names_add(&graph->identities, key_of(&identity));

    if (function == count) {
        RESERVE(graph->functions, graph->function_capacity, count + 1);
        graph->functions[function] = (struct function){.identity = identity};
    }
    return function;
}

struct call *graph_call(struct graph *graph, uint32_t caller, uint32_t callee)
{
    const size_t count = graph->arcs.count;
    const uint32_t arc = pairs_add(&graph->arcs, caller, callee);

    if (arc == count) {
        RESERVE(graph->calls, graph->call_capacity, count + 1);
        graph->calls[arc] = (struct call){0};
    }
    return &graph->calls[arc];
}

void tally_add(struct tally *sum, struct tally addend)
{
    amount_add(&sum->value, addend.value);
    sum->is_known |= addend.is_known;
}

static void add_call(struct graph *graph, uint32_t caller, uint32_t callee, struct call addend)
{
    struct call *call = graph_call(graph, caller, callee);

    tally_add(&call->inclusive, addend.inclusive);
    tally_add(&call->count, addend.count);
}

void graph_multiply(struct graph *graph, int64_t factor)
{
    for (size_t i = 0; i < graph->identities.count; i++) {
        amount_multiply(&graph->functions[i].self, factor);
        amount_multiply(&graph->functions[i].inclusive.value, factor);
    }
    for (size_t i = 0; i < graph->arcs.count; i++)
        amount_multiply(&graph->calls[i].inclusive.value, factor);
}

/* Less and less of an identity, for a call that does not say all about its ends. */
enum { WITHOUT_OBJECT, WITHOUT_FILE, NAME_ONLY, VAGUENESS_COUNT };

static struct identity blurred(struct identity identity, int vagueness)
{
    return (struct identity){identity.name, vagueness < NAME_ONLY ? identity.signature : 0,
                             vagueness < WITHOUT_FILE ? identity.file : 0, 0};
}

static struct identity translated(struct graph *to, const struct graph *from, struct identity known)
{
    return (struct identity){names_add(&to->texts, graph_text(from, known.name)),
                             names_add(&to->texts, graph_text(from, known.signature)),
                             names_add(&to->texts, graph_text(from, known.file)), 0};
}

void graph_link(struct graph *graph, const struct graph *calls)
{
    const size_t listed = graph->identities.count;
    uint32_t *meant = ecalloc(listed * VAGUENESS_COUNT, sizeof *meant); /* by key */
    uint32_t *ends = ecalloc(calls->identities.count, sizeof *ends);
    struct names keys = {0};

    /* Where several functions fit, the first is meant; tables list the costliest first. */
    for (int vagueness = 0; vagueness < VAGUENESS_COUNT; vagueness++) {
        for (uint32_t function = 0; function < listed; function++) {
            const struct identity key = blurred(graph->functions[function].identity, vagueness);
            const size_t count = keys.count;

            if (names_add(&keys, key_of(&key)) == count)
                meant[count] = function;
        }
    }
    for (size_t i = 0; i < calls->identities.count; i++) {
        const struct identity end = translated(graph, calls, calls->functions[i].identity);
        const uint32_t key = names_find(&keys, key_of(&end));

        ends[i] = key == NO_ID ? graph_function(graph, end) : meant[key];
    }
    for (size_t i = 0; i < calls->arcs.count; i++)
        add_call(graph, ends[calls->arcs.items[i].first], ends[calls->arcs.items[i].second],
                 calls->calls[i]);
    names_free(&keys);
    free(ends);
    free(meant);
}

/* Adds a branch's inclusive cost, unless it lies within the last branch that was added there. */
static void add_outermost(struct tally *sum, size_t *covered_until, size_t start, size_t end,
                          int64_t amount)
{
    if (start >= *covered_until) {
        tally_add(sum, (struct tally){amount, true});
        *covered_until = end;
    }
}

/* For each branch, the place of the first that is not below it. */
static uint32_t *subtree_ends(const struct tree *tree)
{
    uint32_t *ends = ecalloc(tree->count, sizeof *ends);

    for (uint32_t i = (uint32_t)tree->count; i-- > 0;)
        for (ends[i] = i + 1;
             ends[i] < tree->count && tree->branches[ends[i]].depth > tree->branches[i].depth;)
            ends[i] = ends[ends[i]];
    return ends;
}

void graph_add_tree(struct graph *graph, const struct tree *tree)
{
    uint32_t *ends = subtree_ends(tree), *path = ecalloc(tree->height, sizeof *path);
    size_t *function_covered = ecalloc(graph->identities.count + tree->count, sizeof(size_t));
    size_t *call_covered = ecalloc(graph->arcs.count + tree->count, sizeof(size_t));

    for (size_t i = 0; i < tree->count; i++) {
        const struct branch *branch = &tree->branches[i];
        const uint32_t name = names_add(&graph->texts, tree->frames->items[branch->frame]);
        const uint32_t id = graph_function(graph, (struct identity){.name = name});
        struct function *function = &graph->functions[id];

        path[branch->depth] = id;
        amount_add(&function->self, branch->self);
        add_outermost(&function->inclusive, &function_covered[id], i, ends[i], branch->inclusive);
        if (branch->depth) {
            struct call *call = graph_call(graph, path[branch->depth - 1], id);

            add_outermost(&call->inclusive, &call_covered[call - graph->calls], i, ends[i],
                          branch->inclusive);
        }
    }
    free(call_covered);
    free(function_covered);
    free(path);
    free(ends);
}

/* A cycle's cost is its members' own and that of the calls that leave it; so is a function's. */
static void weigh(struct graph *graph)
{
    const size_t count = graph->identities.count;
    struct components cycles = components_find(count, graph->arcs.items, graph->arcs.count);
    int64_t *weights = ecalloc(cycles.count, sizeof *weights);

    for (size_t i = 0; i < count; i++)
        amount_add(&weights[cycles.of_node[i]], graph->functions[i].self);
    for (size_t i = 0; i < graph->arcs.count; i++) {
        const struct pair arc = graph->arcs.items[i];

        if (cycles.of_node[arc.first] != cycles.of_node[arc.second])
            amount_add(&weights[cycles.of_node[arc.first]], graph->calls[i].inclusive.value);
    }
    for (uint32_t i = 0; i < count; i++) {
        struct function *function = &graph->functions[i];

        function->weight =
            function->inclusive.is_known ? function->inclusive.value : weights[cycles.of_node[i]];
        if (!function->inclusive.is_known && graph->arcs.count && !is_in_cycle(&cycles, i))
            function->inclusive = (struct tally){function->weight, true};
    }
    free(weights);
    components_free(&cycles);
}

static void count_calls(struct graph *graph)
{
    for (size_t i = 0; i < graph->arcs.count; i++)
        tally_add(&graph->functions[graph->arcs.items[i].second].calls, graph->calls[i].count);
}

static void fold_into_other(struct graph *graph, int64_t self)
{
    const size_t arc_count = graph->arcs.count;
    const uint32_t name = names_add(&graph->texts, SPAN(OTHER_NAME));

    graph->other = graph_function(graph, (struct identity){.name = name});

    struct function *other = &graph->functions[graph->other];

    if (!other->is_kept)
        *other = (struct function){other->identity, .is_kept = true};
    amount_add(&other->self, self);
    amount_add(&other->weight, self);
    other->inclusive.value = other->weight;
    for (size_t i = 0; i < arc_count; i++) {
        const struct pair arc = graph->arcs.items[i];

        if (graph->functions[arc.first].is_kept && !graph->functions[arc.second].is_kept)
            add_call(graph, arc.first, graph->other, graph->calls[i]);
    }
}

static void note_amount(struct graph *graph, int64_t amount)
{
    if (llabs(amount) > graph->largest)
        graph->largest = llabs(amount);
}

void graph_prune(struct graph *graph, double min_share)
{
    int64_t dropped = 0;

    weigh(graph);
    count_calls(graph);
    for (size_t i = 0; i < graph->identities.count; i++)
        amount_add(&graph->total, graph->functions[i].self);
    for (size_t i = 0; i < graph->identities.count; i++) {
        struct function *function = &graph->functions[i];

        function->is_kept =
            (double)llabs(function->weight) >= (double)llabs(graph->total) * min_share / 100;
        amount_add(&dropped, function->is_kept ? 0 : function->self);
    }
    if (dropped)
        fold_into_other(graph, dropped);
    note_amount(graph, graph->total);
    for (size_t i = 0; i < graph->identities.count; i++)
        note_amount(graph, graph->functions[i].self);
    for (size_t i = 0; i < graph->arcs.count; i++)
        note_amount(graph, graph->calls[i].inclusive.value);
}
