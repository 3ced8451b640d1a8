#include "profile/select.h"

#include "text/pattern.h"

enum { IN_FOCUS = 1, MATCHED = 2, EXCLUDED = 4 };

/* What the frames down to a node add up to, and the node that it becomes. */
struct selected_node {
    uint8_t marks;
    uint32_t node;
};

static uint8_t marks_of(const struct selection *selection, struct span name)
{
    const bool is_in_focus =
        !selection->focus || (!is_invented(name) && pattern_matches(selection->focus, name));

    return (uint8_t)(IN_FOCUS * is_in_focus |
                     MATCHED * (!selection->match || pattern_matches(selection->match, name)) |
                     EXCLUDED * pattern_matches(selection->exclude, name));
}

void stacks_select(struct stacks *to, const struct stacks *from, const struct selection *selection,
                   enum focus_side side, bool has_locations)
{
    struct selected_node *nodes = ecalloc(from->nodes.count, sizeof *nodes);
    uint8_t *marks = ecalloc(from->frames.count, sizeof *marks);

    stacks_open(to, 1);
    for (uint32_t frame = 0; frame < from->frames.count; frame++) {
        const struct span text = from->frames.items[frame];

        marks[frame] = marks_of(selection, frame_of_text(text, has_locations).function);
        stacks_frame(to, text);
    }
    for (uint32_t node = STACKS_ROOT + 1; node < from->nodes.count; node++) {
        const struct pair link = from->nodes.items[node];
        const struct selected_node *parent = &nodes[link.first];
        struct selected_node *own = &nodes[node];

        *own = (struct selected_node){parent->marks | marks[link.second], parent->node};
        if (side == FOCUS_AND_CALLEES && !(own->marks & IN_FOCUS))
            own->marks = 0;
        else if (side == FOCUS_AND_CALLEES || !selection->focus || !(parent->marks & IN_FOCUS))
            own->node = stacks_push(to, parent->node, link.second);
        if (own->marks == (IN_FOCUS | MATCHED))
            *stacks_costs(to, own->node) += *stacks_costs(from, node);
    }
    if (!selection->focus && !selection->match)
        *stacks_costs(to, STACKS_ROOT) = *stacks_costs(from, STACKS_ROOT);
    free(marks);
    free(nodes);
}
