/* One trace or report: readers fill it in, and a sink presents it. Times are in microseconds. */
#ifndef DMT_CAT_PROFILE_H
#define DMT_CAT_PROFILE_H

#include "base/decimal.h"
#include "cli/settings.h"
#include "profile/stacks.h"

#define METHODS_LACK_THREADS                                                                       \
    "a printed report sums its methods over all threads, so --thread cannot apply"

/* The methods that every profile starts with. */
enum { METHOD_TOPLEVEL, METHOD_UNDECLARED, PSEUDO_METHODS };

/* A call is recursive if the same method is lower on its thread's stack. */
enum call_kind { PLAIN, RECURSIVE, CALL_KINDS };

enum trace_clock { CPU_TIME, WALL_TIME, ANY_TIME };
enum action { ACTION_ENTER, ACTION_EXIT, ACTION_UNWIND, ACTION_INVALID };

/* As the input spells them. A bare name, such as a pseudo-method's, is all in `class`. */
struct method_name {
    struct span class, method, signature, file;
    bool has_line; /* Dalvik's do, and then dmtracedump does not print the file */
};

struct method {
    struct method_name name;
    struct span declared; /* class.method, with dots */
    struct span function; /* the same, renamed */
    uint32_t id;          /* in a trace's records; in a printed report, its [index] */
};

/* Apart from the names, so that replaying a trace touches little memory. */
struct method_cost {
    int64_t self, inclusive;
    int64_t outer_self; /* in plain calls only */
    /* If only the recursive calls are UNKNOWN, they count among the plain ones. */
    int64_t calls[CALL_KINDS];
};

struct call_total {
    int64_t calls, time;
};

/* The same calls twice, split by the kind of call that the callee, or the caller, was in. */
struct trace_arc {
    struct call_total by_callee[CALL_KINDS], by_caller[CALL_KINDS];
};

struct filter_time {
    int64_t wait, exec, during;
};

struct thread {
    int64_t id, time;
    struct span name;
    struct filter_time *filter_times; /* owned; by filter; NULL if it has none */
    uint32_t stack_root;              /* NO_ID if it has no stacks */
    bool is_in_key;
};

static inline struct filter_time thread_filter_time(const struct thread *thread, size_t filter)
{
    return thread->filter_times ? thread->filter_times[filter] : (struct filter_time){0};
}

struct filter_total {
    struct span name;
    bool can_wait;
    int64_t waiting; /* the time during which any thread waited */
};

struct trace_event {
    const struct thread *thread;
    int64_t time;
    size_t depth; /* 1 for a call from (toplevel) */
    enum action action;
    uint32_t method, method_id;
};

/* One call. It starts by the wall clock, whichever clock its costs are by. */
struct trace_slice {
    const struct thread *thread;
    int64_t length, self, start, depth;
    uint32_t method;
};

struct trace_sink {
    void (*event)(struct trace_sink *sink, const struct trace_event *event); /* may be NULL */
    void (*close)(struct trace_sink *sink); /* presents, and frees */
    bool needs_arcs, needs_stacks;
    void (*slice)(struct trace_sink *sink, const struct trace_slice *slice); /* may be NULL */
    /* Else a call that began before the trace starts at time 0, as it does for dmtracedump. */
    bool needs_true_starts;
};

struct trace;

/* What the command line asks of every input. */
struct trace_request {
    struct trace_sink *(*open_sink)(struct trace *profile);
    const struct settings *settings;
    const struct filters *filters; /* these three may be NULL */
    const struct name_mapping *mapping;
    const struct pattern *threads;
    enum trace_clock clock;
    bool prefers_wall; /* where there are two clocks */
};

struct trace {
    struct input *in;
    const struct trace_request *request;
    struct trace_sink *sink; /* NULL until trace_begin */

    const char *format;
    int64_t version, start_time, records; /* each may be UNKNOWN */
    enum trace_clock clock;               /* of its times; ANY_TIME if it does not say */
    struct buffer settings;               /* lines of name=value */
    bool is_printed, is_streaming, has_both_clocks;
    bool is_void; /* its figures proved wrong, and must not be shown */

    int64_t total;       /* may be UNKNOWN */
    int64_t unexplained; /* the part of the total that an excerpt has no rows for */

    struct method *methods;
    struct method_cost *costs; /* by method */
    size_t method_count, method_capacity, cost_capacity;
    uint32_t *method_of_small_id; /* by a quarter of the id */
    size_t small_id_count, small_id_capacity;
    struct pairs large_ids;
    uint32_t *method_of_large_id;
    size_t large_id_capacity;

    struct pairs arc_ends; /* caller and callee */
    struct trace_arc *arcs;
    size_t arc_capacity;

    struct pairs thread_ids; /* the id in records, and 0; else the key's id, and 1 */
    struct thread *threads;
    size_t thread_capacity;

    struct filter_total *filters;
    size_t filter_count, filter_capacity;

    struct stacks stacks;
    struct renamer renamer;
    struct arena arena;
    struct buffer scratch;
};

void trace_open(struct trace *profile, struct input *in, const struct trace_request *request);

/* Call once the input has proved readable. Without this, closing the profile shows nothing. */
void trace_begin(struct trace *profile);
void trace_close(struct trace *profile);

/* Checks the clock that the times are on against --clock. False after an error. */
bool trace_set_clock(struct trace *profile, enum trace_clock clock);

/* These copy the name, after --mapping has restored it. The first returns the new method. */
uint32_t trace_add_method(struct trace *profile, uint32_t id, struct method_name name);
void trace_name_method(struct trace *profile, uint32_t method, struct method_name name);

/* Adds a method that records can name. An id keeps its first declaration. */
void trace_declare_method(struct trace *profile, uint32_t id, struct method_name name);

uint32_t trace_find_large_id(const struct trace *profile, uint32_t id);

/* ART counts its ids up in fours; Dalvik's are addresses. */
static inline uint32_t trace_find_method(const struct trace *profile, uint32_t id)
{
    return id / 4 < profile->small_id_count ? profile->method_of_small_id[id / 4]
                                            : trace_find_large_id(profile, id);
}

struct trace_arc *trace_add_arc(struct trace *profile, uint32_t caller, uint32_t callee);

/* The arc, which is added if it is new; valid until the next is. */
static inline struct trace_arc *trace_arc(struct trace *profile, uint32_t caller, uint32_t callee)
{
    const uint32_t arc = pairs_find(&profile->arc_ends, caller, callee);

    return arc != NO_ID ? &profile->arcs[arc] : trace_add_arc(profile, caller, callee);
}

/* The thread with this pair in `thread_ids`, which is added if it is new. */
uint32_t trace_thread(struct trace *profile, uint32_t id, bool is_apart);
void trace_name_thread(struct trace *profile, uint32_t thread, struct span name);

/* Whether --thread picks it: by its name, or by its id if it has none. */
bool trace_shows_thread(const struct trace *profile, const struct thread *thread);

void trace_add_filter(struct trace *profile, struct span name, bool can_wait);

/* The readers, for format/walk.h. Their context is the request. */
void read_binary(struct input *in, void *request);
void read_textual(struct input *in, void *request);
void read_printed(struct input *in, void *request);

#endif
