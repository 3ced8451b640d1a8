#include "massif-cat/views/choose.h"

#include "base/memory.h"
#include "io/spool.h"
#include "text/lex.h"

#include <inttypes.h>

/* One that may turn out to be the chosen one. Its nodes are spooled, each before its text. */
struct held_snapshot {
    bool exists;
    struct snapshot snapshot;
    struct spool nodes;
};

struct chooser {
    struct heap_sink sink;
    struct heap_profile *profile;
    struct choice choice;
    enum tree_need need;
    struct heap_sink *view;
    enum { SKIPPING, PASSING, HOLDING } state;
    struct held_snapshot best, incoming;
    struct held_snapshot best_of_any; /* with or without a tree; its nodes are not kept */
    bool has_passed;
};

bool choice_parse(struct choice *choice, const char *text)
{
    static const char *const rules[] = {[CHOOSE_ALL] = "all",
                                        [CHOOSE_MAX] = "max",
                                        [CHOOSE_PEAK] = "peak",
                                        [CHOOSE_FIRST] = "first",
                                        [CHOOSE_LAST] = "last"};
    struct span rest = span_of(text);

    for (choice->rule = CHOOSE_ALL; choice->rule < CHOOSE_NUMBER; choice->rule++)
        if (strcmp(text, rules[choice->rule]) == 0)
            return true;
    if (lex_count(&rest, &choice->number))
        return rest.size == 0;
    choice->rule = CHOOSE_METRIC;
    choice->metric = text;
    return is_one_of(rest, "curB totB totFdB");
}

static bool is_better(const struct chooser *chooser, const struct snapshot *snapshot,
                      const struct held_snapshot *held)
{
    if (!held->exists || chooser->choice.rule == CHOOSE_LAST)
        return true;
    /* Metrics are not moments, and the first is the bytes in use. */
    if (snapshot->metric[0])
        return false;
    if (snapshot->total != held->snapshot.total)
        return snapshot->total > held->snapshot.total;
    return snapshot->kind > held->snapshot.kind;
}

static bool is_named(const struct chooser *chooser, const struct snapshot *snapshot)
{
    const struct choice *choice = &chooser->choice;

    return (choice->rule == CHOOSE_FIRST && !chooser->has_passed && snapshot->has_tree &&
            snapshot->heap) ||
           (choice->rule == CHOOSE_PEAK && snapshot->kind == SNAPSHOT_PEAK) ||
           (choice->rule == CHOOSE_NUMBER && snapshot->number == choice->number) ||
           (choice->rule == CHOOSE_METRIC && strcmp(snapshot->metric, choice->metric) == 0);
}

static void pass(struct chooser *chooser, const struct snapshot *snapshot)
{
    if (chooser->need != TREE_UNUSED && !snapshot->has_tree)
        input_note(chooser->profile->in, 0, "snapshot %" PRId64 " has no tree", snapshot->number);
    if (chooser->need == TREE_OR_TOTAL && chooser->choice.rule != CHOOSE_ALL) {
        chooser->profile->listed = chooser->profile->meant = *snapshot;
        chooser->profile->has_listed = true;
    }
    chooser->state = PASSING;
    chooser->has_passed = true;
    chooser->view->begin(chooser->view, snapshot);
}

static void begin(struct heap_sink *sink, const struct snapshot *snapshot)
{
    struct chooser *chooser = (struct chooser *)sink;
    const bool is_usable = chooser->need == TREE_UNUSED || snapshot->has_tree;

    chooser->state = SKIPPING;
    if (span_ends(span_of(snapshot->metric), "Bk")) {
        input_note(chooser->profile->in, 0, "metrics that count blocks, such as %s, are left out",
                   snapshot->metric);
        return;
    }
    if (is_better(chooser, snapshot, &chooser->best_of_any)) {
        chooser->best_of_any.exists = true;
        chooser->best_of_any.snapshot = *snapshot;
    }
    if (chooser->choice.rule == CHOOSE_MAX || chooser->choice.rule == CHOOSE_LAST) {
        if (is_usable && is_better(chooser, snapshot, &chooser->best)) {
            chooser->state = HOLDING;
            chooser->incoming.exists = true;
            chooser->incoming.snapshot = *snapshot;
        }
    } else if (chooser->choice.rule == CHOOSE_ALL ? is_usable : is_named(chooser, snapshot)) {
        pass(chooser, snapshot);
    }
}

