/* perf's samples, counted at their own address. */
#include "asm-hot/samples/samples.h"

#include "perf/event.h"
#include "perf/formats.h"
#include "perf/script.h"
#include "text/lex.h"

enum { NANOSECONDS_PER_MS = 1000000 };

struct memory_map {
    uint64_t start, size, file_offset;
    uint32_t path;
};

struct script_reader {
    struct perf_script script;
    struct sampled_addresses *samples;
    struct memory_map *mappings;
    size_t mapping_count, mapping_capacity;
    int64_t first_time;
    uint32_t known_events; /* of the script's, which have a place in `events` */
    int events[LIMIT_EVENTS];
};

static void describe_site(struct script_reader *reader, struct sample_site *site,
                          const struct perf_frame *frame)
{
    site->address = frame->address;
    site->path = asm_add_text(reader->samples->profile, frame->object);
    site->symbol = asm_add_text(reader->samples->profile, frame->symbol);
    site->symbol_offset = frame->has_offset ? frame->offset : NO_OFFSET;
    for (size_t i = reader->mapping_count; i-- && site->file_offset == NO_OFFSET;) {
        const struct memory_map *mapping = &reader->mappings[i];

        if (mapping->path == site->path && site->address - mapping->start < mapping->size)
            site->file_offset = site->address - mapping->start + mapping->file_offset;
    }
}

/* A sample whose call chain is empty has no address, but belongs to the total. */
static uint32_t find_site(struct script_reader *reader, const struct perf_sample *sample)
{
    const struct perf_frame nowhere = {.symbol = SPAN("[unknown]"), .object = SPAN("[unknown]")};
    const struct perf_frame *frames = reader->script.frames;
    size_t host = 0;
    bool is_new;

    while (host + 1 < sample->depth && frames[sample->frames[host]].is_inlined &&
           frames[sample->frames[host]].address == frames[sample->frames[host + 1]].address)
        host++;

    const uint32_t id = samples_site(
        reader->samples,
        sample->depth ? span_trim(reader->script.frame_texts.items[sample->frames[host]])
                      : SPAN(""),
        &is_new);

    if (is_new)
        describe_site(reader, &reader->samples->sites[id],
                      sample->depth ? &frames[sample->frames[host]] : &nowhere);
    return id;
}

/* "PERF_RECORD_MMAP2 1/1: [0xSTART(0xSIZE) @ OFFSET ...]: r-xp PATH" */
static void take_mapping(struct perf_script *script, struct span text)
{
    struct script_reader *reader = (struct script_reader *)script;
    struct memory_map mapping = {0};

    if (!span_starts(lex_until(&text, '['), "PERF_RECORD_MMAP") ||
        !lex_address(&text, &mapping.start) || !lex_char(&text, '(') ||
        !lex_address(&text, &mapping.size) || !lex_keywords(&text, ") @"))
        return;
    lex_blanks(&text);
    lex_address(&text, &mapping.file_offset);
    lex_until(&text, ']');
    lex_word(&text);
    lex_word(&text);
    mapping.path = asm_add_text(reader->samples->profile, text);
    RESERVE(reader->mappings, reader->mapping_capacity, reader->mapping_count + 1);
    reader->mappings[reader->mapping_count++] = mapping;
}

/* As in JMH, time counts from the first sample, which is always kept. */
static bool is_in_window(struct script_reader *reader, const struct perf_sample *sample)
{
    const int64_t time = sample->time;
    const struct window *window = &reader->samples->window;

    if (window_is_all(window))
        return true;
    if (time == UNKNOWN) {
        perf_complain(&reader->script, sample->line,
                      "--delay and --length need the field time of perf script");
        return false;
    }
    if (reader->first_time == UNKNOWN) {
        reader->first_time = time;
        return true;
    }

    const double ms = (double)(time - reader->first_time) / NANOSECONDS_PER_MS;

    return (ms >= (double)window->delay_ms || window->delay_ms == 0) &&
           ms - (double)window->delay_ms <= (double)window->length_ms;
}

/* The events keep the order of perf record's -e, whichever was sampled first. -1 for too many. */
static int find_event(struct script_reader *reader, uint32_t event)
{
    for (; reader->known_events <= event && event < LIMIT_EVENTS; reader->known_events++) {
        const struct span name = reader->script.events.items[reader->known_events];

        reader->events[reader->known_events] =
            samples_event(reader->samples, name.size ? plain_event_name(name) : SPAN("samples"));
    }
    return event < LIMIT_EVENTS ? reader->events[event] : -1;
}

static void take_sample(struct perf_script *script, const struct perf_sample *sample)
{
    struct script_reader *reader = (struct script_reader *)script;
    const int event = find_event(reader, sample->event);

    if (event < 0) {
        perf_complain(script, sample->line, BEYOND_EVENT_LIMIT);
        return;
    }
    reader->samples->is_sampled[event] = true;
    if (!sample->depth && sample->has_free_text)
        perf_complain(script, sample->line,
                      "a sample has no address; perf script must print the field ip");
    else if (is_in_window(reader, sample) &&
             !samples_count(reader->samples, find_site(reader, sample), event,
                            (struct decimal){1, 0}))
        perf_complain(script, sample->line, BEYOND_COUNT_LIMIT);
}

#define OPTIONS "--hide-call-graph --show-mmap-events --fields=event,ip,sym,symoff,dso"

void read_perf(struct input *in, void *context)
{
    struct sampled_addresses *samples = context;
    struct script_reader reader = {
        {in, take_sample, .take_remark = take_mapping}, samples, .first_time = UNKNOWN};

    samples_begin_input(samples, in);
    samples->are_from_perf |= in->format == &format_perf_data;
    if (in->format == &format_perf_data) /* not every recording has times */
        perf_read_data(&reader.script, window_is_all(&samples->window) ? OPTIONS : OPTIONS ",time");
    else
        perf_read_text(&reader.script);
    perf_script_free(&reader.script);
    free(reader.mappings);
}
