#include "dmt-cat/trace/replay.h"

#include "base/limits.h"
#include "collections/tally.h"
#include "dmt-cat/trace/call_batch.h"
#include "dmt-cat/trace/filter_times.h"
#include "dmt-cat/trace/window.h"

#include <inttypes.h>

/* For the steps of the loop over records, which the compiler would leave as calls. */
#define HOT static inline __attribute__((always_inline))

enum { THREADS_PER_WORD = 64 };

struct open_call {
    uint32_t id, method;
    uint32_t stack;
    uint32_t host;  /* its own depth; if it is not shown, that of the nearest caller that is */
    uint32_t level; /* how many frames are shown, up to this one */
    enum call_kind kind;
    int64_t start, self, wall_start;
};

/* A thread that has records. */
struct runner {
    uint32_t thread; /* in the profile */
    uint32_t number; /* among the runners */
    bool is_shown;
    int64_t clock, wall;      /* without wraps; only a listener or --time keeps the latter going */
    int64_t first, now;       /* the same clock, but that it stands still outside --time */
    int64_t *inclusive;       /* by method, on this thread alone; only the first runners have it */
    struct open_call *frames; /* the first is (toplevel), whose id no record can have */
    size_t depth, capacity;
};

/* What the replay keeps for each method. */
struct method_state {
    uint64_t open_on; /* a bit for each of the first runners that has it on its stack */
    uint32_t frame;   /* its name in the profile's stacks, or NO_ID before it is needed */
    enum frame_fate fate;
};

struct replay {
    struct trace *profile;
    struct trace_sink *sink;
    const struct settings *settings;
    struct waiting *waiting; /* NULL without filters */
    const char *failure;
    struct call_batch batch;
    int64_t elapsed; /* on all threads, shown or not: no exclusive time can be greater */

    struct pairs runner_ids;
    struct runner *runners;
    size_t runner_capacity;

    struct method_state *methods;
    size_t method_count, method_capacity;
    struct pairs more_words; /* of open_on, for later runners: a method, and which word */
    uint64_t *more_open_on;
    size_t more_capacity;
    struct tally more_inclusive; /* likewise: by method and runner */
};

struct replay *replay_open(struct trace *profile)
{
    struct replay *replay = ecalloc(1, sizeof *replay);

    trace_begin(profile);
    profile->records = 0;
    replay->profile = replay->batch.profile = profile;
    replay->sink = profile->sink;
    replay->settings = profile->request->settings;
    replay->more_inclusive.width = 1;
    if (profile->request->filters)
        replay->waiting = waiting_open(profile, profile->request->filters);
    return replay;
}

static void widen_runner(const struct replay *replay, struct runner *runner, size_t old_count)
{
    if (runner->number >= THREADS_PER_WORD)
        return;
    runner->inclusive = erealloc(runner->inclusive, replay->method_capacity, sizeof(int64_t));
    memset(runner->inclusive + old_count, 0,
           (replay->method_capacity - old_count) * sizeof(int64_t));
}

/* A streaming trace declares methods between its records. */
static void meet_new_methods(struct replay *replay)
{
    const struct trace *profile = replay->profile;
    const size_t old_capacity = replay->method_capacity;

    RESERVE(replay->methods, replay->method_capacity, profile->method_count);
    for (size_t i = 0; i < replay->runner_ids.count && old_capacity < replay->method_capacity; i++)
        widen_runner(replay, &replay->runners[i], old_capacity);
    for (size_t i = replay->method_count; i < profile->method_count; i++)
        replay->methods[i] = (struct method_state){
            0, NO_ID, name_fate(&replay->settings->stacks, profile->methods[i].function)};
    replay->method_count = profile->method_count;
}

static struct thread *thread_of(const struct replay *replay, const struct runner *runner)
{
    return &replay->profile->threads[runner->thread];
}

