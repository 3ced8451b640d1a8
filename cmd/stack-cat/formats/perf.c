/* perf.data, and the text of perf script. */
#include "stack-cat/formats/formats.h"

#include "perf/event.h"
#include "perf/formats.h"
#include "perf/script.h"
#include "text/lex.h"
#include "text/number.h"

struct perf_reader {
    struct perf_script script;
    struct recording *recording;
    bool has_column[LIMIT_EVENTS]; /* by the script's event */
    uint32_t *frames;              /* by the script's frame; NO_ID unless it is known to be one */
    size_t frame_count, frame_capacity;
    struct buffer scratch;
};

/* A JVM's map may name a whole chain of inlined methods: "La/B;::f->Lc/D;::g". */
static struct span cut_innermost(struct span *symbol)
{
    const struct span whole = *symbol;
    const char *arrow = span_find_last(whole, "->");

    if (!arrow || span_find(whole, "operator") || span_find_byte(whole, '('))
        arrow = NULL;
    *symbol = span_between(whole.data, arrow ? arrow : whole.data);
    return arrow ? span_between(arrow + strlen("->"), span_end(whole)) : whole;
}

/* Returns the frame that the line stands for, or NO_ID if there are several. */
static uint32_t push_line(struct perf_reader *reader, const struct perf_frame *line)
{
    struct span symbol = line->symbol;
    uint32_t frame = NO_ID;
    size_t count = 0;

    if (!symbol.size) {
        reader->scratch.size = 0;
        put_address(&reader->scratch, line->address);
        symbol = buffer_span(&reader->scratch);
    }
    for (; symbol.size; count++) {
        frame =
            recording_frame(reader->recording, (struct frame){cut_innermost(&symbol), line->file,
                                                              line->object, line->line});
        recording_push(reader->recording, frame);
    }
    return count == 1 ? frame : NO_ID;
}

static void push_frames(struct perf_reader *reader, const struct perf_sample *sample)
{
    RESERVE(reader->frames, reader->frame_capacity, reader->script.frame_texts.count);
    while (reader->frame_count < reader->script.frame_texts.count)
        reader->frames[reader->frame_count++] = NO_ID;
    for (size_t i = 0; i < sample->depth; i++) {
        uint32_t *frame = &reader->frames[sample->frames[i]];

        if (*frame == NO_ID)
            *frame = push_line(reader, &reader->script.frames[sample->frames[i]]);
        else
            recording_push(reader->recording, *frame);
    }
}

/* The events that have samples, in the script's order. */
static size_t find_column(struct perf_reader *reader, uint32_t event)
{
    const struct span name = reader->script.events.items[event];
    size_t column = 0;

    for (uint32_t i = 0; i < event; i++)
        column += reader->has_column[i];
    if (!reader->has_column[event])
        reader->has_column[event] = recording_insert_event(
            reader->recording, column, name, name.size ? plain_event_name(name) : SPAN("samples"));
    return column;
}

static void take_sample(struct perf_script *script, const struct perf_sample *sample)
{
    struct perf_reader *reader = (struct perf_reader *)script;
    struct recording *recording = reader->recording;

    if (sample->event >= LIMIT_EVENTS) {
        perf_complain(script, sample->line, BEYOND_EVENT_LIMIT);
        return;
    }

    const size_t column = find_column(reader, sample->event);

    recording_thread(recording, sample->tid, sample->command);
    if (!recording_keeps_time(recording, sample->time))
        return;
    push_frames(reader, sample);
    recording->costs[column] = sample->period == UNKNOWN ? 1 : sample->period;
    recording_add(recording, LEAF_FIRST);
}

static void take_remark(struct perf_script *script, struct span remark)
{
    if (lex_keywords(&remark, "# cmdline :"))
        recording_state(((struct perf_reader *)script)->recording, "cmd", span_trim(remark));
}

void read_perf(struct recording *recording)
{
    struct perf_reader reader = {{recording->in, take_sample, .take_remark = take_remark},
                                 .recording = recording};
    struct buffer options = {0};

    recording->samples.files_are_of_lines = true;
    recording->samples.may_lack_objects = true; /* as inlined frames do */
    /* Not every recording has times, and perf is slow to find lines. */
    put_format(&options, "--fields=comm,tid,period,event,ip,sym,dso%s%s",
               recording->request->settings->window.is_given ? ",time" : "",
               recording->request->needs_lines ? ",srcline --full-source-path" : "");
    if (recording->in->format == &format_perf_data)
        perf_read_data(&reader.script, buffer_string(&options));
    else
        perf_read_text(&reader.script);
    perf_script_free(&reader.script);
    free(reader.frames);
    buffer_free(&reader.scratch);
    buffer_free(&options);
}
