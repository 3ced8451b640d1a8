#include "dmt-cat/trace/replay.h"

#include "base/limits.h"
#include "collections/tally.h"
#include "dmt-cat/trace/call_batch.h"
#include "dmt-cat/trace/filter_times.h"
#include "dmt-cat/trace/window.h"

#include <inttypes.h>

/* Each of so many threads has a word for every method; later ones only for those that they call. */
enum { FIRST_RUNNERS = 64 };

/*
 * In such a word: whether the method is on the thread's stack, and then its inclusive time there.
 */
enum { IS_OPEN = 1, TIME_SHIFT = 1 };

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
    uint64_t *words;          /* by method; NULL unless it is among the first runners */
    struct open_call *frames; /* the first is (toplevel), whose id no record can have */
    size_t depth, capacity;
};

/* What the replay keeps for each method. */
struct method_state {
    uint32_t frame; /* its name in the profile's stacks, or NO_ID before it is needed */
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
    struct tally later_words; /* by method and runner */
};

struct replay *replay_open(struct trace *profile)
{
    struct replay *replay = ecalloc(1, sizeof *replay);

    trace_begin(profile);
    profile->records = 0;
    replay->profile = replay->batch.profile = profile;
    replay->sink = profile->sink;
    replay->settings = profile->request->settings;
    replay->later_words.width = 1;
    if (profile->request->filters)
        replay->waiting = waiting_open(profile, profile->request->filters);
    return replay;
}

static void widen_runner(const struct replay *replay, struct runner *runner, size_t old_count)
{
    if (runner->number >= FIRST_RUNNERS)
        return;
    runner->words = erealloc(runner->words, replay->method_capacity, sizeof *runner->words);
    memset(runner->words + old_count, 0,
           (replay->method_capacity - old_count) * sizeof *runner->words);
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
            NO_ID, name_fate(&replay->settings->stacks, profile->methods[i].function)};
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

