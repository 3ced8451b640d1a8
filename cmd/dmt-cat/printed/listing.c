#include "dmt-cat/printed/listing.h"

#include "dmt-cat/printed/grammar.h"
#include "dmt-cat/trace/replay.h"
#include "paste/join.h"
#include "text/lex.h"

enum { LISTED_VERSION = 1, LISTED_THREADS, LISTED_HEADING, LISTED_THREAD, LISTED_RECORD };

struct listed_line {
    int64_t number, time; /* the former is a thread's, or the version */
    enum action action;
    struct span name;
};

struct listing_reader {
    struct input *in;
    const struct trace_request *request;
    struct listed_line parsed;
    struct trace profile;
    struct names methods;
    struct replay *replay; /* NULL if the trace is not wanted, or has proved wrong */
    int stage;             /* the kind of the last line of this trace; 0 before the first */
};

/* "ent 20 ..a.B.f ()V" */
static bool parse_record(struct span text, struct listed_line *parsed)
{
    static const char *const actions[] = {"ent ", "xit ", "unr "};

    for (parsed->action = ACTION_ENTER; !lex_keywords(&text, actions[parsed->action]);)
        if (++parsed->action == ACTION_INVALID)
            return false;
    if (!lex_count(&text, &parsed->time) || parsed->time > UINT32_MAX)
        return false;
    lex_run(&text, " \t-.");
    parsed->name = text;
    return true;
}

static int classify_listed(struct span body, void *context)
{
    struct listed_line *parsed = context;

    if (lex_keywords(&body, "VERSION: "))
        return lex_count(&body, &parsed->number) && !body.size ? LISTED_VERSION : 0;
    if (lex_keywords(&body, "Threads ("))
        return LISTED_THREADS;
    if (lex_keywords(&body, "Trace (threadID action"))
        return LISTED_HEADING;
    if (!lex_count(&body, &parsed->number) || parsed->number > UINT32_MAX || !lex_blanks(&body))
        return 0;
    if (parse_record(body, parsed))
        return LISTED_RECORD;
    parsed->name = body;
    return span_find(body, " ent ") || span_find(body, " xit ") ? 0 : LISTED_THREAD;
}

static void end_trace(struct listing_reader *reader)
{
    if (reader->stage != LISTED_RECORD)
        input_loss(reader->in, 0, "the listing ends before its records");
    if (reader->replay)
        replay_close(reader->replay);
    trace_close(&reader->profile);
    names_free(&reader->methods);
}

static void begin_trace(struct listing_reader *reader, int kind)
{
    const bool is_wanted = input_begin_report(reader->in);

    trace_open(&reader->profile, reader->in, reader->request);
    reader->profile.format = "listing of records";
    reader->replay = is_wanted && trace_set_clock(&reader->profile, ANY_TIME)
                         ? replay_open(&reader->profile)
                         : NULL;
    if (kind == LISTED_RECORD)
        input_loss(reader->in, reader->in->line, "the top of the listing is missing");
}

/* The listing has no ids, so a method is known by its name. */
static uint32_t method_id(struct listing_reader *reader, struct span text)
{
    const struct method_name name = parse_method_name(text);
    const size_t count = reader->methods.count;
    const bool is_declared = !span_starts(text, UNKNOWN_NAME);
    const struct span key = is_declared && name.signature.size
                                ? span_between(text.data, span_end(name.signature))
                                : text;
    const uint32_t id = (names_add(&reader->methods, key) + 1) * 4;

    if (reader->methods.count > count && is_declared)
        trace_declare_method(&reader->profile, id, name);
    return id;
}

static void take_record(struct listing_reader *reader, const struct listed_line *parsed)
{
    const struct record record = {(uint16_t)parsed->number,
                                  method_id(reader, parsed->name) | parsed->action,
                                  (uint32_t)parsed->time, (uint32_t)parsed->time};

    if (reader->replay && !replay_records(reader->replay, &record, 1)) {
        replay_explain(reader->replay);
        replay_close(reader->replay);
        reader->replay = NULL;
    }
}

static void take_thread(struct trace *profile, const struct listed_line *parsed)
{
    const uint32_t thread = trace_thread(profile, (uint16_t)parsed->number, false);

    profile->threads[thread].id = parsed->number;
    profile->threads[thread].is_in_key = true;
    trace_name_thread(profile, thread, parsed->name);
}

static void take_line(void *context, const struct paste_line *line)
{
    struct listing_reader *reader = context;
    const struct listed_line *parsed = &reader->parsed;

    if (line->kind == LISTED_THREAD && reader->stage == LISTED_THREADS)
        take_thread(&reader->profile, parsed);
    else if (reader->stage == LISTED_RECORD && (line->is_elision || line->skipped))
        input_loss(reader->in, reader->in->line, "records were left out");
    else if (line->kind == LISTED_RECORD
                 ? !parsed->name.size
                 : span_find(line->body, " ent ") || span_find(line->body, " xit "))
        paste_lose_row(reader->in, line->body);
    if (!line->kind || line->kind == LISTED_THREAD ||
        (line->kind == LISTED_RECORD && !parsed->name.size))
        return;
    if (line->kind < reader->stage)
        end_trace(reader);
    if (line->kind < reader->stage || !reader->stage)
        begin_trace(reader, line->kind);
    reader->stage = line->kind;
    if (line->kind == LISTED_VERSION)
        reader->profile.version = parsed->number;
    else if (line->kind == LISTED_RECORD)
        take_record(reader, parsed);
}

static enum continuation continues(const struct paste_line *line, const struct paste_line *next,
                                   const struct wrap *wrap)
{
    struct listed_line record;

    (void)wrap;
    return !next->kind && next->body.size &&
                   classify_listed(line->body, &record) == LISTED_RECORD &&
                   !span_starts(record.name, UNKNOWN_NAME)
               ? method_name_continues(record.name, next->body)
               : ENDS;
}

void read_listing(struct input *in, const struct trace_request *request)
{
    static const struct joining joining = {
        {classify_listed, .rows = KIND_BIT(LISTED_RECORD), .weak = KIND_BIT(LISTED_THREAD)},
        continues,
        .take = take_line};
    struct listing_reader reader = {.in = in, .request = request};

    read_joined(in, &joining, &reader.parsed, &reader);
    if (reader.stage)
        end_trace(&reader);
    else
        input_error_at(in, 0, "the listing holds no record that can be read");
}
