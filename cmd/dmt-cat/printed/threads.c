#include "dmt-cat/printed/threads.h"

#include "base/limits.h"
#include "text/lex.h"

/* The report gives some times only as a percentage of another. */
static int64_t part_of(struct input *in, int64_t whole, struct decimal share)
{
    enum { LARGEST_EXACT = 10000 }; /* two decimals tell this many parts apart */
    struct decimal part;

    if (whole == 0 || share.units == 0)
        part.units = 0;
    else if (whole == UNKNOWN || share.units == UNKNOWN ||
             !decimal_from_double(&part, (double)whole * decimal_to_double(share) / 100, 0))
        return UNKNOWN;
    if (whole > LARGEST_EXACT)
        input_note(in, in->line, "exec_us and during_us are worked out from rounded percentages");
    return part.units;
}

static void add_unknown_time(struct thread *thread, size_t filter)
{
    thread->filter_times = erealloc(thread->filter_times, filter + 1, sizeof(struct filter_time));
    thread->filter_times[filter] = (struct filter_time){UNKNOWN, UNKNOWN, UNKNOWN};
}

/* NO_ID beyond the limit: each thread has a row for each filter, so a filter is like an event. */
static uint32_t filter_named(struct printed_threads *threads, struct span name)
{
    struct trace *profile = threads->profile;
    const uint32_t filter = names_find(&threads->filter_names, name);

    if (filter != NO_ID)
        return filter;
    if (profile->filter_count == LIMIT_EVENTS) {
        input_loss(profile->in, profile->in->line, "filters beyond the limit of 256 are left out");
        return NO_ID;
    }
    for (size_t i = 0; i < profile->thread_ids.count; i++)
        add_unknown_time(&profile->threads[i], profile->filter_count);
    trace_add_filter(profile, name, false);
    profile->filters[profile->filter_count - 1].waiting = UNKNOWN;
    return names_add(&threads->filter_names, name);
}

static void take_heading(struct printed_threads *threads, struct span text)
{
    for (const char *end; (end = span_find(text, " %"));) {
        filter_named(threads, span_trim(span_between(text.data, end)));
        text = span_between(end + strlen(" %"), span_end(text));
    }
    threads->table = THREAD_TABLE;
}

static struct thread *add_thread(struct printed_threads *threads, int64_t id, int64_t time,
                                 struct span name)
{
    struct trace *profile = threads->profile;
    const uint32_t number = trace_thread(profile, (uint32_t)profile->thread_ids.count, true);
    const size_t name_count = threads->thread_names.count;
    struct thread *thread = &profile->threads[number];

    thread->id = id;
    thread->time = time;
    for (size_t i = 0; i < profile->filter_count; i++)
        add_unknown_time(thread, i);
    trace_name_thread(profile, number, name);
    if (names_add(&threads->thread_names, name) == name_count) {
        RESERVE(threads->thread_of_name, threads->name_capacity, name_count + 1);
        threads->thread_of_name[name_count] = number;
    }
    return thread;
}

/* After the time: its share, the running share, a share for each filter, the id and the name. */
static bool take_thread(struct printed_threads *threads, const struct trace_line *row)
{
    enum { OWN_SHARES = 2 };
    struct trace *profile = threads->profile;
    struct span rest = row->text, shares = row->text;
    struct decimal share;
    size_t count = 0;
    int64_t id;

    while (lex_percentage(&rest, &share))
        count++;
    lex_blanks(&rest);
    if (!lex_count(&rest, &id) || (rest.size && !lex_blanks(&rest)))
        return false;

    struct thread *thread = add_thread(threads, id, row->time, rest);
    const bool fits_heading = count == OWN_SHARES + profile->filter_count;

    if (!fits_heading)
        input_loss(profile->in, profile->in->line, "a thread's columns differ from the heading's");
    for (size_t i = 0; fits_heading && lex_percentage(&shares, &share); i++)
        if (i >= OWN_SHARES)
            thread->filter_times[i - OWN_SHARES].exec = part_of(profile->in, row->time, share);
    return true;
}

