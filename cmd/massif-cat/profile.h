/* A heap profile as it streams from a reader (raw.c, printed/) to the sinks that use it. */
#ifndef MASSIF_CAT_PROFILE_H
#define MASSIF_CAT_PROFILE_H

#include "base/decimal.h"
#include "cli/settings.h"

enum { MOST_SINKS = 8 };

enum snapshot_kind { SNAPSHOT_PLAIN, SNAPSHOT_DETAILED, SNAPSHOT_PEAK };

struct snapshot {
    int64_t number; /* UNKNOWN for a pasted tree whose row is lost; `total` is then the tree's */
    int64_t total, heap, extra, stacks;
    struct decimal time;
    enum snapshot_kind kind;
    bool has_tree;
    char metric[16]; /* in an xtree file: curB, curBk, ...; else empty */
};

/* Nodes come in preorder. A child is its parent's caller; children never outweigh their parent. */
struct heap_node {
    int64_t bytes;
    size_t depth;     /* 0 for the root */
    int64_t children; /* not beside `bytes`: the compiler would load both as one, and stall */
    struct span text; /* valid during the call; empty if a paste lost the node's line */
};

/* The first member of each user of a profile. Any function but `close` may be NULL. */
struct heap_sink {
    void (*begin)(struct heap_sink *sink, const struct snapshot *snapshot);
    void (*node)(struct heap_sink *sink, const struct heap_node *node);
    void (*end)(struct heap_sink *sink, bool is_whole);
    void (*close)(struct heap_sink *sink); /* the profile has ended; frees the sink */
};

struct heap_profile {
    struct input *in;
    const struct settings *settings;
    struct buffer command;
    struct buffer description; /* all that follows each "desc:", with its newline */
    struct buffer time_unit;
    int64_t declared_snapshots; /* by a printed report, or UNKNOWN */
    bool is_printed;
    /* Where one snapshot's holders are listed: that one, and the one that it stands in for. */
    struct snapshot listed, meant;
    bool has_listed;
    struct heap_sink *sinks[MOST_SINKS];
    size_t sink_count;
};

/* What the command line asks of each profile. */
struct heap_request {
    const struct settings *settings;
    /* Adds the sinks. */
    void (*attach)(struct heap_profile *profile);
};

/* Starts the input's next profile. */
void heap_open(struct heap_profile *profile, struct input *in, const struct heap_request *request);
void heap_close(struct heap_profile *profile);

/* These reach every sink. */
void heap_begin(const struct heap_profile *profile, const struct snapshot *snapshot);
void heap_end(const struct heap_profile *profile, bool is_whole);

static inline void heap_node(const struct heap_profile *profile, const struct heap_node *node)
{
    for (size_t i = 0; i < profile->sink_count; i++)
        if (profile->sinks[i]->node)
            profile->sinks[i]->node(profile->sinks[i], node);
}

/* Sets the total; false if it overflows. */
bool snapshot_add_up(struct snapshot *snapshot);

/* Takes the metric from an xtree root's text, if it is one. */
void snapshot_name_metric(struct snapshot *snapshot, struct span root_text);

/* The readers, for format/walk.h; `request` is a struct heap_request. */
void read_raw(struct input *in, void *request);
void read_printed(struct input *in, void *request);

/* A massif.out in a post. */
void read_pasted_profile(struct input *in, const struct heap_request *request);

/* An excerpt may start and end anywhere: that is a loss, and no error. */
void read_massif(struct input *in, const struct heap_request *request, bool is_excerpt);

#endif
