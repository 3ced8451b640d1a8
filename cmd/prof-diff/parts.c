#include "prof-diff/parts.h"

/* One function on both sides. Each array is by side. */
struct part {
    struct span name;
    uint32_t count[SIDE_COUNT];
    struct cell own[SIDE_COUNT], cycle[SIDE_COUNT];
};

struct parts {
    struct names keys;
    struct part *items;
    size_t capacity;
    struct buffer key;
};

bool has_parts(const struct comparison *comparison, struct span name)
{
    bool is_named = false;

    for (const struct side *side = comparison->sides; side < comparison->sides + SIDE_COUNT;
         side++) {
        if (!side->has_graph)
            return false;
        is_named |= names_find(&side->profile.texts, name) != NO_ID;
    }
    return is_named;
}

static struct part *part_of(struct parts *parts, const struct profile *profile,
                            struct function_key key, bool needs_file)
{
    const struct cell labels[] = {cell_text(profile_text(profile, key.name)),
                                  cell_text(profile_text(profile, key.signature)),
                                  cell_text(base_name(profile_text(profile, key.file))),
                                  cell_text(base_name(profile_text(profile, key.object)))};
    const size_t count = parts->keys.count;

    parts->key.size = 0;
    put_packed_cells(&parts->key, labels, needs_file ? COUNT_OF(labels) : 2);

    const uint32_t id = names_add(&parts->keys, buffer_span(&parts->key));

    RESERVE(parts->items, parts->capacity, count + 1);
    if (id == count)
        parts->items[id] = (struct part){labels[0].text, .own = {cell_count(0), cell_count(0)},
                                         .cycle = {cell_count(0), cell_count(0)}};
    return &parts->items[id];
}

static void add_cost(struct cell *sum, bool is_known, const struct profile *profile,
                     const int64_t *cost)
{
    if (sum->kind == CELL_EMPTY || !is_known ||
        !decimal_add(&sum->number, (struct decimal){*cost, profile->measure.scale}))
        *sum = cell_empty();
}

/* Files differ between builds, so they count only where a name and signature are not enough. */
static void add_side(struct parts *parts, const struct profile *profile, size_t side,
                     const struct names *wanted, bool only_counts)
{
    const struct callgraph *graph = &profile->graph;

    for (uint32_t id = 0; id < graph->function_count; id++) {
        const struct function *function = &graph->functions[id];

        if (names_find(wanted, profile_text(profile, function->key.name)) == NO_ID)
            continue;

        struct part *part = part_of(parts, profile, function->key, false);

        part->count[side] += only_counts;
        if (only_counts)
            continue;
        if (part->count[OLD] > 1 || part->count[NEW] > 1)
            part = part_of(parts, profile, function->key, true);
        add_cost(&part->own[side], function->has_inclusive, profile,
                 callgraph_inclusive(graph, id));
        add_cost(&part->cycle[side], !graph->lacks_calls, profile,
                 callgraph_cycle_costs(graph, id));
    }
}

static bool test_part(struct gate *gate, const struct part *part)
{
    const bool is_own = part->own[OLD].kind != CELL_EMPTY && part->own[NEW].kind != CELL_EMPTY;
    const struct cell *costs = is_own ? part->own : part->cycle;
    const struct cell labels[] = {cell_text(part->name), cell_string("its whole cycle")};
    struct change change;

    if (!change_between(&change, costs[OLD], costs[NEW]))
        change.delta = cell_empty();
    return gate_test(gate, &change, labels, is_own || change.delta.kind == CELL_EMPTY ? 1 : 2);
}

void test_parts(struct gate *gate, const struct comparison *comparison, const struct names *wanted,
                struct names *broken)
{
    struct parts parts = {0};

    for (size_t pass = 0; pass < 2 && wanted->count; pass++)
        for (size_t side = 0; side < SIDE_COUNT; side++)
            add_side(&parts, &comparison->sides[side].profile, side, wanted, pass == 0);
    for (size_t i = 0; i < parts.keys.count; i++)
        if (test_part(gate, &parts.items[i]))
            names_add(broken, parts.items[i].name);
    names_free(&parts.keys);
    buffer_free(&parts.key);
    free(parts.items);
}
