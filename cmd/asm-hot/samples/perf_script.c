/* The text of perf script, with any choice of fields that includes ip; and perf.data through it. */
#include "asm-hot/samples/samples.h"

#include "io/process.h"
#include "io/temporary.h"
#include "text/lex.h"

enum { NANOSECOND_DECIMALS = 9, NANOSECONDS_PER_MS = 1000000 };

struct memory_map {
    uint64_t start, size, file_offset;
    uint32_t path;
};

/*
 * "COMMAND PID TIME: PERIOD EVENT: ADDRESS SYMBOL (OBJECT)", of which only the address is a must.
 */
struct sample_line {
    int64_t time; /* in nanoseconds, or UNKNOWN */
    struct span event, rest;
};

struct script_reader {
    struct input *in;
    struct samples *samples;
    struct memory_map *mappings;
    size_t mapping_count, mapping_capacity;
    int64_t first_time;
    bool in_chain;     /* tab-indented lines are the callers of the last sample */
    int waiting_event; /* of a sample whose address is on the next line, or -1 */
    struct buffer last_event;
    int last_column;
};

static bool parse_time(struct span word, int64_t *time)
{
    struct decimal seconds;

    if (!is_digit(lex_peek(word)) || !lex_decimal(&word, ".", &seconds) || seconds.scale == 0 ||
        !span_is(word, ":") || !decimal_widen(&seconds, NANOSECOND_DECIMALS) ||
        seconds.scale != NANOSECOND_DECIMALS)
        return false;
    *time = seconds.units;
    return true;
}

/* The event is the first word with a colon at its end, at most a period away from the time. */
static struct sample_line split_line(struct span line)
{
    struct sample_line parts = {.time = UNKNOWN, .rest = line};
    size_t words_left = SIZE_MAX;

    for (struct span word; words_left-- && (word = lex_word(&line)).size;) {
        if (word.data[word.size - 1] != ':')
            continue;
        if (parts.time == UNKNOWN && parse_time(word, &parts.time)) {
            parts.event.size = 0;
            parts.rest = line;
            words_left = 2;
        } else if (parts.time != UNKNOWN || parts.event.size == 0) {
            parts.event = span_take(word, word.size - 1);
            parts.rest = line;
            words_left = parts.time == UNKNOWN ? words_left : 0;
        }
    }
    lex_blanks(&parts.rest);
    return parts;
}

static bool lex_sampled_address(struct span *cursor, uint64_t *address)
{
    struct span word = lex_word(cursor);

    lex_literal(&word, "0x");
    return lex_hex(&word, address) && word.size == 0;
}

bool starts_with_sample(struct span head)
{
    struct span line = {0};
    uint64_t address;

    while (lex_line(&head, &line) && (span_trim(line).size == 0 || line.data[0] == '#'))
        continue;

    struct sample_line parts = split_line(line);

    if (span_find_byte(line, '\t') || span_find_byte(line, '%'))
        return false;
    if (parts.rest.size == 0)
        return parts.time != UNKNOWN || (parts.event.size && lex_peek(head) == '\t');
    return lex_sampled_address(&parts.rest, &address) &&
           (parts.time != UNKNOWN || address > UINT16_MAX);
}

/* Cuts " (OBJECT)" off the end. Symbols and paths may hold parentheses too. */
static struct span cut_object(struct span *text)
{
    size_t depth = 0;

    for (size_t i = text->size; i-- && span_ends(*text, ")");) {
        depth += text->data[i] == ')';
        depth -= text->data[i] == '(';
        if (depth)
            continue;
        if (i && text->data[i - 1] != ' ')
            break;

        const struct span object = span_between(text->data + i + 1, span_end(*text) - 1);

        *text = span_take(*text, i);
        return object;
    }
    return SPAN("");
}

static void describe_site(struct script_reader *reader, struct sample_site *site, struct span text)
{
    struct asm_profile *profile = reader->samples->profile;

    site->path = asm_add_text(profile, cut_object(&text));
    text = span_trim(text);

    const char *plus = span_find_last(text, "+0x");
    struct span offset = plus ? span_between(plus + 1, span_end(text)) : SPAN("");

    if (lex_address(&offset, &site->symbol_offset) && offset.size == 0)
        text = span_between(text.data, plus);
    else
        site->symbol_offset = NO_OFFSET;
    site->symbol = asm_add_text(profile, text);
    for (size_t i = reader->mapping_count; i-- && site->file_offset == NO_OFFSET;) {
        const struct memory_map *mapping = &reader->mappings[i];

        if (mapping->path == site->path && site->address - mapping->start < mapping->size)
            site->file_offset = site->address - mapping->start + mapping->file_offset;
    }
}

