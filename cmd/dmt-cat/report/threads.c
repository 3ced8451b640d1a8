/* The report's section on threads, and on what they waited for. */
#include "dmt-cat/report/columns.h"

#include "text/escape.h"

struct thread_list {
    const struct thread **threads;
    size_t count;
};

static int compare_threads(const void *first, const void *second)
{
    const struct thread *a = *(const struct thread *const *)first;
    const struct thread *b = *(const struct thread *const *)second;

    if (a->time != b->time)
        return compare_times(a->time, b->time);
    return a->id != b->id ? compare_times(b->id, a->id) : (a > b) - (a < b);
}

static struct thread_list list_threads(const struct trace *profile)
{
    struct thread_list list = {ecalloc(profile->thread_ids.count, sizeof(struct thread *)), 0};

    for (size_t i = 0; i < profile->thread_ids.count; i++)
        if (trace_shows_thread(profile, &profile->threads[i]))
            list.threads[list.count++] = &profile->threads[i];
    qsort(list.threads, list.count, sizeof(struct thread *), compare_threads);
    return list;
}

static void put_name_line(struct buffer *out, const char *before, struct span name)
{
    put_string(out, before);
    put_escaped(out, name, ESCAPE_TERMINAL);
    put_char(out, '\n');
}

static void put_thread_row(struct buffer *out, const struct trace *profile,
                           const struct thread *thread, int64_t sum)
{
    put_figure(out, thread->time, 9);
    put_share(out, thread->time, profile->total, 9, 2);
    put_share(out, sum, profile->total, 7, 2);
    for (size_t i = 0; i < profile->filter_count; i++) {
        const size_t width = profile->filters[i].name.size + strlen(" %");

        put_string(out, "  ");
        put_share(out, thread_filter_time(thread, i).exec, thread->time, width, 2);
    }
    put_char(out, ' ');
    put_figure(out, thread->id, 6);
    put_name_line(out, " ", thread->name);
}

static void put_thread_table(struct buffer *out, const struct trace *profile,
                             const struct thread_list *list)
{
    int64_t sum = 0;

    put_string(out, "\nEach thread's time, and the share of it that lies in each filter.\n\n"
                    "    Usecs   self %  sum %");
    for (size_t i = 0; i < profile->filter_count; i++) {
        put_string(out, "  ");
        put_escaped(out, profile->filters[i].name, ESCAPE_TERMINAL);
        put_string(out, " %");
    }
    put_string(out, "    tid ThreadName\n");
    for (size_t i = 0; i < list->count; i++) {
        if (sum == UNKNOWN || list->threads[i]->time == UNKNOWN ||
            !count_add(&sum, list->threads[i]->time))
            sum = UNKNOWN;
        put_thread_row(out, profile, list->threads[i], sum);
    }
}

static void put_waits(struct buffer *out, const struct trace *profile,
                      const struct thread_list *list, size_t index)
{
    const struct filter_total *filter = &profile->filters[index];

    put_name_line(out, "\nFilter: ", filter->name);
    put_string(out, "Total waiting cycles: ");
    put_figure(out, filter->waiting, 0);
    put_string(out, " (");
    put_share(out, filter->waiting, profile->total, 6, 2);
    put_string(out, "% of total)\n");
    if (filter->waiting == 0)
        return;
    put_string(out, "Details:\n\n Waiting cycles    % of total waiting time   "
                    "execution time while waiting    thread name\n");
    for (size_t i = 0; i < list->count; i++) {
        const struct filter_time time = thread_filter_time(list->threads[i], index);

        put_figure(out, time.wait, 10);
        put_share(out, time.wait, filter->waiting, 25, 2);
        put_share(out, time.during, filter->waiting, 27, 2);
        put_name_line(out, "               ", list->threads[i]->name);
    }
}

void put_thread_section(const struct trace_report *report)
{
    const struct trace *profile = report->profile;
    const struct thread_list list = list_threads(profile);

    put_section_start(report->out);
    put_thread_table(report->out, profile, &list);
    for (size_t i = 0; i < profile->filter_count; i++)
        if (profile->filters[i].can_wait)
            put_waits(report->out, profile, &list, i);
    free(list.threads);
}