static uint64_t *word_of(struct replay *replay, const struct runner *runner, uint32_t method)
{
    const struct pair key = {method, runner->number};

    return runner->words ? &runner->words[method]
                         : (uint64_t *)tally_counts(&replay->later_words,
                                                    tally_entry(&replay->later_words, KEY(key)));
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

static void push(struct replay *replay, struct runner *runner, uint32_t id, int64_t start)
{
    const uint32_t method = trace_find_method(replay->profile, id);
    uint64_t *word = word_of(replay, runner, method);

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
                                (*word & IS_OPEN) || is_outside ? RECURSIVE : PLAIN,
                                start,
                                .wall_start = runner->wall};
    *word |= is_outside ? 0 : IS_OPEN;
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
static void pop(struct replay *replay, struct runner *runner, int64_t counted, bool is_watched)
{
    const struct open_call *frame = &runner->frames[runner->depth--];
    const struct open_call *caller = &runner->frames[frame[-1].host];
    const int64_t length = runner->now - frame->start - counted;

    uint64_t *word = word_of(replay, runner, frame->method);

    *word -= frame->kind == PLAIN ? IS_OPEN : 0;
    if (!runner->is_shown || frame->host <= runner->depth) {
        runner->frames[runner->depth].self += frame->self;
    } else if (!is_watched || end_slice(replay, runner, frame)) {
        *word += frame->kind == PLAIN ? (uint64_t)length << TIME_SHIFT : 0;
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

/*
 * A drop by more than half the range is a wrap, which the subtraction undoes; a lesser one is -1.
 */
static int64_t step_to(int64_t clock, uint32_t time)
{
    const uint32_t last = (uint32_t)clock, step = time - last;

    return step > INT32_MAX && time < last ? -1 : (int64_t)step;
}

/* Moves the runner's clocks on to the record's, and returns the time that counts. */
static int64_t advance(struct replay *replay, struct runner *runner, const struct record *record,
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
    return *word_of(replay, runner, method) & IS_OPEN;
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
        counted = replay->sink->needs_true_starts
                      ? (int64_t)(*word_of(replay, runner, method) >> TIME_SHIFT)
                      : 0;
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

static bool take(struct replay *replay, struct runner *runner, const struct record *record,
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
 * The methods of the first records, as far as they are the runner's. Their words lie all over
 * memory, and are fetched here, where the cache misses overlap.
 */
static size_t look_ahead(const struct replay *replay, const struct runner *runner,
                         const struct record *records, size_t count, uint32_t *methods)
{
    size_t size = 0;

    for (; size < count && records[size].thread == records[0].thread; size++) {
        methods[size] =
            trace_find_method(replay->profile, records[size].word & ~(uint32_t)ACTION_BITS);
        __builtin_prefetch(&runner->words[methods[size]]);
    }
    return size;
}

/*
 * The hot loop: what `take` does when every call is shown and nobody watches, up to the first
 * record that is unusual in any way. Entries and exits alternate at random, so it prepares for both
 * and keeps one, without a branch. Returns how many records it took.
 */
static size_t take_usual(struct replay *replay, struct runner *runner, const struct record *records,
                         size_t count)
{
    uint32_t methods[CALLS_IN_BATCH];

    if (replay->batch.count > CALLS_IN_BATCH / 2)
        batch_flush(&replay->batch);
    if (count > CALLS_IN_BATCH - 1 - replay->batch.count)
        count = CALLS_IN_BATCH - 1 - replay->batch.count;
    if (runner->depth + count >= LIMIT_FRAMES)
        return 0;
    count = look_ahead(replay, runner, records, count, methods);
    RESERVE(runner->frames, runner->capacity, runner->depth + count + 2);

    /* One comparison, which without stacks never holds, and so is always predicted. */
    const uint32_t pushing = replay->sink->needs_stacks ? ACTION_ENTER : ACTION_INVALID;
    uint64_t *const words = runner->words;
    struct open_call *top = &runner->frames[runner->depth];
    struct ended_call *ended = &replay->batch.calls[replay->batch.count];
    int64_t now = runner->now;
    uint32_t time = (uint32_t)runner->clock;
    size_t taken = 0;

    for (; taken < count; taken++) {
        const struct record *record = &records[taken];
        const uint32_t action = record->word & ACTION_BITS, id = record->word - action;
        const uint32_t step = record->time - time, method = methods[taken];
        const uint64_t is_exit = action != ACTION_ENTER, word = words[method];

        if ((step > INT32_MAX) | (action == ACTION_INVALID) | (is_exit & (id != top->id)))
            break;
        time += step;
        now += step;
        top->self += step;

        const struct open_call *caller = top - is_exit;
        const int64_t length = now - top->start;
        const uint64_t ends_outermost = -(is_exit & (top->kind == PLAIN));

        *ended = (struct ended_call){
            method,    caller->method, top->stack, (uint8_t)top->kind, (uint8_t)caller->kind,
            top->self, length};
        top[1] = (struct open_call){id,
                                    method,
                                    top->stack,
                                    top->host + 1,
                                    top->level + 1,
                                    word & IS_OPEN ? RECURSIVE : PLAIN,
                                    .start = now};
        words[method] =
            (word | IS_OPEN) + (ends_outermost & (((uint64_t)length << TIME_SHIFT) - IS_OPEN));
        if (action == pushing)
            top[1].stack = push_stack(replay, top->stack, method);
        ended += is_exit;
        top += 1 - 2 * (ptrdiff_t)is_exit;
    }
    replay->batch.count = (size_t)(ended - replay->batch.calls);
    replay->elapsed += now - runner->now;
    runner->clock += now - runner->now;
    runner->now = now;
    runner->depth = (size_t)(top - runner->frames);
    return taken;
}

size_t replay_records(struct replay *replay, const struct record *records, size_t count)
{
    const bool is_watched = replay->waiting || replay->sink->event || replay->sink->slice ||
                            replay->settings->window.is_given;
    const bool is_usual =
        !is_watched && !replay->settings->stacks.hide && !replay->settings->stacks.focus;
    struct runner *runner = NULL;
    size_t taken = 0;

    /* Each record adds under 2^32, so this one test covers every sum of steps. */
    if (replay->elapsed / UINT32_MAX + (int64_t)count >= INT32_MAX)
        return refuse(replay, BEYOND_COUNT_LIMIT);
    meet_new_methods(replay);
    for (size_t more = 1; more && taken < count; taken += more) {
        if (taken == 0 || records[taken].thread != records[taken - 1].thread)
            runner = runner_of(replay, &records[taken]);
        more = is_usual && runner->is_shown && runner->words
                   ? take_usual(replay, runner, &records[taken], count - taken)
                   : 0;
        if (!more)
            more = take(replay, runner, &records[taken], is_watched);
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
    free(runner->words);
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
    tally_free(&replay->later_words);
    free(replay);
}