static void start_runner(struct replay *replay, uint32_t number, const struct record *record)
{
    struct trace *profile = replay->profile;
    struct runner runner = {trace_thread(profile, record->thread, false),
                            number,
                            .clock = record->time,
                            record->wall,
                            record->time,
                            .now = record->time};
    struct thread *thread = thread_of(replay, &runner);

    runner.is_shown = trace_shows_thread(profile, thread);
    if (runner.is_shown && replay->sink->needs_stacks)
        thread->stack_root = stacks_add_root(&profile->stacks);
    RESERVE(runner.frames, runner.capacity, 1);
    runner.frames[0] = (struct open_call){NO_ID, METHOD_TOPLEVEL, .stack = thread->stack_root,
                                          .wall_start = runner.wall};
    widen_runner(replay, &runner, 0);
    RESERVE(replay->runners, replay->runner_capacity, (size_t)number + 1);
    replay->runners[number] = runner;
}

static struct runner *runner_of(struct replay *replay, const struct record *record)
{
    const size_t count = replay->runner_ids.count;
    const uint32_t number = pairs_add(&replay->runner_ids, record->thread, 0);

    if (number == count)
        start_runner(replay, number, record);
    return &replay->runners[number];
}

static uint64_t *later_open_word(struct replay *replay, uint32_t method, uint32_t which)
{
    const size_t count = replay->more_words.count;
    const uint32_t word = pairs_add(&replay->more_words, method, which);

    if (word == count) {
        RESERVE(replay->more_open_on, replay->more_capacity, count + 1);
        replay->more_open_on[word] = 0;
    }
    return &replay->more_open_on[word];
}

/* The word in which open_bit tells whether the method is on the runner's stack. */
HOT uint64_t *open_word(struct replay *replay, const struct runner *runner, uint32_t method)
{
    return runner->number < THREADS_PER_WORD
               ? &replay->methods[method].open_on
               : later_open_word(replay, method, runner->number / THREADS_PER_WORD);
}

HOT uint64_t open_bit(const struct runner *runner)
{
    return (uint64_t)1 << runner->number % THREADS_PER_WORD;
}

HOT int64_t *own_inclusive(struct replay *replay, const struct runner *runner, uint32_t method)
{
    const struct pair key = {method, runner->number};

    return runner->inclusive ? &runner->inclusive[method]
                             : tally_counts(&replay->more_inclusive,
                                            tally_entry(&replay->more_inclusive, KEY(key)));
}

static uint32_t add_frame(struct trace *profile, const struct method *method)
{
    struct function_name function = {.name = method->function};

    if (profile->request->settings->stacks.has_qualifiers) {
        function.file = rename_file(&profile->renamer, method->name.file);
        function.signature = method->name.signature;
    }
    profile->scratch.size = 0;
    put_qualified_frame(&profile->scratch, function);
    return stacks_frame(&profile->stacks, buffer_span(&profile->scratch));
}

static uint32_t push_stack(struct replay *replay, uint32_t stack, uint32_t method)
{
    struct trace *profile = replay->profile;
    uint32_t *frame = &replay->methods[method].frame;

    if (*frame == NO_ID)
        *frame = add_frame(profile, &profile->methods[method]);
    return stacks_push(&profile->stacks, stack, *frame);
}

HOT void push(struct replay *replay, struct runner *runner, uint32_t id, int64_t start)
{
    const uint32_t method = trace_find_method(replay->profile, id);
    uint64_t *open = open_word(replay, runner, method);

    RESERVE(runner->frames, runner->capacity, runner->depth + 2);

    struct open_call *frame = &runner->frames[++runner->depth];

    const bool is_kept = frame_is_kept(replay->methods[method].fate, frame[-1].host != 0);
    /* A call outside the focus must not make one inside it recursive. */
    const bool is_outside = replay->methods[method].fate == FRAME_INNER && !is_kept;

    *frame = (struct open_call){id,
                                method,
                                frame[-1].stack,
                                is_kept ? (uint32_t)runner->depth : frame[-1].host,
                                frame[-1].level + is_kept,
                                (*open & open_bit(runner)) || is_outside ? RECURSIVE : PLAIN,
                                start,
                                .wall_start = runner->wall};
    *open |= open_bit(runner) * !is_outside;
    if (replay->sink->needs_stacks && runner->is_shown && is_kept)
        frame->stack = push_stack(replay, frame->stack, method);
}

