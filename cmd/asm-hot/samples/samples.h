/* Raw samples, counted by the place where they fell. */
#ifndef ASM_HOT_SAMPLES_SAMPLES_H
#define ASM_HOT_SAMPLES_SAMPLES_H

#include "asm-hot/profile.h"

#include "collections/pairs.h"

/* A sampled address. Its text is the profile's. */
struct sample_site {
    uint64_t address;       /* as recorded */
    uint32_t path, symbol;  /* as recorded; may be 0 */
    uint64_t symbol_offset; /* these two are NO_OFFSET unless recorded */
    uint64_t file_offset;
    double *counts; /* for each event; set once all are read */

    /* What the code says of it. */
    struct label label;
    uint32_t space;  /* addresses compare only within one: an object's path, or 0 for a JVM */
    uint64_t place;  /* the address as listings have it */
    bool is_located; /* in a log or an object file */
};

#define NO_OFFSET UINT64_MAX

/* --delay and --length. */
struct window {
    uint64_t delay_ms, length_ms; /* the length is UINT64_MAX for no end */
};

static inline bool window_is_all(const struct window *window)
{
    return window->delay_ms == 0 && window->length_ms == UINT64_MAX;
}

struct sampled_addresses {
    /* The caller sets these three; the rest starts zeroed. */
    struct asm_profile *profile;
    const struct input_settings *input;
    struct window window;
    char *source;       /* the first input's name */
    bool are_from_perf; /* from a perf.data, so their paths are likely to be this machine's */

    struct sample_site *sites;
    size_t site_count, site_capacity;
    struct names keys;  /* by site */
    struct pairs cells; /* a site and an event */
    double *cell_counts;
    size_t cell_capacity;
    struct names events;
    bool is_sampled[LIMIT_EVENTS]; /* the others get no column */
    struct decimal totals[LIMIT_EVENTS];
};

/* Reads the file, gives the sites their counts and labels, and sorts them by address. */
void samples_read(struct sampled_addresses *samples, const char *path);

/* Its readers, for format/walk.h; their context is the samples. */
void read_perf(struct input *in, void *context);
void read_sample_table(struct input *in, void *context);

/* Each reader calls this first. It waits for the turn. */
void samples_begin_input(struct sampled_addresses *samples, const struct input *in);

/* The event's number, or -1 beyond the limit of events. */
int samples_event(struct sampled_addresses *samples, struct span name);

/* The site that `key` stands for. A new one is zeroed, has no offsets, and sets `is_new`. */
uint32_t samples_site(struct sampled_addresses *samples, struct span key, bool *is_new);

/* False if the event's total overflows. */
bool samples_count(struct sampled_addresses *samples, uint32_t site, int event,
                   struct decimal count);

/* The first site at or above `place`, among sites that are sorted by it. */
size_t sites_lower_bound(const struct sample_site *sites, size_t count, uint64_t place);

void samples_free(struct sampled_addresses *samples);

#endif