static void take_node(struct heap_sink *sink, const struct heap_node *node)
{
    struct chooser *chooser = (struct chooser *)sink;

    if (chooser->state == PASSING) {
        chooser->view->node(chooser->view, node);
    } else if (chooser->state == HOLDING) {
        put_bytes(&chooser->incoming.nodes.buffer, node, sizeof *node);
        put_span(&chooser->incoming.nodes.buffer, node->text);
    }
}

static void end_view(const struct chooser *chooser, bool is_whole)
{
    if (chooser->view->end)
        chooser->view->end(chooser->view, is_whole);
}

static void end(struct heap_sink *sink, bool is_whole)
{
    struct chooser *chooser = (struct chooser *)sink;

    if (chooser->state == PASSING) {
        end_view(chooser, is_whole);
    } else if (chooser->state == HOLDING && (is_whole || chooser->need == TREE_UNUSED)) {
        spool_discard(&chooser->best.nodes);
        chooser->best = chooser->incoming;
        spool_open(&chooser->incoming.nodes);
    } else {
        spool_discard(&chooser->incoming.nodes);
    }
}

static void replay(struct chooser *chooser, struct held_snapshot *candidate)
{
    struct input *in = spool_read(&candidate->nodes);

    pass(chooser, &candidate->snapshot);
    for (struct heap_node node; input_peek(in, sizeof node).size >= sizeof node;) {
        memcpy(&node, in->next, sizeof node);
        input_skip(in, sizeof node);
        node.text = span_take(input_peek(in, node.text.size), node.text.size);
        chooser->view->node(chooser->view, &node);
        input_skip(in, node.text.size);
    }
    end_view(chooser, !input_is_broken(in));
    input_close(in);
}

static void note_better_snapshot(const struct chooser *chooser)
{
    const struct snapshot *chosen = &chooser->best.snapshot,
                          *better = &chooser->best_of_any.snapshot;
    const bool is_max = chooser->choice.rule == CHOOSE_MAX;

    if (!better->has_tree &&
        (is_max ? better->total > chosen->total : better->number != chosen->number))
        input_note(chooser->profile->in, 0,
                   "the %s snapshot, %" PRId64 " with %" PRId64
                   " bytes, has no tree; this is the %s that has",
                   is_max ? "largest" : "last", better->number, better->total,
                   is_max ? "largest" : "last");
}

static void report_absence(const struct chooser *chooser)
{
    struct input *in = chooser->profile->in;

    if (chooser->choice.rule == CHOOSE_NUMBER)
        input_error_at(in, 0, "no snapshot %" PRId64, chooser->choice.number);
    else if (chooser->choice.rule == CHOOSE_FIRST)
        input_error_at(in, 0, "no snapshot has a tree and a heap");
    else if (chooser->choice.rule == CHOOSE_METRIC)
        input_error_at(in, 0, "no metric %s", chooser->choice.metric);
    else
        input_error_at(in, 0, "no snapshot is flagged as the peak; try --snapshot max");
}

static void close_chooser(struct heap_sink *sink)
{
    struct chooser *chooser = (struct chooser *)sink;
    const struct held_snapshot *any = &chooser->best_of_any;

    if (chooser->best.exists) {
        note_better_snapshot(chooser);
        replay(chooser, &chooser->best);
        if (chooser->need == TREE_OR_TOTAL)
            chooser->profile->meant = any->snapshot;
    } else if (!chooser->has_passed && chooser->choice.rule != CHOOSE_ALL &&
               chooser->choice.rule != CHOOSE_MAX && chooser->choice.rule != CHOOSE_LAST) {
        report_absence(chooser);
    } else if (!chooser->has_passed && any->exists && !any->snapshot.has_tree) {
        if (chooser->need == TREE_OR_TOTAL)
            replay(chooser, &chooser->best_of_any);
        else
            input_note(chooser->profile->in, 0, "no snapshot has a tree");
    }
    chooser->view->close(chooser->view);
    free(chooser);
}

struct heap_sink *choose(struct heap_profile *profile, struct choice choice, enum tree_need need,
                         struct heap_sink *view)
{
    struct chooser *chooser = emalloc(sizeof *chooser);

    *chooser = (struct chooser){{begin, view->node ? take_node : NULL, end, close_chooser},
                                profile,
                                choice,
                                need,
                                .view = view};
    spool_open(&chooser->best.nodes);
    spool_open(&chooser->incoming.nodes);
    spool_open(&chooser->best_of_any.nodes);
    return &chooser->sink;
}
