/* --snapshot: which snapshots reach a view. */
#ifndef MASSIF_CAT_VIEWS_CHOOSE_H
#define MASSIF_CAT_VIEWS_CHOOSE_H

#include "massif-cat/profile.h"

struct choice {
    enum {
        CHOOSE_ALL,
        CHOOSE_MAX,
        CHOOSE_PEAK,
        CHOOSE_FIRST,
        CHOOSE_LAST,
        CHOOSE_NUMBER,
        CHOOSE_METRIC
    } rule;
    int64_t number;
    const char *metric;
};

enum tree_need {
    TREE_UNUSED,
    TREE_NEEDED,
    TREE_OR_TOTAL, /* a profile without trees gives its chosen snapshot all the same */
};

/* False unless `text` is a number, a rule's name or an xtree metric. It is borrowed. */
bool choice_parse(struct choice *choice, const char *text);

/* A sink that passes the chosen snapshots on to `view`, which it takes over. */
struct heap_sink *choose(struct heap_profile *profile, struct choice choice, enum tree_need need,
                         struct heap_sink *view);

#endif
