/* Trace files: a key and then records, or streaming records with their names among them. */
#include "dmt-cat/detect.h"
#include "dmt-cat/profile.h"

#include "dmt-cat/trace/key.h"
#include "dmt-cat/trace/replay.h"
#include "format/format.h"
#include "text/lex.h"

#include <inttypes.h>

/* Places in the data's header. */
enum { VERSION_AT = 4, DATA_OFFSET_AT = 6, START_TIME_AT = 8, RECORD_SIZE_AT = 16 };

enum { STREAMING_FLAG = 0xf0, NEWEST_VERSION = 3, BATCH_SIZE = 512 };

/* In a streaming trace, thread 0 and one of these open a declaration. */
enum { DECLARE_METHOD = 1, DECLARE_THREAD, DECLARE_KEY };

struct binary_reader {
    struct input *in;
    struct trace profile;
    struct trace_key key;
    struct replay *replay;
    size_t record_size, word_at, time_at, wall_at;
    bool has_failed;
};

static uint32_t read_u16(const char *bytes)
{
    return (uint32_t)(uint8_t)bytes[0] | (uint32_t)(uint8_t)bytes[1] << 8;
}

static uint32_t read_u32(const char *bytes)
{
    return read_u16(bytes) | read_u16(bytes + 2) << 16;
}

static uint64_t read_u64(const char *bytes)
{
    return read_u32(bytes) | (uint64_t)read_u32(bytes + 4) << 32;
}

static bool refuse(struct binary_reader *reader, const char *reason)
{
    input_error(reader->in, "%s", reason);
    reader->has_failed = true;
    return false;
}

static bool take_version(struct binary_reader *reader, uint32_t field)
{
    struct trace *profile = &reader->profile;

    profile->is_streaming = (field & STREAMING_FLAG) == STREAMING_FLAG;
    profile->version = profile->is_streaming ? field ^ STREAMING_FLAG : field;
    profile->format = profile->is_streaming ? "streaming trace" : "trace";
    if (profile->version >= 1 + profile->is_streaming && profile->version <= NEWEST_VERSION)
        return true;
    input_error(reader->in, "trace version %" PRId64 " is not supported; versions 1 to 3 are",
                profile->version);
    return false;
}

static bool take_layout(struct binary_reader *reader, struct span header)
{
    const int64_t version = reader->profile.version;
    const size_t time_size = sizeof(uint32_t);

    reader->word_at = version == 1 ? sizeof(uint8_t) : sizeof(uint16_t);
    reader->time_at = reader->word_at + sizeof(uint32_t);
    reader->record_size =
        version < 3 ? reader->time_at + time_size : read_u16(header.data + RECORD_SIZE_AT);
    if (reader->record_size < reader->time_at + time_size)
        return refuse(reader, "the header's record size is too small to hold a record");

    const bool is_dual = reader->profile.has_both_clocks =
        reader->record_size >= reader->time_at + 2 * time_size && reader->key.clock != WALL_TIME;

    reader->wall_at = reader->time_at + time_size * is_dual;
    if (is_dual &&
        (reader->profile.request->clock == WALL_TIME || reader->profile.request->prefers_wall)) {
        reader->time_at = reader->wall_at;
        return trace_set_clock(&reader->profile, WALL_TIME);
    }
    if (is_dual)
        return trace_set_clock(&reader->profile, CPU_TIME);
    return reader->profile.is_streaming || trace_set_clock(&reader->profile, reader->key.clock);
}

static bool read_header(struct binary_reader *reader)
{
    struct span header = input_peek(reader->in, RECORD_SIZE_AT);

    if (header.size >= VERSION_AT && !span_starts(header, "SLOW"))
        return refuse(reader, "the key is not followed by the header of the records");
    if (header.size < RECORD_SIZE_AT)
        return refuse(reader, "the trace is cut off before its records");
    if (!take_version(reader, read_u16(header.data + VERSION_AT)))
        return false;

    const size_t size = read_u16(header.data + DATA_OFFSET_AT);
    const uint64_t start_time = read_u64(header.data + START_TIME_AT);

    if (size < RECORD_SIZE_AT + (reader->profile.version < 3 ? 0 : sizeof(uint16_t)))
        return refuse(reader, "the header says that the records start inside it");
    header = input_peek(reader->in, size);
    if (header.size < size)
        return refuse(reader, "the trace is cut off before its records");
    if (!take_layout(reader, header))
        return false;
    if (start_time && start_time <= INT64_MAX)
        reader->profile.start_time = (int64_t)start_time;
    input_skip(reader->in, size);
    return true;
}

/* Decodes up to `most` records, but none from a declaration on. Returns how many. */
static size_t decode(const struct binary_reader *reader, const char *bytes, size_t most,
                     struct record *records)
{
    const size_t size = reader->record_size, word_at = reader->word_at, time_at = reader->time_at;
    const uint32_t thread_bits = word_at == 1 ? UINT8_MAX : UINT16_MAX;
    const uint32_t escape = reader->profile.is_streaming ? 0 : NO_ID;
    size_t count = 0;

    for (; count < most && (read_u16(bytes) & thread_bits) != escape; count++, bytes += size)
        records[count] =
            (struct record){read_u16(bytes) & thread_bits, read_u32(bytes + word_at),
                            read_u32(bytes + time_at), read_u32(bytes + reader->wall_at)};
    return count;
}