/* Rows come in the thread table's order, which tells threads of one name apart. */
static struct thread *waiting_thread(struct printed_threads *threads, struct span name)
{
    struct trace *profile = threads->profile;
    const uint32_t known = names_find(&threads->thread_names, name);
    size_t thread = threads->next_thread;

    if (known == NO_ID)
        return add_thread(threads, UNKNOWN, UNKNOWN, name);
    if (thread >= profile->thread_ids.count || !span_equal(profile->threads[thread].name, name))
        thread = threads->thread_of_name[known];
    threads->next_thread = thread + 1;
    if (profile->threads[thread].filter_times[threads->filter].wait != UNKNOWN)
        return add_thread(threads, UNKNOWN, UNKNOWN, name);
    return &profile->threads[thread];
}

/* After the wait: its share, the thread's share of the work meanwhile, and the name. */
static bool take_wait(struct printed_threads *threads, const struct trace_line *row)
{
    struct trace *profile = threads->profile;
    struct span rest = row->text;
    struct decimal share, during;

    if (!lex_percentage(&rest, &share) || !lex_percentage(&rest, &during))
        return false;

    struct filter_time *time =
        &waiting_thread(threads, span_trim(rest))->filter_times[threads->filter];

    if (profile->filters[threads->filter].waiting == UNKNOWN)
        input_loss(profile->in, profile->in->line, "a filter's total waiting time is missing");
    time->wait = row->time;
    time->during = part_of(profile->in, profile->filters[threads->filter].waiting, during);
    return true;
}

void threads_line(struct printed_threads *threads, enum trace_line_kind kind,
                  const struct trace_line *row)
{
    struct trace *profile = threads->profile;

    if (kind == LINE_THREAD_HEADING) {
        take_heading(threads, row->text);
    } else if (kind == LINE_FILTER) {
        threads->filter = filter_named(threads, row->text);
        threads->table = threads->filter == NO_ID ? NO_TABLE : WAIT_TABLE;
        threads->next_thread = 0;
        if (threads->filter != NO_ID)
            profile->filters[threads->filter].can_wait = true;
    } else if (kind == LINE_FILTER_TOTAL && threads->table == WAIT_TABLE) {
        profile->filters[threads->filter].waiting = row->time;
    } else if (kind == LINE_GROUP_HEADING) {
        threads->has_ended |= threads->table != NO_TABLE;
        threads->table = NO_TABLE;
    } else if (kind == LINE_THREAD &&
               !(threads->table == THREAD_TABLE ? take_thread(threads, row)
                                                : threads->table && take_wait(threads, row))) {
        input_loss(profile->in, profile->in->line, "a row that fits no table is left out");
    }
}

/* A filter that nobody waited for has no wait table, and one that cannot wait no block at all. */
static void finish_filter(const struct printed_threads *threads, size_t index)
{
    struct trace *profile = threads->profile;
    struct filter_total *filter = &profile->filters[index];

    if (!filter->can_wait && threads->has_ended)
        filter->waiting = 0;
    for (size_t i = 0; i < profile->thread_ids.count; i++) {
        struct filter_time *time = &profile->threads[i].filter_times[index];

        if (filter->waiting == 0)
            time->wait = time->during = 0;
        else if (time->wait == UNKNOWN)
            input_loss(profile->in, 0, "waits for %.*s are missing", SPAN_QUOTE(filter->name));
    }
}

static void check_thread_times(const struct trace *profile)
{
    int64_t missing = profile->total;

    for (size_t i = 0; i < profile->thread_ids.count && missing > 0; i++)
        missing -= profile->threads[i].time == UNKNOWN ? 0 : profile->threads[i].time;
    if (missing > 0 && profile->thread_ids.count)
        input_loss(profile->in, 0, "the threads' times add up to less than the total");
}

void threads_finish(struct printed_threads *threads)
{
    for (size_t i = 0; i < threads->profile->filter_count; i++)
        finish_filter(threads, i);
    check_thread_times(threads->profile);
    names_free(&threads->filter_names);
    names_free(&threads->thread_names);
    free(threads->thread_of_name);
}
