/* What stands above the listings: the benchmark, the events and the threshold. */
#include "asm-hot/perfasm/reader.h"

#include "text/lex.h"

/* A decimal comma becomes a point. */
static uint32_t add_figure(struct asm_profile *profile, struct span text)
{
    const struct span figure = lex_run(&text, "0123456789.,");
    struct buffer pointed = {0};

    for (size_t i = 0; i < figure.size; i++)
        put_char(&pointed, (char)(figure.data[i] == ',' ? '.' : figure.data[i]));

    const uint32_t id = asm_add_text(profile, buffer_span(&pointed));

    buffer_free(&pointed);
    return id;
}

/* "NAME:asm": with a middle dot or not; the oldest have no name. */
static void take_result(struct perfasm_reader *reader, struct span text)
{
    if (!span_ends(text, "asm\":") || !lex_char(&text, '"'))
        return;
    perfasm_advance(reader, KIND_RESULT, false);

    const char *colon = span_find_last_byte(span_take(text, text.size - 1), ':');
    const struct span name = colon ? span_between(text.data, colon) : SPAN("");

    if (colon && !span_equal(name, buffer_span(&reader->benchmark))) {
        buffer_set(&reader->benchmark, name);
        reader->parameters.size = 0;
    }
}

/* "cycles (5058 events)", or "cycles (cycles:u) (5058 events)" */
static void take_column(struct perfasm_reader *reader, int64_t number, struct span text)
{
    struct asm_profile *profile = &reader->profile;
    const struct span name = lex_word(&text);
    int64_t count = UNKNOWN;

    perfasm_advance(reader, KIND_COLUMN, (uint64_t)number > profile->event_count);
    while (lex_until(&text, '('), text.size && !lex_count(&text, &count))
        continue;
    if (number > LIMIT_EVENTS) {
        if (!reader->in->has_errors)
            input_error(reader->in, BEYOND_EVENT_LIMIT);
        return;
    }
    while ((int64_t)profile->event_count + 1 < number)
        asm_add_event(profile, SPAN(""), UNKNOWN);
    asm_add_event(profile, name, count);
}

static void take_threshold(struct perfasm_reader *reader, struct span text)
{
    struct asm_profile *profile = &reader->profile;

    perfasm_advance(reader, KIND_THRESHOLD, true);
    profile->threshold = add_figure(profile, text);
    lex_until(&text, '"');
    if (profile->event_count == 0 && text.size)
        asm_add_event(profile, lex_until(&text, '"'), UNKNOWN);
}

void perfasm_take_head(struct perfasm_reader *reader, enum perfasm_line_kind kind)
{
    const struct span text = reader->parsed.rest;
    struct asm_profile *profile = &reader->profile;

    if (kind == KIND_BENCHMARK || kind == KIND_PARAMETERS) {
        perfasm_end_report(reader);
        reader->parameters.size = 0;
        buffer_set(kind == KIND_BENCHMARK ? &reader->benchmark : &reader->parameters, text);
    } else if (kind == KIND_RESULT) {
        take_result(reader, text);
    } else if (kind == KIND_COLUMN) {
        take_column(reader, reader->parsed.number, text);
    } else if (kind == KIND_THRESHOLD) {
        take_threshold(reader, text);
    } else {
        perfasm_advance(reader, kind, false);
        if (kind == KIND_UNIT)
            reader->parsed.unit = (enum unit)reader->parsed.number;
        else if (kind == KIND_SKIPPED)
            profile->skipped_seconds = add_figure(profile, text);
        else
            profile->address_lines = add_figure(profile, text);
    }
}
