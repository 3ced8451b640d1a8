/*
 * Flame graphs, for a page and for a picture of their own: outermost callers on top, the costliest
 * sibling first. Order, labels and colours are decided here, and the scripts draw them at any zoom.
 */
#ifndef DRAW_FLAME_H
#define DRAW_FLAME_H

#include "analysis/tree.h"

/* What a frame stands for. All but the name may be empty. A search looks at the first three. */
struct flame_function {
    struct span name, file, object;
    struct span signature;
    struct span anchor; /* of its place in the page, without the # */
};

/* The functions of all the flame graphs in one file, which are written once. Starts zeroed. */
struct flame_names {
    /* The spans must last until the next call. Without it, a frame's text is just a name. */
    struct flame_function (*describe)(struct span frame, void *context);
    void *context;

    struct names frames, places;
    struct buffer json, places_json, scratch;
};

/* What a function costs in the whole of a tree that has lost its small frames on the way. */
struct flame_total {
    struct span frame;
    int64_t self;
    int64_t least, most; /* its inclusive cost: twice the same, if it is known */
};

/*
 * Those of a finished profile, for frames that are bare names; none unless its tree is an estimate
 * of all of it. The caller frees them.
 */
struct flame_total *list_estimate_totals(const struct profile *profile, size_t *count);

/* The trees are borrowed and have no negative costs. Those with old costs make a comparison. */
struct flame {
    const struct call_tree *top_down;
    const struct call_tree *bottom_up; /* or NULL */
    struct measure measure;
    struct stack_settings folding; /* the user's --min-share and --max-depth */
    size_t most_bytes;             /* for its JSON and the names that it adds; the rest is folded */
    const struct flame_total *totals; /* optional: for a search to count what top_down lacks */
    size_t total_count;
};

/*
 * How to ask for either tree. The top-down one must come unfolded, so that a search can count what
 * is not drawn.
 */
struct tree_request flame_request(enum tree_direction direction,
                                  const struct stack_settings *settings);

/* The JSON that the scripts take. It can stand as it is in a script element or a CDATA section. */
void put_flame_graph(struct buffer *out, struct flame_names *names, const struct flame *flame);
void put_flame_names(struct buffer *out,
                     const struct flame_names *names); /* after the last graph */
void flame_names_free(struct flame_names *names);

void put_flame_style(struct buffer *out);
void put_flame_script(struct buffer *out);

#endif