static void complain(struct script_reader *reader, const char *fault)
{
    if (!reader->in->has_errors)
        input_error(reader->in, "%s", fault);
}

/* `text` is "ADDRESS SYMBOL (OBJECT)". */
static void count_sample(struct script_reader *reader, struct span text, int event)
{
    struct span rest = text;
    uint64_t address;
    bool is_new;

    if (!lex_sampled_address(&rest, &address)) {
        complain(reader, "a sample has no address; perf script must print the field ip");
        return;
    }

    const uint32_t id = samples_site(reader->samples, text, &is_new);

    if (is_new) {
        reader->samples->sites[id].address = address;
        describe_site(reader, &reader->samples->sites[id], span_trim(rest));
    }
    if (!samples_count(reader->samples, id, event, (struct decimal){1, 0}))
        complain(reader, BEYOND_COUNT_LIMIT);
}

/* "PERF_RECORD_MMAP2 1/1: [0xSTART(0xSIZE) @ OFFSET ...]: r-xp PATH" */
static void take_mapping(struct script_reader *reader, struct span text)
{
    struct memory_map mapping = {0};

    lex_until(&text, '[');
    if (!lex_address(&text, &mapping.start) || !lex_char(&text, '(') ||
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
static bool is_in_window(struct script_reader *reader, int64_t time)
{
    const struct window *window = &reader->samples->window;

    if (window_is_all(window))
        return true;
    if (time == UNKNOWN) {
        complain(reader, "--delay and --length need the field time of perf script");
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

static int find_event(struct script_reader *reader, struct span name)
{
    if (reader->last_column < 0 || !span_equal(name, buffer_span(&reader->last_event))) {
        buffer_set(&reader->last_event, name);
        reader->last_column =
            samples_event(reader->samples, name.size ? plain_event_name(name) : SPAN("samples"));
    }
    if (reader->last_column < 0)
        complain(reader, BEYOND_EVENT_LIMIT);
    return reader->last_column;
}

/* A sample whose call chain is empty has no address, but belongs to the total. */
static void end_chain(struct script_reader *reader)
{
    if (reader->waiting_event >= 0)
        count_sample(reader, SPAN("0 [unknown] ([unknown])"), reader->waiting_event);
    reader->waiting_event = -1;
    reader->in_chain = false;
}

static void take_sample(struct script_reader *reader, struct span line)
{
    const char *record = span_find(line, "PERF_RECORD_");

    if (record) {
        if (span_starts(span_between(record, span_end(line)), "PERF_RECORD_MMAP"))
            take_mapping(reader, span_between(record, span_end(line)));
        return;
    }

    const struct sample_line parts = split_line(line);
    const int event = find_event(reader, parts.event);

    reader->in_chain = true;
    if (event < 0 || !is_in_window(reader, parts.time))
        return;
    if (parts.rest.size)
        count_sample(reader, parts.rest, event);
    else
        reader->waiting_event = event;
}

/* The first frame is the sample's own; those marked as inlined repeat its address. */
static void take_frame(struct script_reader *reader, struct span line)
{
    if (reader->waiting_event >= 0 && !span_ends(line, " (inlined)")) {
        count_sample(reader, span_trim(line), reader->waiting_event);
        reader->waiting_event = -1;
    }
}

static void read_lines(struct input *in, struct samples *samples)
{
    struct script_reader reader = {.in = in,
                                   .samples = samples,
                                   .first_time = UNKNOWN,
                                   .waiting_event = -1,
                                   .last_column = -1};

    for (struct span line; input_line(in, &line);) {
        if (lex_peek(line) == '\t' && reader.in_chain) {
            take_frame(&reader, line);
            continue;
        }
        end_chain(&reader);
        line = span_trim(line);
        if (line.size && line.data[0] != '#')
            take_sample(&reader, line);
    }
    end_chain(&reader);
    free(reader.mappings);
    buffer_free(&reader.last_event);
}

void read_perf_script(struct input *in, void *context)
{
    samples_begin_input(context, in);
    read_lines(in, context);
}

void read_perf_data(struct input *in, void *context)
{
    struct samples *samples = context;

    samples_begin_input(samples, in);
    samples->are_from_perf = true;

    struct real_file file = real_file_from_input(in);
    const char *const argv[] = {"perf",
                                "script",
                                "--hide-call-graph",
                                "--show-mmap-events",
                                "--fields=time,event,ip,sym,symoff,dso",
                                "--input",
                                file.path,
                                NULL};
    struct process perf;

    if (process_start(&perf, PROCESS_FOREIGN, file.name, argv, real_file_rewind(&file))) {
        read_lines(perf.output, samples);
        process_finish(&perf);
    }
    real_file_close(&file);
}