/* Whether the call lies in --time; if so, a listener hears of it. */
static bool end_slice(struct replay *replay, const struct runner *runner,
                      const struct open_call *frame)
{
    const struct time_window *window = &replay->settings->window;
    const int64_t earliest = window->start / NS_PER_US;

    if (!window_meets(window, frame->wall_start, runner->wall))
        return false;
    if (replay->sink->slice)
        replay->sink->slice(replay->sink,
                            &(struct trace_slice){
                                thread_of(replay, runner), runner->now - frame->start, frame->self,
                                frame->wall_start > earliest ? frame->wall_start : earliest,
                                frame->level, frame->method});
    return true;
}

/* `counted` is the part of its length that earlier calls of the method have been charged. */
HOT void pop(struct replay *replay, struct runner *runner, int64_t counted, bool is_watched)
{
    const struct open_call *frame = &runner->frames[runner->depth--];
    const struct open_call *caller = &runner->frames[frame[-1].host];
    const int64_t length = runner->now - frame->start - counted;

    /* Multiplying spares a branch that cannot be predicted. */
    *open_word(replay, runner, frame->method) &= ~(open_bit(runner) * (frame->kind == PLAIN));
    if (!runner->is_shown || frame->host <= runner->depth) {
        runner->frames[runner->depth].self += frame->self;
    } else if (!is_watched || end_slice(replay, runner, frame)) {
        *own_inclusive(replay, runner, frame->method) += length * (frame->kind == PLAIN);
        batch_add(&replay->batch, (struct ended_call){frame->method, caller->method, frame->stack,
                                                      (uint8_t)frame->kind, (uint8_t)caller->kind,
                                                      frame->self, length});
    }
}

static void announce(struct replay *replay, const struct runner *runner, uint32_t word,
                     size_t depth)
{
    const uint32_t id = word & ~(uint32_t)ACTION_BITS;
    const struct trace_event event = {thread_of(replay, runner),
                                      runner->clock,
                                      depth,
                                      (enum action)(word & ACTION_BITS),
                                      trace_find_method(replay->profile, id),
                                      id};

    if (replay->waiting)
        waiting_follow(replay->waiting, runner->thread, event.method, event.action);
    if (replay->sink->event && runner->is_shown &&
        window_holds(&replay->settings->window, runner->wall))
        replay->sink->event(replay->sink, &event);
}

/* A drop by more than half the range is a wrap, which the subtraction undoes; a lesser one is -1.
 */
HOT int64_t step_to(int64_t clock, uint32_t time)
{
    const uint32_t last = (uint32_t)clock, step = time - last;

    return step > INT32_MAX && time < last ? -1 : (int64_t)step;
}

/* Moves the runner's clocks on to the record's, and returns the time that counts. */
HOT int64_t advance(struct replay *replay, struct runner *runner, const struct record *record,
                    bool is_watched)
{
    int64_t step = step_to(runner->clock, record->time);

    if (step < 0) {
        input_note(replay->profile->in, 0,
                   "the clock of thread %" PRId64 " steps back at %" PRId64
                   " us, and is held there",
                   thread_of(replay, runner)->id, runner->clock);
        step = 0;
    }
    runner->clock += step;
    if (is_watched) {
        const int64_t from = runner->wall, passed = step_to(from, record->wall);

        runner->wall += passed > 0 ? passed : 0;
        step = window_clip(&replay->settings->window, step, from, runner->wall);
    }
    runner->now += step;
    return step;
}

