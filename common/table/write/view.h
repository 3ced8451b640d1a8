/*
 * A table that a tool can write. Each tool declares its views once, in a list that ends with {0}.
 */
#ifndef TABLE_WRITE_VIEW_H
#define TABLE_WRITE_VIEW_H

#include "base/settings.h"

enum view_flags {
    /* Rows stream as they are added. Others are ranked: by column 1, then by their labels. */
    VIEW_SEQUENCE = 1,
    /* The tool has sorted the rows as the user asked: they stream, and -n takes the first. */
    VIEW_SORTED = 2,
    /* The tool applies --match, --exclude and --where itself, before it groups. */
    VIEW_FILTERED = 4,
};

struct view {
    const char *name;
    const char *columns; /* separated by spaces; a word in capitals stands for a profile's events */
    const char *help;
    unsigned flags;
};

/* Every reader has this one. */
#define META_VIEW                                                                                  \
    {                                                                                              \
        "meta", "key value source", "what the profile says about itself", VIEW_SEQUENCE            \
    }

static inline bool view_is_chosen(const struct view *view)
{
    for (size_t i = 0; i < settings.view_count; i++)
        if (settings.views[i] == view)
            return true;
    return false;
}

#endif
