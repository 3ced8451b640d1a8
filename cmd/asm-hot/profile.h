/*
 * One report, whichever input it came from: listings of the hot regions, and tables.
 *
 * Text is kept as ids in `texts`, where 0 is the empty string. A row of shares holds a percentage
 * for each event and then the unplaced one; NULL stands for all zeros.
 */
#ifndef ASM_HOT_PROFILE_H
#define ASM_HOT_PROFILE_H

#include "asm-hot/instruction.h"

#include "base/decimal.h"
#include "base/limits.h"
#include "cli/settings.h"
#include "collections/names.h"

#define NO_LINE SIZE_MAX

/* perfasm prints 0.00% for a few samples, and a blank for none. */
#define TINY_SHARE 1e-12

/* Who owns some code. */
struct label {
    uint32_t compiler; /* or the object file */
    uint32_t function;
    uint32_t title;    /* the function as printed, with its version */
    bool title_is_all; /* the oldest layout has no column for the compiler */
    bool has_range;
    uint64_t start, end; /* the first and last sampled address */
};

enum line_type { LINE_INSTRUCTION, LINE_COMMENT, LINE_REMARK, LINE_GAP };

/* perf annotate --stdio2 gives offsets in the symbol, and only to jump targets. */
enum place_type { PLACE_NONE, PLACE_OFFSET, PLACE_ADDRESS };

struct line {
    enum line_type type;
    enum place_type place_type;
    uint64_t place;
    uint32_t code, comment; /* a remark's text is its comment */
    double *shares;
    struct control_flow flow;

    /* Set by asm_finish. */
    size_t target; /* the line that it jumps to in its region, or NO_LINE */
    uint32_t inlined, stack;
    int64_t source_line;
    bool is_repeat; /* listed before, in another region's margin */
};

struct region {
    int64_t number;
    struct label label;
    size_t first, end; /* its lines */
    double *total;     /* as printed; else asm_finish adds it up */
    bool is_excerpt;   /* its total was missing */
    int64_t samples;   /* what local shares are of, or UNKNOWN */
    double weight;     /* turns its shares into the profile's */
};

enum table_name { TABLE_REGIONS, TABLE_METHODS, TABLE_SOURCES, TABLE_COUNT };
enum entry_type { ENTRY_NAMED, ENTRY_OTHERS, ENTRY_TOTALS };

struct table_entry {
    enum table_name table;
    enum entry_type type;
    struct label label;
    int64_t rank; /* in its table, from 1; UNKNOWN if the table's top is missing */
    double *shares;
};

struct asm_event {
    uint32_t name;
    int64_t count; /* or UNKNOWN */
};

struct asm_profile {
    const char *origin; /* the kind of input */
    struct span source; /* borrowed */
    uint32_t benchmark, parameters;
    uint32_t address_lines, skipped_seconds, threshold; /* figures of the head, as text */
    bool is_local;                                      /* each region's shares add up to 100 */
    bool is_computed; /* from counts, so sums have more than two decimals */

    bool has_whole_tables; /* no row stands for "others" */

    struct asm_event events[LIMIT_EVENTS];
    size_t event_count;
    struct line *lines;
    struct region *regions;
    struct table_entry *entries;
    size_t line_count, region_count, entry_count;
    size_t line_capacity, region_capacity, entry_capacity;

    struct names texts;
    struct arena arena;
    struct buffer scratch;
};

/* Where a reader sends each profile, which stays the reader's. */
struct asm_request {
    const struct settings *settings;
    void (*take)(const struct asm_profile *profile, const struct settings *settings);
    bool needs_listings, compares_regions;
};

void asm_open(struct asm_profile *profile, const char *origin);
void asm_close(struct asm_profile *profile);

/* The id of `text`, single-spaced, so that a paste gives the same names as its original. */
uint32_t asm_add_text(struct asm_profile *profile, struct span text);
uint32_t asm_add_format(struct asm_profile *profile, const char *format, ...) PRINTF_LIKE(2, 3);

static inline struct span asm_text(const struct asm_profile *profile, uint32_t id)
{
    return profile->texts.items[id];
}

/* False beyond the limit of events. An empty name becomes event1, event2 and so on. */
bool asm_add_event(struct asm_profile *profile, struct span name, int64_t count);

/* A row of zeros that lasts as long as the profile. No event may be added afterwards. */
double *asm_new_shares(struct asm_profile *profile);

/* What these return is valid until the next of its kind is added. Lines go to the last region. */
struct region *asm_add_region(struct asm_profile *profile);
struct table_entry *asm_add_entry(struct asm_profile *profile, enum table_name table);
struct line *asm_add_instruction(struct asm_profile *profile, const struct instruction_text *text);
void asm_add_note(struct asm_profile *profile, enum line_type type, struct span text);

static inline struct region *asm_last_region(const struct asm_profile *profile)
{
    return &profile->regions[profile->region_count - 1];
}

bool asm_has_table(const struct asm_profile *profile, enum table_name table);

static inline double share_at(const double *shares, size_t column)
{
    return shares ? shares[column] : 0;
}

/* Adds `shares` times `weight` to `sum`. */
void shares_add(const struct asm_profile *profile, double *sum, const double *shares,
                double weight);

/* Whether any of them is not zero. */
bool shares_exist(const struct asm_profile *profile, const double *shares);

/* Rounds halves up, as JMH does. */
struct decimal share_rounded(double share, int decimals);

/* Whether a remark says that a region has no listing, and why. */
bool is_listing_notice(struct span remark);

#endif
