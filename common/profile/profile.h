/* The one model between readers and consumers: a cost, by stack and in a call graph. */
#ifndef PROFILE_PROFILE_H
#define PROFILE_PROFILE_H

#include "profile/call_tree.h"
#include "profile/load/facts.h"
#include "profile/select.h"
#include "table/sum_rules.h"
#include "text/measure.h"

#define NO_CALLS                                                                                   \
    "the profile has neither stacks nor calls; record them with valgrind --tool=callgrind, with "  \
    "perf record -g, or by compiling with -pg, and write a table with -v functions,calls"

/* For source_start: the options that a profile and its trees apply themselves. */
#define KEPT_BY_PROFILE "focus min-share max-depth"

/* The tables that a profile is made of. */
enum profile_part { STACK_PART, FUNCTION_PART, CALL_PART, LINE_PART, PART_COUNT };

enum profile_need {
    NEEDS_STACKS,
    NEEDS_GRAPH,
    NEEDS_CALLERS, /* stacks if there are any, else a graph to estimate them from */
    NEEDS_TREE,    /* the same, but stacks that were cut short will not do */
};

struct profile_request {
    const char *cost; /* a column's name; NULL for the first */
    enum profile_need need;
    struct selection selection;
    uint64_t max_depth;             /* of the stacks that a graph is made of; 0 for any */
    bool hides;                     /* --hide was given */
    bool wants_objects;             /* else namesakes that differ only there are one */
    bool wants_locations;           /* files and lines, where a reader has them */
    bool wants_qualifiers;          /* in the frames, where a reader has them */
    struct row_sink *function_sink; /* gets the table of functions, if frames are not qualified */
    bool is_optional;               /* faults then go unreported */
};

/* Where a table names a function. Any but the name may be NO_COLUMN. */
struct function_columns {
    int name, signature, file, object;
};

struct profile {
    struct row_sink sink;
    struct profile_request request;
    struct facts facts;
    struct measure measure; /* its name is set by profile_finish */
    struct names texts;     /* of the functions' keys */
    struct stacks stacks;   /* all, whatever the selection */
    bool has_locations;     /* its frames are located (table/frames.h) */
    bool has_qualifiers;    /* or qualified */
    bool is_refused;

    /* These are whole after profile_finish. */
    enum profile_part basis;  /* the tables that gave the self costs */
    int64_t whole;            /* what shares are of, whichever rows were chosen */
    struct callgraph graph;   /* if it is needed */
    struct tally lines;       /* by struct source_line, if locations are wanted */
    int64_t *own_costs;       /* by function; an unlisted callee's is that of the calls to it */
    bool is_filtered;         /* some of the graph is not chosen */
    bool has_estimated_calls; /* their costs are the callees', shared out by the counts of calls */

    struct callgraph calls;     /* between the keys as the table has them */
    struct tally named_lines;   /* likewise; a name stands for the function */
    char *costs[PART_COUNT];    /* the column taken from each kind of table */
    bool is_seen[PART_COUNT];   /* in any operand */
    bool is_missed[PART_COUNT]; /* in an operand that has self costs */
    bool has_unfiltered_stacks; /* their table lacks a column that --where names */
    struct sum_rules rules;
    struct provenance provenance, *provenances; /* of the total, and by function */
    size_t provenance_capacity;
    struct {
        const char *name;
        struct buffer labels[PART_COUNT]; /* of its first table of each kind */
        bool has_tables;
    } operand;
    struct {
        enum profile_part part;
        int self, inclusive, stack, count, recursive_count, line;
        struct function_columns ends[2];
        const struct source *source; /* NULL for a table that is at hand */
    } table;
};

/* Whether it is about frames, which only stacks have. */
static inline bool is_about_frames(const struct profile_request *request)
{
    return request->hides || request->selection.focus || request->max_depth;
}

/* A request for what the command line chose. */
struct profile_request profile_request_for(const struct command *command, enum profile_need need);

/* The profile must not move until it is closed. */
void profile_open(struct profile *profile, struct profile_request request);
void profile_close(struct profile *profile);

/* Adds an operand's costs. Faults are reported. */
void profile_load(struct profile *profile, struct source *source, const char *operand);

/* The same for all of the command's operands, or standard input. */
void profile_load_all(struct profile *profile, struct source *source);

/* The same for a table that is at hand. Add its rows if the first returns true. */
bool profile_begin_table(struct profile *profile, const struct header *header, struct span source);
void profile_add_row(struct profile *profile, const struct cell *cells,
                     const struct cell *unrenamed);

/* After the last row. False, with a message by then, if there is nothing to show. */
bool profile_finish(struct profile *profile);

/* Gives all costs at least so many decimals. */
void profile_rescale(struct profile *profile, int scale);

/* A name for one of the graph's cycles, after its costliest members. */
void put_cycle_name(struct buffer *out, const struct profile *profile, uint32_t component);

/* Of a function of the graph. */
struct function_name profile_function_name(const struct profile *profile, uint32_t function);

/* As callgraph_find, in a finished profile. */
uint32_t profile_find(struct profile *profile, struct function_name name, bool is_file_certain);

static inline struct span profile_text(const struct profile *profile, uint32_t text)
{
    return profile->texts.items[text];
}

#endif
