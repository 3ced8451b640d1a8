#include "dmt-cat/trace/filter_times.h"

/* The terms that match a method; NO_ID for none. */
struct filter_terms {
    uint32_t class, method;
};

/* How many of a filter's keys are open on one thread. */
struct open_keys {
    size_t all, waiting;
};

struct thread_state {
    int64_t *key_counts;    /* starts, less the stops that followed them */
    struct open_keys *open; /* by filter */
};

struct waiting {
    struct trace *profile;
    const struct filters *filters;
    size_t *waiters; /* by filter: how many threads wait now */
    size_t open_key_count;
    struct filter_terms *methods;
    size_t method_count, method_capacity;
    struct thread_state *threads;
    size_t thread_count, thread_capacity;
    struct buffer scratch;
};

struct waiting *waiting_open(struct trace *profile, const struct filters *filters)
{
    struct waiting *waiting = emalloc(sizeof *waiting);

    *waiting = (struct waiting){profile, filters,
                                .waiters = ecalloc(filters->names.count, sizeof(size_t))};
    for (size_t i = 0; i < filters->names.count; i++)
        trace_add_filter(profile, filters->names.items[i], false);
    for (size_t i = 0; i < filters->key_count; i++)
        profile->filters[filters->keys[i].filter].can_wait |= filters->keys[i].is_waiting;
    return waiting;
}

static struct thread_state *thread_state(struct waiting *waiting, uint32_t thread)
{
    const size_t filter_count = waiting->filters->names.count;

    RESERVE(waiting->threads, waiting->thread_capacity, (size_t)thread + 1);
    for (; waiting->thread_count <= thread; waiting->thread_count++) {
        waiting->threads[waiting->thread_count] =
            (struct thread_state){ecalloc(waiting->filters->key_count, sizeof(int64_t)),
                                  ecalloc(filter_count, sizeof(struct open_keys))};
        waiting->profile->threads[waiting->thread_count].filter_times =
            ecalloc(filter_count, sizeof(struct filter_time));
    }
    return &waiting->threads[thread];
}

static struct filter_terms terms_of(struct waiting *waiting, uint32_t wanted)
{
    const struct names *terms = &waiting->filters->terms;

    RESERVE(waiting->methods, waiting->method_capacity, (size_t)wanted + 1);
    for (; waiting->method_count <= wanted; waiting->method_count++) {
        const struct method *method = &waiting->profile->methods[waiting->method_count];

        buffer_set(&waiting->scratch, method->declared);
        put_string(&waiting->scratch, "()");
        waiting->methods[waiting->method_count] = (struct filter_terms){
            names_find(terms, span_take(method->declared, method->name.class.size)),
            names_find(terms, buffer_span(&waiting->scratch))};
    }
    return waiting->methods[wanted];
}

void waiting_charge(struct waiting *waiting, uint32_t thread, int64_t time)
{
    if (waiting->open_key_count == 0 || time == 0)
        return;

    struct trace *profile = waiting->profile;
    const struct open_keys *open = thread_state(waiting, thread)->open;
    struct filter_time *times = profile->threads[thread].filter_times;

    for (size_t i = 0; i < profile->filter_count; i++) {
        if (open[i].all)
            times[i].exec += time;
        if (waiting->waiters[i]) {
            times[i].during += time;
            profile->filters[i].waiting += time;
        }
    }
}

/* A thread's wait is how far the filter's total moves between these two. */
static void start_wait(struct waiting *waiting, uint32_t thread, size_t filter)
{
    waiting->waiters[filter]++;
    waiting->profile->threads[thread].filter_times[filter].wait -=
        waiting->profile->filters[filter].waiting;
}

static void end_wait(struct waiting *waiting, uint32_t thread, size_t filter)
{
    waiting->waiters[filter]--;
    waiting->profile->threads[thread].filter_times[filter].wait +=
        waiting->profile->filters[filter].waiting;
}

static void count_key(struct waiting *waiting, uint32_t thread, size_t index, bool is_start)
{
    const struct filter_key *key = &waiting->filters->keys[index];
    const struct thread_state *state = thread_state(waiting, thread);
    int64_t *count = &state->key_counts[index];
    struct open_keys *open = &state->open[key->filter];

    if (is_start && (*count)++ == 0) {
        waiting->open_key_count++;
        open->all++;
        if (key->is_waiting && open->waiting++ == 0)
            start_wait(waiting, thread, key->filter);
    } else if (!is_start && *count > 0 && --*count == 0) {
        waiting->open_key_count--;
        open->all--;
        if (key->is_waiting && --open->waiting == 0)
            end_wait(waiting, thread, key->filter);
    }
}

void waiting_follow(struct waiting *waiting, uint32_t thread, uint32_t method, enum action action)
{
    const struct filters *filters = waiting->filters;
    const struct filter_terms terms = terms_of(waiting, method);

    if (terms.class == NO_ID && terms.method == NO_ID)
        return;
    for (size_t i = 0; i < filters->key_count; i++) {
        const uint32_t term =
            action == ACTION_ENTER ? filters->keys[i].start : filters->keys[i].stop;

        if (term == terms.class || term == terms.method)
            count_key(waiting, thread, i, action == ACTION_ENTER);
    }
}

void waiting_close(struct waiting *waiting)
{
    for (uint32_t thread = 0; thread < waiting->thread_count; thread++) {
        for (size_t filter = 0; filter < waiting->profile->filter_count; filter++)
            if (waiting->threads[thread].open[filter].waiting)
                end_wait(waiting, thread, filter);
        free(waiting->threads[thread].key_counts);
        free(waiting->threads[thread].open);
    }
    free(waiting->waiters);
    free(waiting->methods);
    free(waiting->threads);
    buffer_free(&waiting->scratch);
    free(waiting);
}