/* The calls outside the focus, which lie lowest, have no bit. */
static bool is_on_stack(struct replay *replay, const struct runner *runner, uint32_t method)
{
    for (size_t i = 1;
         replay->settings->stacks.focus && i <= runner->depth && !runner->frames[i].host; i++)
        if (runner->frames[i].method == method)
            return true;
    return *open_word(replay, runner, method) & open_bit(runner);
}

/* Ends the calls whose exits were lost, if `method` is below them. Returns whether it is. */
static bool recover(struct replay *replay, struct runner *runner, uint32_t method)
{
    const struct method *methods = replay->profile->methods;
    const bool is_open = is_on_stack(replay, runner, method);

    input_note(replay->profile->in, 0,
               is_open ? "mismatched exit on thread %" PRId64 " at %" PRId64
                         " us: %.*s ends the calls above it too"
                       : "mismatched exit on thread %" PRId64 " at %" PRId64
                         " us: %.*s is not on the stack, and is skipped",
               thread_of(replay, runner)->id, runner->clock, SPAN_QUOTE(methods[method].function));
    while (is_open && runner->frames[runner->depth].method != method) {
        if (replay->waiting)
            waiting_follow(replay->waiting, runner->thread, runner->frames[runner->depth].method,
                           ACTION_UNWIND);
        pop(replay, runner, 0, true);
    }
    return is_open;
}

/* An exit that does not have the id of the top frame, which has just been given `step`. */
static void take_odd_exit(struct replay *replay, struct runner *runner, uint32_t word, int64_t step)
{
    const uint32_t id = word & ~(uint32_t)ACTION_BITS;
    const uint32_t method = trace_find_method(replay->profile, id);

    int64_t counted = 0;

    /* The call began before the trace did, so all on its thread so far was inside it. */
    if (runner->depth == 0) {
        push(replay, runner, id, replay->sink->needs_true_starts ? runner->first : 0);
        counted = replay->sink->needs_true_starts ? *own_inclusive(replay, runner, method) : 0;
        runner->frames[1].wall_start = runner->frames[0].wall_start;
        runner->frames[0].self -= step;
        runner->frames[1].self += step;
    }

    const bool is_open =
        runner->frames[runner->depth].method == method || recover(replay, runner, method);

    announce(replay, runner, word, runner->depth + !is_open);
    if (is_open)
        pop(replay, runner, counted, true);
}

static bool refuse(struct replay *replay, const char *reason)
{
    replay->failure = reason;
    return false;
}

HOT bool take(struct replay *replay, struct runner *runner, const struct record *record,
              bool is_watched)
{
    const uint32_t word = record->word, id = word & ~(uint32_t)ACTION_BITS;

    if ((word & ACTION_BITS) == ACTION_INVALID)
        return refuse(replay, "a record is neither an entry nor an exit; the trace is damaged");
    if (runner->depth == LIMIT_FRAMES && word == id)
        return refuse(replay, BEYOND_FRAME_LIMIT);

    const int64_t step = advance(replay, runner, record, is_watched);

    replay->elapsed += step;
    runner->frames[runner->depth].self += step;
    if (is_watched && replay->waiting)
        waiting_charge(replay->waiting, runner->thread, step);
    if (word == id) {
        push(replay, runner, id, runner->now);
        if (is_watched)
            announce(replay, runner, word, runner->depth);
    } else if (runner->frames[runner->depth].id == id) {
        if (is_watched)
            announce(replay, runner, word, runner->depth);
        pop(replay, runner, 0, is_watched);
    } else {
        take_odd_exit(replay, runner, word, step);
    }
    return true;
}

/*
 * How many records at the start are the runner's. Their methods lie all over memory, and are
 * fetched here, where the cache misses overlap.
 */
