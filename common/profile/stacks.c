#include "profile/stacks.h"

#include "collections/tally.h"
#include "text/escape.h"
#include "text/lex.h"

/*
 * Most nodes have few children, made soon after them and so near them in memory. Following a short
 * chain finds those sooner than a hash table would, whose every probe misses the cache.
 */
enum { LONGEST_CHAIN = 8 };

enum { FETCHED_AHEAD = 8 };

/* The root is nobody's child, so 0 means none. */
struct stack_link {
    uint32_t frame, first_child, next_sibling;
};

static uint32_t add_node(struct stacks *stacks, uint32_t parent, uint32_t frame)
{
    const size_t node = stacks->nodes.count++;

    memory_checked(node < NO_ID ? stacks : NULL);
    RESERVE(stacks->nodes.items, stacks->nodes.capacity, node + 1);
    RESERVE(stacks->links, stacks->link_capacity, node + 1);
    RESERVE(stacks->costs, stacks->cost_capacity, (node + 1) * stacks->width);
    stacks->nodes.items[node] = (struct pair){parent, frame};
    stacks->links[node] = (struct stack_link){.frame = frame};
    memset(stacks_costs(stacks, (uint32_t)node), 0, stacks->width * sizeof *stacks->costs);
    return (uint32_t)node;
}

static uint32_t unlinked_child_of(struct stacks *stacks, uint32_t parent, uint32_t frame)
{
    const size_t count = stacks->unlinked.count;
    const uint32_t place = pairs_add(&stacks->unlinked, parent, frame);

    if (place == count) {
        RESERVE(stacks->unlinked_nodes, stacks->unlinked_capacity, count + 1);
        stacks->unlinked_nodes[place] = add_node(stacks, parent, frame);
    }
    return stacks->unlinked_nodes[place];
}

uint32_t stacks_push(struct stacks *stacks, uint32_t parent, uint32_t frame)
{
    uint32_t node = stacks->links[parent].first_child, last = 0;
    size_t length = 0;

    for (; node; last = node, node = stacks->links[node].next_sibling, length++)
        if (stacks->links[node].frame == frame)
            return node;
    if (length == LONGEST_CHAIN)
        return unlinked_child_of(stacks, parent, frame);
    node = add_node(stacks, parent, frame);
    *(last ? &stacks->links[last].next_sibling : &stacks->links[parent].first_child) = node;
    return node;
}

/* Each round tries one child for each walk, until no chain has the walk's next frame. */
static void follow_chains(const struct stacks *stacks, struct stack_walk *walks, size_t count,
                          const uint32_t *frames)
{
    struct {
        struct stack_walk *walk;
        uint32_t child;
    } active[STACKS_BATCH];

    for (size_t i = 0; i < count; i++) {
        active[i].walk = &walks[i];
        active[i].child = stacks->links[walks[i].node].first_child;
    }
    for (size_t kept = 0; count; count = kept, kept = 0) {
        for (size_t i = 0; i < count; i++) {
            struct stack_walk *walk = active[i].walk;
            const uint32_t child = active[i].child;

            if (!child || walk->next == walk->end)
                continue;

            const struct stack_link link = stacks->links[child];
            const bool fits = link.frame == frames[walk->next];

            walk->node = fits ? child : walk->node;
            walk->next += fits;
            active[kept].walk = walk;
            active[kept].child = fits ? link.first_child : link.next_sibling;
            __builtin_prefetch(&stacks->links[active[kept++].child]);
        }
    }
}

void stacks_walk_all(struct stacks *stacks, struct stack_walk *walks, size_t count,
                     const uint32_t *frames)
{
    follow_chains(stacks, walks, count, frames);
    for (struct stack_walk *walk = walks; walk < walks + count; walk++)
        while (walk->next < walk->end)
            walk->node = stacks_push(stacks, walk->node, frames[walk->next++]);
}

void stacks_open(struct stacks *stacks, size_t width)
{
    *stacks = (struct stacks){.width = width};
    stacks_add_root(stacks);
}

void stacks_clear(struct stacks *stacks)
{
    stacks->nodes.count = stacks->step_count = 0;
    pairs_free(&stacks->unlinked);
    stacks_add_root(stacks);
}

uint32_t stacks_add_root(struct stacks *stacks)
{
    return add_node(stacks, NO_ID, NO_ID);
}

void stacks_insert_cost(struct stacks *stacks, size_t at)
{
    RESERVE(stacks->costs, stacks->cost_capacity, stacks->nodes.count * (stacks->width + 1));
    counts_insert(stacks->costs, stacks->nodes.count, stacks->width++, at);
}

void stacks_close(struct stacks *stacks)
{
    names_free(&stacks->frames);
    free(stacks->nodes.items);
    free(stacks->links);
    pairs_free(&stacks->unlinked);
    free(stacks->unlinked_nodes);
    free(stacks->costs);

    buffer_free(&stacks->last_frames);
    free(stacks->steps);
}

