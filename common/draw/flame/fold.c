#include "draw/flame/fold.h"

#include "collections/sort.h"
#include "draw/flame/look.h"
#include "text/number.h"

/* A rank is the first bits of a double, and so rises in steps of about 2%. */
enum { RANK_BITS = 17, RANKS = 1 << RANK_BITS };

/* At this depth a cost counts half, so that one long chain cannot take all the room. */
static const double halving_depth = 256;

/* A callee never outranks its caller, so the frames above any rank are a tree. */
static uint32_t rank_of(const struct branch *branch)
{
    const double weight = (double)branch->inclusive / (1 + branch->depth / halving_depth);

    return (uint32_t)(key_of_double(weight) >> (64 - RANK_BITS));
}

static bool is_within_limits(const struct folded_tree *folded, const struct branch *branch)
{
    return branch->inclusive > 0 && (double)branch->inclusive >= folded->smallest &&
           branch->depth < folded->deepest;
}

bool is_drawn(const struct folded_tree *folded, const struct branch *branch)
{
    return is_within_limits(folded, branch) && rank_of(branch) >= folded->least_rank;
}

/* About what a frame's name takes among the names of a file. */
static size_t bytes_of_name(struct span frame, const struct names *known)
{
    enum { USUAL_LABEL = 48, PUNCTUATION = 40, ESCAPED_ANGLE = 5 };
    const size_t size = frame.size < LONGEST_FLAME_NAME ? frame.size : LONGEST_FLAME_NAME;
    size_t bytes = size + (size < USUAL_LABEL ? size : USUAL_LABEL) + PUNCTUATION;

    if (names_find(known, frame) != NO_ID)
        return 0;
    for (size_t i = 0; i < size; i++)
        bytes += frame.data[i] == '<' ? ESCAPED_ANGLE : 0;
    return bytes;
}

/* Any caller may need an (other) too. */
static size_t bytes_of_branch(const struct call_tree *tree, const struct branch *branch,
                              size_t bytes)
{
    const size_t digits =
        (size_t)(64 - __builtin_clzll((uint64_t)branch->inclusive | 1)) * 3 / 10 + 1;

    bytes += tree->old ? 2 * digits : digits;
    return branch->size > 1 ? 2 * bytes : bytes;
}

static uint32_t least_rank_that_fits(const struct folded_tree *folded,
                                     const struct fold_limits *limits)
{
    const struct call_tree *tree = folded->tree;
    size_t *bytes = ecalloc(RANKS, sizeof *bytes);
    uint32_t *best_ranks = ecalloc(tree->frame_count, sizeof *best_ranks), least = RANKS;

    for (const struct branch *branch = tree->branches; branch < tree->branches + tree->count;
         branch++) {
        if (!is_within_limits(folded, branch)) {
            branch += branch->size - 1;
            continue;
        }

        const uint32_t rank = rank_of(branch);

        bytes[rank] += bytes_of_branch(tree, branch, limits->bytes_per_frame);
        if (rank > best_ranks[branch->frame])
            best_ranks[branch->frame] = rank;
    }
    for (uint32_t frame = 0; frame < tree->frame_count; frame++)
        if (best_ranks[frame])
            bytes[best_ranks[frame]] += bytes_of_name(tree->frames[frame], limits->known);
    for (size_t room = limits->bytes; least > 1 && bytes[least - 1] <= room;)
        room -= bytes[--least];
    free(best_ranks);
    free(bytes);
    return least;
}

static void add_row(struct folded_tree *folded, struct flame_row row)
{
    RESERVE(folded->rows, folded->capacity, folded->count + 1);
    folded->rows[folded->count++] = row;
}

/* Ends the callees of each frame that is open at `depth` or below. `others` is by depth. */
static void add_others(struct folded_tree *folded, struct flame_row *others, uint32_t depth)
{
    for (uint32_t below = folded->rows[folded->count - 1].depth + 1; below > depth; below--) {
        if (others[below].cost)
            add_row(folded, (struct flame_row){SPAN(OTHER_NAME), below, others[below].cost,
                                               others[below].old});
        others[below] = (struct flame_row){0};
    }
}

static void count_folded(struct folded_tree *folded, const struct branch *branch)
{
    folded->folded_count += branch->size;
    for (uint32_t i = 0; folded->tree->old && i < branch->size; i++)
        folded->folded_count -= branch[i].inclusive == 0; /* it has vanished */
    folded->folded_cost += branch->inclusive;
    if (branch->inclusive > folded->largest_folded)
        folded->largest_folded = branch->inclusive;
}

static void add_rows(struct folded_tree *folded)
{
    const struct call_tree *tree = folded->tree;
    struct flame_row *others = ecalloc((size_t)tree->height + 2, sizeof *others);

    for (size_t i = 0; i < tree->count;) {
        const struct branch *branch = &tree->branches[i];
        const struct flame_row row = {tree->frames[branch->frame], branch->depth + 1,
                                      branch->inclusive, tree->old ? tree->old[i].inclusive : 0};
        const bool is_other = branch->size == 1 && span_is(row.frame, OTHER_NAME);

        if (!is_other && is_drawn(folded, branch)) {
            add_others(folded, others, row.depth);
            add_row(folded, row);
            i++;
            continue;
        }
        if (!is_other)
            count_folded(folded, branch);
        others[row.depth].cost += row.cost;
        others[row.depth].old += row.cost ? row.old : 0;
        i += branch->size;
    }
    add_others(folded, others, 0);
    free(others);
}

struct folded_tree fold_tree(const struct call_tree *tree, struct span root,
                             const struct fold_limits *limits)
{
    struct folded_tree folded = {tree, .smallest = (double)tree->total * limits->min_share / 100,
                                 .deepest = limits->max_depth ? limits->max_depth : UINT64_MAX};

    folded.least_rank = least_rank_that_fits(&folded, limits);
    add_row(&folded, (struct flame_row){root, 0, tree->total, tree->old_total});
    add_rows(&folded);
    return folded;
}

void put_fold_note(struct buffer *out, const struct folded_tree *folded)
{
    const double percent = 100 / (double)folded->tree->whole;

    if (!folded->folded_count)
        return;
    put_string(out, "Folded into " OTHER_NAME ": ");
    put_grouped(out, (int64_t)folded->folded_count, 0);
    put_format(out, " %s with %.2f%%, the largest %.2g%%. ",
               folded->folded_count == 1 ? "frame" : "frames",
               (double)folded->folded_cost * percent, (double)folded->largest_folded * percent);
}