static size_t look_ahead(const struct replay *replay, const struct runner *runner,
                         const struct record *records, size_t count)
{
    size_t size = 0;

    for (; size < count && records[size].thread == records[0].thread; size++) {
        const uint32_t method =
            trace_find_method(replay->profile, records[size].word & ~(uint32_t)ACTION_BITS);

        __builtin_prefetch(&replay->methods[method]);
        if (runner->inclusive)
            __builtin_prefetch(&runner->inclusive[method]);
    }
    return size;
}

size_t replay_records(struct replay *replay, const struct record *records, size_t count)
{
    const bool is_watched = replay->waiting || replay->sink->event || replay->sink->slice ||
                            replay->settings->window.is_given;
    struct runner *runner = NULL;
    size_t taken = 0, run_end = 0;

    /* Each record adds under 2^32, so this one test covers every sum of steps. */
    if (replay->elapsed / UINT32_MAX + (int64_t)count >= INT32_MAX)
        return refuse(replay, BEYOND_COUNT_LIMIT);
    meet_new_methods(replay);
    for (; taken < count; taken++) {
        if (taken == run_end) {
            runner = runner_of(replay, &records[taken]);
            run_end += look_ahead(replay, runner, &records[taken], count - taken);
        }
        if (!take(replay, runner, &records[taken], is_watched))
            break;
    }
    replay->profile->records += (int64_t)taken;
    return taken;
}

void replay_explain(const struct replay *replay)
{
    input_error(replay->profile->in, "%s", replay->failure);
}

static void finish_runner(struct replay *replay, struct runner *runner)
{
    struct trace *profile = replay->profile;
    struct thread *thread = thread_of(replay, runner);

    while (runner->depth)
        pop(replay, runner, 0, true);
    thread->time = runner->now - runner->first;
    profile->total += runner->is_shown ? thread->time : 0;
    if (replay->settings->stacks.focus) {
        thread->time -= runner->frames[0].self;
        runner->frames[0].self = 0;
    }
    profile->costs[METHOD_TOPLEVEL].self += runner->is_shown ? runner->frames[0].self : 0;
    if (thread->stack_root != NO_ID) {
        const uint32_t stack = push_stack(replay, thread->stack_root, METHOD_TOPLEVEL);

        *stacks_costs(&profile->stacks, stack) += runner->frames[0].self;
    }
    if (runner->is_shown != trace_shows_thread(profile, thread))
        input_loss(profile->in, 0, "thread %" PRId64 " became %.*s too late for --thread to see it",
                   thread->id, SPAN_QUOTE(thread->name));
    free(runner->frames);
    free(runner->inclusive);
}

static bool shows_any_thread(const struct trace *profile)
{
    for (size_t i = 0; i < profile->thread_ids.count; i++)
        if (trace_shows_thread(profile, &profile->threads[i]))
            return true;
    return false;
}

void replay_close(struct replay *replay)
{
    struct trace *profile = replay->profile;
    struct method_cost *toplevel = &profile->costs[METHOD_TOPLEVEL];

    for (size_t i = 0; i < replay->runner_ids.count; i++)
        finish_runner(replay, &replay->runners[i]);
    batch_flush(&replay->batch);
    if (profile->request->threads && !shows_any_thread(profile))
        input_note(profile->in, 0, "no thread matches --thread; the threads view lists them");
    toplevel->outer_self = toplevel->self;
    toplevel->inclusive = replay->settings->stacks.focus ? 0 : profile->total;
    if (replay->batch.has_overflow) {
        input_error_at(profile->in, 0, BEYOND_COUNT_LIMIT);
        profile->is_void = true;
    }
    if (replay->waiting)
        waiting_close(replay->waiting);
    pairs_free(&replay->runner_ids);
    free(replay->runners);
    free(replay->methods);
    pairs_free(&replay->more_words);
    free(replay->more_open_on);
    tally_free(&replay->more_inclusive);
    free(replay);
}