/* Stops after `most`, at a declaration, at an error, or before a record that is not whole. */
static void read_records(struct binary_reader *reader, uint64_t most)
{
    struct record records[BATCH_SIZE];

    while (most && !reader->has_failed) {
        const struct span bytes = input_peek(reader->in, reader->record_size);
        const size_t whole = bytes.size / reader->record_size;
        const size_t room = most < BATCH_SIZE ? (size_t)most : BATCH_SIZE;
        const size_t count = decode(reader, bytes.data, whole < room ? whole : room, records);

        if (count == 0)
            return;

        const size_t taken = replay_records(reader->replay, records, count);

        input_skip(reader->in, taken * reader->record_size);
        most -= taken;
        reader->has_failed = taken < count;
        if (reader->has_failed)
            replay_explain(reader->replay);
    }
}

static bool at_trace(struct input *in)
{
    return format_method_trace.recognise(input_peek(in, strlen("*version\r\n")));
}

/* The key's count of records shows where a file is cut off, and where another trace follows. */
static void read_classic_records(struct binary_reader *reader)
{
    const int64_t declared = reader->key.records;

    if (declared != UNKNOWN)
        read_records(reader, (uint64_t)declared);
    if (declared == UNKNOWN || !at_trace(reader->in))
        read_records(reader, UINT64_MAX);

    const int64_t found = reader->profile.records;
    const bool has_fragment = input_peek(reader->in, 1).size != 0;

    if (!reader->has_failed && found + has_fragment < declared)
        input_error(reader->in, "the trace is cut off after %" PRId64 " of its %" PRId64 " records",
                    found, declared);
}

/* Takes `head_size` bytes that end in a length, and that much text. False if they are cut off. */
static bool take_counted(struct input *in, size_t head_size, struct span *head, struct span *text)
{
    struct span bytes = input_peek(in, head_size);

    if (bytes.size < head_size)
        return false;

    const size_t size = head_size + read_u16(bytes.data + head_size - sizeof(uint16_t));

    bytes = span_take(input_peek(in, size), size);
    if (bytes.size < size)
        return false;
    input_skip(in, size);
    *head = lex_take(&bytes, head_size);
    *text = bytes;
    return true;
}

/* Reads a method or a thread. False at anything else. */
static bool read_declaration(struct binary_reader *reader)
{
    enum { KIND_AT = 2, THREAD_AT = 3, METHOD_HEAD_SIZE = 5, THREAD_HEAD_SIZE = 7 };
    struct trace *profile = &reader->profile;
    struct span head = input_peek(reader->in, KIND_AT + 1), text, line = {0};

    if (reader->has_failed || head.size <= KIND_AT || read_u16(head.data) != 0)
        return false;
    switch (head.data[KIND_AT]) {
    case DECLARE_METHOD:
        if (!take_counted(reader->in, METHOD_HEAD_SIZE, &head, &text))
            return false;
        lex_line(&text, &line);
        return key_declare_method(profile, line) ||
               refuse(reader, "a method's declaration is not an id, a tab and a name");
    case DECLARE_THREAD:
        if (!take_counted(reader->in, THREAD_HEAD_SIZE, &head, &text))
            return false;
        trace_name_thread(profile, trace_thread(profile, read_u16(head.data + THREAD_AT), false),
                          text);
        return true;
    case DECLARE_KEY:
        return false;
    default:
        return refuse(reader, "a declaration of an unknown kind; the trace is damaged");
    }
}

static void read_closing_key(struct binary_reader *reader)
{
    struct trace *profile = &reader->profile;
    const size_t method_count = profile->method_count;

    reader->has_failed = !key_read(&reader->key, profile);
    if (profile->method_count > method_count)
        input_note(reader->in, 0, "methods that only the closing key declares count as (unknown)");
}

static void read_streaming_records(struct binary_reader *reader)
{
    enum { KEY_HEAD_SIZE = 7 };

    do
        read_records(reader, UINT64_MAX);
    while (read_declaration(reader));

    const struct span rest = input_peek(reader->in, KEY_HEAD_SIZE);

    if (rest.size >= KEY_HEAD_SIZE && span_equal(span_take(rest, 3), SPAN("\0\0\3"))) {
        input_skip(reader->in, KEY_HEAD_SIZE);
        read_closing_key(reader);
    } else if (!reader->has_failed && !input_is_broken(reader->in)) {
        input_loss(reader->in, 0, "the closing key is missing, so the trace may be incomplete");
    }
    if (!reader->profile.has_both_clocks)
        trace_set_clock(&reader->profile, reader->key.clock);
}

static void close_unwanted(struct trace_sink *sink)
{
    free(sink);
}

/* An unwanted trace must still be read, to find where the next one starts. */
static struct trace_sink *open_unwanted(struct trace *profile)
{
    struct trace_sink *sink = emalloc(sizeof *sink);

    (void)profile;
    *sink = (struct trace_sink){.close = close_unwanted};
    return sink;
}

/* Returns whether it was read to its end. */
static bool read_trace(struct input *in, const struct trace_request *request)
{
    const struct trace_request unwanted = {open_unwanted, request->settings, .clock = ANY_TIME};
    struct binary_reader reader = {.in = in, .key = {ANY_TIME, UNKNOWN}};
    const bool has_key = span_starts(input_peek(in, 1), "*");

    trace_open(&reader.profile, in, input_begin_report(in) ? request : &unwanted);
    if ((!has_key || key_read(&reader.key, &reader.profile)) && read_header(&reader)) {
        if (has_key || reader.profile.is_streaming)
            reader.replay = replay_open(&reader.profile);
        else
            refuse(&reader, "these are a trace's records without its key; put the key before them");
    }
    if (reader.replay) {
        (reader.profile.is_streaming ? read_streaming_records : read_classic_records)(&reader);
        replay_close(reader.replay);
    }
    trace_close(&reader.profile);
    return reader.replay && !reader.has_failed;
}

void read_binary(struct input *in, void *request)
{
    while (read_trace(in, request) && at_trace(in))
        continue;
}