/* The node that was reached with the frames before `offset`. */
struct stack_step {
    size_t offset;
    uint32_t node;
};

static void add_step(struct stacks *stacks, size_t offset, uint32_t node)
{
    RESERVE(stacks->steps, stacks->step_capacity, stacks->step_count + 1);
    stacks->steps[stacks->step_count++] = (struct stack_step){offset, node};
}

/* Rows in a table mostly share all but their last frames, which saves looking the others up. */
static struct stack_step retrace(struct stacks *stacks, uint32_t node, struct span frames,
                                 size_t shared)
{
    const struct span last = buffer_span(&stacks->last_frames);

    if (stacks->step_count && stacks->steps[0].node != node)
        stacks->step_count = 0;
    if (stacks->step_count == 0)
        add_step(stacks, 0, node);
    if (shared < frames.size && shared < last.size)
        shared += span_shared_size(span_drop(frames, shared), span_drop(last, shared));
    while (stacks->steps[stacks->step_count - 1].offset > shared)
        stacks->step_count--;
    return stacks->steps[stacks->step_count - 1];
}

uint32_t stacks_push_next(struct stacks *stacks, uint32_t node, struct span frames,
                          struct stack_overlap overlap)
{
    const struct stack_step start =
        retrace(stacks, node, frames, overlap.row == stacks->last_row + 1 ? overlap.size : 0);
    struct span rest = span_drop(frames, start.offset);

    stacks->last_row = overlap.row;

    stacks->last_frames.size = start.offset;
    put_span(&stacks->last_frames, rest);
    for (node = start.node; rest.size;) {
        struct span names[NAMES_BATCH];
        size_t ends[NAMES_BATCH], count = 0;
        uint32_t ids[NAMES_BATCH];

        for (; count < NAMES_BATCH && rest.size; count++) {
            const struct span name = lex_until(&rest, FRAME_SEPARATOR);

            names[count] = stacks->rename ? stacks->rename(name) : name;
            ends[count] = frames.size - rest.size;
        }
        names_find_all(&stacks->frames, names, count, ids);
        for (size_t i = 0; i < count; i++) {
            node = stacks_push(stacks, node,
                               ids[i] != NO_ID ? ids[i] : stacks_frame(stacks, names[i]));
            if (ends[i] < frames.size)
                add_step(stacks, ends[i], node);
        }
    }
    return node;
}

static uint32_t parent_of(const struct stacks *stacks, uint32_t node)
{
    return stacks->nodes.items[node].first;
}

static bool is_root(const struct stacks *stacks, uint32_t node)
{
    return parent_of(stacks, node) == NO_ID;
}

static bool has_cost(const struct stacks *stacks, uint32_t node)
{
    return !counts_are_zero(stacks_costs(stacks, node), stacks->width);
}

uint32_t stacks_push_other(struct stacks *stacks, uint32_t node)
{
    const uint32_t other = stacks_frame(stacks, SPAN(OTHER_NAME));

    return stacks->nodes.items[node].second == other ? node : stacks_push(stacks, node, other);
}

static bool move_to_other(struct stacks *stacks, uint32_t from, uint32_t caller)
{
    if (!has_cost(stacks, from))
        return true;

    const uint32_t to = stacks_push_other(stacks, caller);

    for (size_t i = 0; i < stacks->width && to != from; i++) {
        if (!count_add(&stacks_costs(stacks, to)[i], stacks_costs(stacks, from)[i]))
            return false;
        stacks_costs(stacks, from)[i] = 0;
    }
    return true;
}

/* `inclusive` has each node's first cost, with that of its callees. */
static bool fold_small(struct stacks *stacks, const int64_t *inclusive, double smallest,
                       uint64_t max_depth)
{
    const size_t count = stacks->nodes.count;
    const uint64_t deepest = max_depth ? max_depth : UINT64_MAX;
    /* The node itself, or its nearest kept caller. */
    struct {
        uint32_t node, depth;
    } *kept = ecalloc(count, sizeof *kept);
    bool fits = true;

    for (uint32_t node = 1; node < count && fits; node++) {
        const uint32_t parent = parent_of(stacks, node);

        if (is_root(stacks, node)) {
            kept[node].node = node;
        } else if (kept[parent].node == parent && kept[parent].depth < deepest &&
                   (double)count_magnitude(inclusive[node]) >= smallest) {
            kept[node].node = node;
            kept[node].depth = kept[parent].depth + 1;
        } else {
            kept[node] = kept[parent];
            fits = move_to_other(stacks, node, kept[node].node);
        }
    }
    free(kept);
    return fits;
}

