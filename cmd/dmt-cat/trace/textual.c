/* dmtracedump's textual test traces: lines of time, thread and a name whose indent is its level. */
#include "dmt-cat/profile.h"

#include "dmt-cat/trace/replay.h"
#include "text/lex.h"

enum { IMPLIED_STEP = 2, IMPLIED_THREAD = 1 };

struct open_calls {
    size_t unseen; /* entered before the trace began */
    uint32_t *ids;
    size_t count, capacity;
};

struct textual_reader {
    struct trace profile;
    struct replay *replay;
    struct names names;
    struct open_calls *threads; /* as in the profile */
    size_t thread_count, thread_capacity;
    int64_t last_time;
};

/* "A" is A.m (), "A.f" is A.f (), and "A.f SIGNATURE" is what it says. */
static uint32_t method_id(struct textual_reader *reader, struct span text)
{
    const size_t count = reader->names.count;
    const uint32_t id = (names_add(&reader->names, text) + 1) * 4;

    if (reader->names.count > count) {
        struct method_name name = {.class = lex_until(&text, '.')};

        name.method = text.size ? lex_until(&text, ' ') : SPAN("m");
        name.signature = text.size ? text : SPAN("()");
        trace_declare_method(&reader->profile, id, name);
    }
    return id;
}

static struct open_calls *open_calls_of(struct textual_reader *reader, uint32_t id)
{
    const size_t thread = trace_thread(&reader->profile, id, false);

    RESERVE(reader->threads, reader->thread_capacity, thread + 1);
    while (reader->thread_count <= thread)
        reader->threads[reader->thread_count++] = (struct open_calls){0};
    return &reader->threads[thread];
}

/* Sets the record's action from the line's level. Returns what is wrong, or NULL. */
static const char *choose_action(struct textual_reader *reader, size_t level, struct record *record)
{
    struct open_calls *open = open_calls_of(reader, record->thread);

    if (reader->profile.records == 0)
        open->unseen = level - 1;
    if (level == open->unseen + open->count + 1) {
        RESERVE(open->ids, open->capacity, open->count + 1);
        open->ids[open->count++] = record->word;
        return NULL;
    }
    if (level != open->unseen + open->count)
        return "the indent neither enters a method nor leaves the open one";
    if (open->count == 0)
        open->unseen--;
    else if (open->ids[--open->count] != record->word)
        return "the line leaves a method other than the open one";
    record->word |= ACTION_EXIT;
    return NULL;
}

static const char *parse_record(struct textual_reader *reader, struct span line,
                                struct record *record)
{
    int64_t time = reader->last_time + IMPLIED_STEP, thread = IMPLIED_THREAD;

    if (is_digit(lex_peek(line)) &&
        !(lex_count(&line, &time) && lex_blanks(&line) && lex_count(&line, &thread) &&
          (lex_char(&line, ' ') || lex_char(&line, '\t'))))
        return "expected a time, a thread and a method";
    if (time > UINT32_MAX || thread > UINT16_MAX)
        return "the time or the thread is too large for a trace";

    const size_t level = 1 + lex_blanks(&line);

    reader->last_time = time;
    *record =
        (struct record){(uint32_t)thread, method_id(reader, line), (uint32_t)time, (uint32_t)time};
    return choose_action(reader, level, record);
}

static bool take_line(struct textual_reader *reader, struct span line)
{
    struct record record;
    const char *fault = parse_record(reader, line, &record);

    if (fault)
        input_error(reader->profile.in, "%s", fault);
    else if (replay_records(reader->replay, &record, 1))
        return true;
    else
        replay_explain(reader->replay);
    return false;
}

static void read_lines(struct textual_reader *reader)
{
    static const char *const threads[] = {"main", "foo", "bar", "blah"};
    struct trace *profile = &reader->profile;

    for (uint32_t i = 0; i < COUNT_OF(threads); i++)
        trace_name_thread(profile, trace_thread(profile, i + 1, false), span_of(threads[i]));
    reader->replay = replay_open(profile);
    for (struct span line; input_line(profile->in, &line);) {
        line = span_trim_end(line);
        if (line.size && line.data[0] != '#' && !take_line(reader, line))
            break;
    }
    replay_close(reader->replay);
}

void read_textual(struct input *in, void *request)
{
    struct textual_reader reader = {0};

    trace_open(&reader.profile, in, request);
    reader.profile.format = "textual trace";
    if (input_begin_report(in) && trace_set_clock(&reader.profile, CPU_TIME))
        read_lines(&reader);
    trace_close(&reader.profile);
    for (size_t i = 0; i < reader.thread_count; i++)
        free(reader.threads[i].ids);
    free(reader.threads);
    names_free(&reader.names);
}
