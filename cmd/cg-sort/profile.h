/*
 * What a reader makes of one part of a raw file, or of one printed report. Costs are summed as they
 * are read, and told apart only by what was asked for, so memory follows the answer.
 */
#ifndef CG_SORT_PROFILE_H
#define CG_SORT_PROFILE_H

#include "cg-sort/line_list.h"

#include "cli/settings.h"
#include "collections/tally.h"
#include "table/rename.h"
#include "table/write/rows.h"

enum { NO_NAME = 0 }; /* the empty string, in a profile's names */

/* A bit in the id of a function's name: the function was already running, as in Callgrind's f'2. */
#define NESTED 0x80000000U

/* The members of struct cg_site that are told apart; the others stay 0. */
enum facet {
    FACET_NAME = 1,
    FACET_HOME = 2,
    FACET_OBJECT = 4,
    FACET_FILE = 8,
    FACET_STACK = 16,
    FACET_LINE = 32,
    FACET_ADDRESS = 64,
    FACET_FUNCTION = FACET_NAME | FACET_HOME | FACET_OBJECT,
};

struct cg_function {
    uint32_t name, home, object;
};

/* Where a cost arose. */
struct cg_site {
    struct cg_function function;
    uint32_t file; /* the line's: another than the home in inlined code */
    uint32_t stack;
    uint32_t line; /* 0 if unknown */
    uint64_t address;
};

struct cg_call {
    struct cg_function caller, callee;
    uint32_t file, line; /* that it is made from; 0 unless the request wants those */
};

/* One line of a raw file, for a report that depends on their order and spelling. */
struct cg_record {
    enum {
        RECORD_HEADER,
        RECORD_FILE,
        RECORD_FUNCTION,
        RECORD_INLINED_FILE,
        RECORD_COST,
        RECORD_CALL
    } kind;
    struct span key;   /* of a header */
    struct span value; /* of a header; or the counts as they were written */
    const struct cg_site *site;
    uint32_t line;
    const int64_t *counts;
    struct cg_function callee; /* its home is NO_ID if the call leaves that out */
    int64_t call_count;
};

struct cg_profile;

/* What the command line needs of every profile. */
struct cg_request {
    const struct settings *settings;
    unsigned facets[MOST_VIEWS]; /* for each tally */
    size_t tally_count;
    bool wants_calls, wants_call_lines, keeps_contexts;
    bool is_for_report; /* which also lists what a Cachegrind file names without a cost */
    const struct view *meta;
    /* Called with the turn. */
    void (*deliver)(const struct cg_profile *profile, void *target);
    /* Called in the order of the file, without the turn; may be NULL. */
    void (*watch)(const struct cg_profile *profile, const struct cg_record *record, void *target);
    void *target;
};

enum dialect { DIALECT_CALLGRIND, DIALECT_CACHEGRIND, DIALECT_PRINTED };

struct cg_profile {
    struct input *in;
    const struct cg_request *request;
    unsigned facets;    /* of all tallies together */
    struct rows *meta;  /* may be NULL */
    struct names names; /* of functions, files, objects, stacks and events, after renaming */
    struct renamer renamer;
    struct pairs originals; /* each file not yet delivered, with its name before renaming */
    struct pairs spellings; /* the same for each function, if functions are renamed */
    struct buffer scratch;
    bool has_levels; /* some name is NESTED, so that the others are known not to be */

    enum dialect dialect;
    bool is_wanted; /* by an operand FILE#N */
    uint64_t parts_done;
    struct buffer command, descriptions; /* the latter in lines */

    /* The rest is about the current part. */
    uint32_t thread; /* a name */
    int64_t part;    /* -1 if unknown */
    uint32_t events[LIMIT_EVENTS];
    size_t width; /* how many events */
    bool has_lines, has_addresses, has_stacks, has_cut_stacks, names_callee_files;
    bool is_inclusive; /* a report whose rows hold their callees' costs too */
    bool lacks_totals, has_overflowed;
    int64_t totals[LIMIT_EVENTS];
    struct tally sites[MOST_VIEWS];      /* by struct cg_site, without its line */
    struct line_lists lines[MOST_VIEWS]; /* with FACET_LINE: by entry of the sites */
    struct tally calls;                  /* the inclusive costs, then how many calls */
    struct tally nested; /* with those: the self costs of NESTED functions, by struct cg_site */
};

struct cg_profile *cg_open(struct input *in, const struct cg_request *request);
void cg_close(struct cg_profile *profile);

/* Starts the input's next profile or report, the first too. */
void cg_begin(struct cg_profile *profile);

/* Takes names separated by blanks, at the start of a part. False after an error. */
bool cg_set_events(struct cg_profile *profile, struct span names);

/* Delivers the part, and empties the tallies for the next. */
void cg_end_part(struct cg_profile *profile);

/* A row of the meta view. */
void cg_describe(struct cg_profile *profile, struct span key, struct span value);

static inline struct span cg_text(const struct cg_profile *profile, uint32_t name)
{
    return profile->names.items[name & ~NESTED];
}

/* The key of a tally by struct cg_site. */
static inline struct cg_site cg_site_at(const struct tally *sites, uint32_t entry)
{
    struct cg_site site;

    tally_key(sites, entry, &site);
    return site;
}

static inline void cg_show_record(const struct cg_profile *profile, const struct cg_record *record)
{
    if (profile->request->watch)
        profile->request->watch(profile, record, profile->request->target);
}

/* The id of a file's or object's name, renamed. */
uint32_t cg_file(struct cg_profile *profile, struct span name);

/* By name: whether it stands for several functions that were renamed alike. The caller frees it. */
bool *cg_find_merged_names(const struct cg_profile *profile);

/* Each takes one count for each event. */
void cg_add_cost(struct cg_profile *profile, const struct cg_site *site, const int64_t *counts);
void cg_add_call(struct cg_profile *profile, const struct cg_call *call, int64_t count,
                 const int64_t *inclusive);

/* The costs of several lines, and their sums, in a function that is not NESTED. */
void cg_add_lines(struct cg_profile *profile, const struct cg_site *site, const int64_t *sums,
                  const struct line_list *lines);

/* As cg_add_cost, for one tally, and not for the totals. */
void cg_add_to(struct cg_profile *profile, size_t tally, const struct cg_site *site,
               const int64_t *counts);

/* Reads a delivered tally's sites one by one, and each of their lines if it has those. */
struct site_cursor {
    const struct cg_profile *profile;
    size_t tally;
    uint32_t next_entry;
    struct cg_site site;
    const int64_t *counts;
    struct line_cursor lines;
};

/* The cursor starts zeroed, but for its first two members. False at the end. */
bool cg_next_site(struct site_cursor *cursor);

/* Unless `fits`, reports an overflow, once; the part is then not delivered. */
void cg_check(struct cg_profile *profile, bool fits);

void read_raw(struct input *in, const struct cg_request *request);
void read_printed(struct input *in, const struct cg_request *request);

#endif
