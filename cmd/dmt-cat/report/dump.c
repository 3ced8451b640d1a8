/* `dmtracedump -o`: the threads, and then every record. */
#include "dmt-cat/report/report.h"

#include "dmt-cat/report/columns.h"
#include "io/output.h"
#include "io/spool.h"
#include "text/escape.h"
#include "text/number.h"

#include <inttypes.h>

/* Room for exits from calls that began before the trace. */
enum { FIRST_LEVEL = 2 };

struct dump {
    struct trace_sink sink;
    const struct trace *profile;
    struct spool records; /* a streaming trace names its last threads at its end */
    int64_t *levels;      /* by thread */
    size_t level_count, level_capacity;
};

static int64_t *level_of(struct dump *dump, const struct thread *thread)
{
    const size_t number = (size_t)(thread - dump->profile->threads);

    RESERVE(dump->levels, dump->level_capacity, number + 1);
    while (dump->level_count <= number)
        dump->levels[dump->level_count++] = FIRST_LEVEL;
    return &dump->levels[number];
}

static void put_record(struct trace_sink *sink, const struct trace_event *event)
{
    static const char *const actions[] = {" ent ", " xit ", " unr "};
    struct dump *dump = (struct dump *)sink;
    struct buffer *out = &dump->records.buffer;
    int64_t *level = level_of(dump, event->thread);

    *level += event->action == ACTION_ENTER;
    put_integer(out, event->thread->id, 2);
    put_string(out, actions[event->action]);
    put_integer(out, event->time, 9);
    put_char(out, *level < 0 ? '-' : ' ');
    put_repeated(out, '.', *level < 0 ? 0 : (size_t)*level);
    if (event->method == METHOD_UNDECLARED)
        put_format(out, "???.??? methodId: %#" PRIx32, event->method_id);
    else
        put_method_name(out, &dump->profile->methods[event->method].name);
    put_char(out, '\n');
    *level -= event->action != ACTION_ENTER;
}

static int compare_ids(const void *first, const void *second)
{
    const struct thread *a = first, *b = second;

    return (a->id > b->id) - (a->id < b->id);
}

static void put_head(struct buffer *out, const struct trace *profile)
{
    struct thread *named = ecalloc(profile->thread_ids.count, sizeof *named);
    size_t count = 0;

    for (size_t i = 0; i < profile->thread_ids.count; i++)
        if (profile->threads[i].is_in_key || profile->threads[i].name.size)
            named[count++] = profile->threads[i];
    qsort(named, count, sizeof *named, compare_ids);
    put_string(out, "VERSION: ");
    put_figure(out, profile->version, 0);
    put_format(out, "\nThreads (%zu):\n", count);
    for (size_t i = 0; i < count; i++) {
        put_integer(out, named[i].id, 2);
        put_char(out, ' ');
        put_escaped(out, named[i].name, ESCAPE_TERMINAL);
        put_char(out, '\n');
    }
    put_string(out, "Trace (threadID action usecs class.method signature):\n");
    free(named);
}

static void close_dump(struct trace_sink *sink)
{
    struct dump *dump = (struct dump *)sink;

    if (dump->profile->is_printed) {
        input_error_at(dump->profile->in, 0, "a printed report holds no records to list");
        spool_discard(&dump->records);
    } else {
        put_head(output(), dump->profile);
        spool_copy(&dump->records, output());
    }
    free(dump->levels);
    free(dump);
}

struct trace_sink *dump_sink(struct trace *profile)
{
    struct dump *dump = emalloc(sizeof *dump);

    *dump = (struct dump){{.event = put_record, .close = close_dump}, .profile = profile};
    spool_open(&dump->records);
    return &dump->sink;
}