bool stacks_fold(struct stacks *stacks, const struct stack_settings *settings, int64_t *total)
{
    const double min_share = stacks->nodes.count > settings->fold_beyond ? settings->min_share : 0;
    int64_t *inclusive = ecalloc(stacks->nodes.count, sizeof *inclusive);
    bool fits = true;

    *total = 0;
    for (uint32_t node = (uint32_t)stacks->nodes.count; node-- > 0 && fits;)
        fits = count_add(&inclusive[node], stacks_costs(stacks, node)[0]) &&
               count_add(is_root(stacks, node) ? total : &inclusive[parent_of(stacks, node)],
                         inclusive[node]);
    if (fits && (min_share > 0 || settings->max_depth))
        fits = fold_small(stacks, inclusive, (double)count_magnitude(*total) * min_share / 100,
                          settings->max_depth);
    free(inclusive);
    for (uint32_t node = 0; node < stacks->nodes.count && fits; node++)
        fits = !is_root(stacks, node) || move_to_other(stacks, node, node);
    return fits;
}

/* Laid out beforehand, the nodes can be fetched ahead, as they could not by following links. */
void stack_cursor_open(struct stack_cursor *cursor, const struct stacks *stacks)
{
    const uint32_t count = (uint32_t)stacks->nodes.count;
    uint32_t *sizes = ecalloc(count, sizeof *sizes), *ends = ecalloc(count, sizeof *ends);
    uint32_t *order = ecalloc(count + FETCHED_AHEAD, sizeof *order), roots_end = 0;

    for (uint32_t node = count; node-- > 0;) {
        sizes[node] += sizes[node] || is_root(stacks, node) || has_cost(stacks, node);
        if (!is_root(stacks, node))
            sizes[parent_of(stacks, node)] += sizes[node];
    }
    for (uint32_t node = 0; node < count; node++) {
        uint32_t *place = is_root(stacks, node) ? &roots_end : &ends[parent_of(stacks, node)];

        if (sizes[node])
            order[*place] = node;
        ends[node] = *place + 1;
        *place += sizes[node];
    }
    *cursor = (struct stack_cursor){stacks, .order = order, .ends = ends, .sizes = sizes};
    stack_cursor_restart(cursor, STACKS_ROOT);
}

void stack_cursor_restart(struct stack_cursor *cursor, uint32_t root)
{
    cursor->node = root;
    cursor->frames.size = 0;
    cursor->end = cursor->ends[root];
    cursor->next = cursor->end - cursor->sizes[root] + 1;
}

static struct span name_of(const struct stacks *stacks, uint32_t node)
{
    return stacks->frames.items[stacks->nodes.items[node].second];
}

void put_stack_of(struct buffer *out, const struct stacks *stacks, uint32_t node)
{
    size_t size = 0;

    for (uint32_t at = node; !is_root(stacks, at); at = parent_of(stacks, at))
        size += name_of(stacks, at).size + (at != node);

    char *end = buffer_reserve(out, size) + size;

    out->size += size;
    for (uint32_t at = node; !is_root(stacks, at); at = parent_of(stacks, at)) {
        const struct span name = name_of(stacks, at);

        if (at != node)
            *--end = FRAME_SEPARATOR;
        end = memcpy(end - name.size, name.data, name.size);
    }
}

static void enter(struct stack_cursor *cursor, uint32_t node)
{
    struct span name = name_of(cursor->stacks, node);

    if (!is_root(cursor->stacks, parent_of(cursor->stacks, node)))
        put_char(&cursor->frames, FRAME_SEPARATOR);
    /* A NUL inside a name would split the frame. */
    while (span_find_byte(name, FRAME_SEPARATOR)) {
        put_span(&cursor->frames, lex_until(&name, FRAME_SEPARATOR));
        put_char(&cursor->frames, '?');
    }
    put_span(&cursor->frames, name);
    cursor->node = node;
}

static void leave(struct stack_cursor *cursor)
{
    const uint32_t parent = parent_of(cursor->stacks, cursor->node);

    cursor->frames.size -=
        name_of(cursor->stacks, cursor->node).size + !is_root(cursor->stacks, parent);
    cursor->node = parent;
    if (cursor->frames.size < cursor->shared)
        cursor->shared = cursor->frames.size;
}

bool stack_cursor_next(struct stack_cursor *cursor)
{
    cursor->shared = cursor->frames.size;
    do {
        if (cursor->next == cursor->end)
            return false;

        const uint32_t later = cursor->order[cursor->next + FETCHED_AHEAD];
        const uint32_t node = cursor->order[cursor->next++];

        __builtin_prefetch(&cursor->stacks->nodes.items[later]);
        __builtin_prefetch(stacks_costs(cursor->stacks, later));
        while (cursor->node != parent_of(cursor->stacks, node))
            leave(cursor);
        enter(cursor, node);
    } while (!has_cost(cursor->stacks, cursor->node));
    return true;
}

void stack_cursor_close(struct stack_cursor *cursor)
{
    free(cursor->order);
    free(cursor->ends);
    free(cursor->sizes);
    buffer_free(&cursor->frames);
}
