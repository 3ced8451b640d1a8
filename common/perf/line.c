#include "perf/line.h"

#include "base/memory.h"
#include "perf/event.h"
#include "text/lex.h"
#include "text/suffix.h"

enum { FEWEST_DECIMALS = 3, NANOSECOND_DECIMALS = 9 };

#define RECORD "PERF_RECORD_"

static bool is_count(struct span word, int64_t *count)
{
    int64_t value;

    if (!lex_count(&word, &value) || word.size)
        return false;
    *count = value;
    return true;
}

static bool is_hex(struct span word, uint64_t *value)
{
    lex_literal(&word, "0x");
    return lex_hex(&word, value) && word.size == 0;
}

/* Unlike the symbols "add" and "f1". */
static bool looks_like_address(struct span word, uint64_t *value)
{
    return is_hex(word, value) && (is_digit(word.data[0]) || *value > UINT32_MAX / 16);
}

static bool is_time(struct span word, int64_t *time)
{
    struct decimal seconds;

    if (!span_ends(word, ":") || !is_digit(word.data[0]) || !lex_decimal(&word, ".", &seconds) ||
        word.size != 1 || seconds.scale < FEWEST_DECIMALS || seconds.scale > NANOSECOND_DECIMALS ||
        !decimal_widen(&seconds, NANOSECOND_DECIMALS))
        return false;
    *time = seconds.units;
    return true;
}

static bool is_event(struct span word)
{
    return word.size > 1 && span_ends(word, ":");
}

/* That of its last word, with the blanks before it. */
static size_t last_width(struct span text)
{
    const size_t size = span_trim_end(text).size;

    cut_word(&text);
    return size - span_trim_end(text).size;
}

/* Other padded numbers come before the IP, or else after its symbol and object. */
static const char *find_padded_address(struct span text)
{
    const char *found = NULL, *last = NULL;

    for (size_t size = text.size; size; size = text.size) {
        const struct span word = lex_word(&text);
        uint64_t value;

        if (span_is(word, "=>")) /* a branch's target */
            break;
        if (size - text.size > PERF_ADDRESS_WIDTH && is_hex(word, &value))
            last = word.data;
        else if (word.size)
            found = last;
    }
    return found ? found : last;
}

/* The last of the numbers that the text starts with. */
static const char *find_leading_address(struct span text)
{
    struct span word = lex_word(&text);
    const char *found = NULL;

    for (uint64_t value; (found ? looks_like_address : is_hex)(word, &value);
         word = lex_word(&text))
        found = word.data;
    return found;
}

/* With nothing to go by but its size, which sets it apart from a number in a command's name. */
static const char *find_bare_address(struct span text)
{
    for (struct span rest = text, word; (word = lex_word(&rest)).size; text = rest) {
        uint64_t value;

        if (looks_like_address(word, &value) && value > UINT16_MAX)
            return find_leading_address(text);
    }
    return NULL;
}

/* Takes the frame off the end of the text. */
static void cut_frame(struct span *text, const char *(*find_unpadded)(struct span text),
                      struct perf_heading *heading)
{
    const char *address = find_padded_address(*text);

    heading->is_padded = address != NULL;
    if (!address && find_unpadded)
        address = find_unpadded(*text);
    if (address) {
        heading->frame = span_trim_end(span_between(address, span_end(*text)));
        *text = span_between(text->data, address);
    }
}

static void parse_after_event(struct span text, bool has_chain, struct perf_heading *heading)
{
    /* What a system call returned is no address. */
    const bool is_traced_value =
        span_starts(span_trim(text), "0x") && span_find_byte(plain_event_name(heading->event), ':');

    if (!has_chain)
        cut_frame(&text, is_traced_value ? NULL : find_leading_address, heading);
    heading->has_free_text = !heading->frame.size && span_trim(text).size;
}

static void parse_after_time(struct span text, bool has_chain, struct perf_heading *heading)
{
    struct span rest = text, word = lex_word(&rest);
    const size_t width = text.size - rest.size;
    int64_t period = UNKNOWN;

    if (is_count(word, &period))
        word = lex_word(&rest);
    if (span_starts(word, RECORD)) {
        heading->record = span_between(word.data, span_end(text));
    } else if (is_event(word)) {
        heading->event = span_take(word, word.size - 1);
        heading->period = period;
        parse_after_event(rest, has_chain, heading);
    } else {
        const bool is_period_alone =
            period != UNKNOWN && !word.size && width == PERF_PERIOD_WIDTH + 1;

        if (!has_chain && !is_period_alone)
            cut_frame(&text, find_leading_address, heading);
        if (width <= PERF_ADDRESS_WIDTH && span_trim(text).size)
            heading->period = period;
    }
}

/* Without a time, the event is the last word with a colon that a frame, or nothing, follows. */
static struct span find_event(struct span line)
{
    struct span found = {0};

    for (struct span word; (word = lex_word(&line)).size;) {
        struct span rest = line;
        const struct span next = lex_word(&rest);
        uint64_t value;

        if (!is_event(word) || is_one_of(word, "insn: ilen: IPC:"))
            continue;
        if (span_find_byte(plain_event_name(span_take(word, word.size - 1)), ':'))
            return word; /* a tracepoint, whose text may hold anything */
        if (!next.size || looks_like_address(next, &value) ||
            find_padded_address(line) == next.data)
            found = word;
    }
    return found;
}

/* Returns what comes before the period. */
static struct span parse_without_time(struct span line, bool has_chain,
                                      struct perf_heading *heading)
{
    const struct span event = find_event(line);
    struct span before = line;

    if (event.size) {
        heading->event = span_take(event, event.size - 1);
        parse_after_event(span_between(span_end(event), span_end(line)), has_chain, heading);
        before = span_between(line.data, event.data);
    } else if (!has_chain) {
        cut_frame(&before, find_bare_address, heading);
        while (last_width(before) > PERF_ADDRESS_WIDTH) /* addr, weight and the like */
            cut_word(&before);
    }

    struct span task = before;

    /* Only its width tells a period from a thread's id. */
    if (last_width(before) >= PERF_PERIOD_WIDTH && is_count(cut_word(&task), &heading->period))
        return task;
    return before;
}

static bool is_cpu(struct span word)
{
    int64_t cpu;

    return lex_char(&word, '[') && lex_integer(&word, &cpu) && span_is(word, "]");
}

/* "TID" or "PID/TID". A task that has ended is -1. */
static bool is_task(struct span word, int64_t *tid)
{
    int64_t id;

    if (!lex_integer(&word, &id) || (lex_char(&word, '/') && !lex_integer(&word, &id)) || word.size)
        return false;
    *tid = id < 0 ? UNKNOWN : id;
    return true;
}

/* "COMMAND PID/TID [CPU] MISC" */
static void parse_task(struct span text, struct perf_heading *heading)
{
    struct span rest = text, word = cut_word(&rest), flags = word;

    lex_run(&flags, "KUHGgMESp");
    if (flags.size == 0)
        word = cut_word(&rest);
    if (is_cpu(word)) {
        text = rest;
        word = cut_word(&rest);
    }
    heading->command = span_trim(is_task(word, &heading->tid) ? rest : text);
}

bool perf_parse_heading(struct span line, bool has_chain, struct perf_heading *heading)
{
    *heading = (struct perf_heading){.tid = UNKNOWN, .period = UNKNOWN, .time = UNKNOWN};
    for (struct span rest = line, word; (word = lex_word(&rest)).size;) {
        if (is_time(word, &heading->time)) {
            parse_task(span_between(line.data, word.data), heading);
            parse_after_time(rest, has_chain, heading);
            return true;
        }
        if (span_starts(word, RECORD)) {
            heading->record = span_between(word.data, span_end(line));
            return true;
        }
    }
    parse_task(parse_without_time(line, has_chain, heading), heading);
    return heading->event.size || heading->frame.size || has_chain;
}

/* Leaves out the fields that follow a frame. */
static struct span up_to_object(struct span text)
{
    for (struct span rest = text, word; (word = lex_word(&rest)).size;) {
        if (word.size <= strlen("ilen:") && (is_one_of(word, "ilen: insn: IPC: ABI:1 ABI:2") ||
                                             (span_is(word, "=>") && perf_is_frame(rest)))) {
            text = span_between(text.data, word.data);
            break;
        }
    }
    text = span_trim(text);

    const char *close = span_find_last_byte(text, ')');
    const struct span ended = close ? span_between(text.data, close + 1) : text;
    struct span symbol = ended, object;

    return cut_parenthesised(&symbol, &object) &&
                   (lex_peek(object) == '/' || lex_peek(object) == '[')
               ? ended
               : text;
}

bool perf_is_frame(struct span line)
{
    return is_hex(lex_word(&line), &(uint64_t){0});
}

bool perf_parse_frame(struct span line, struct perf_frame *frame)
{
    *frame = (struct perf_frame){.line = UNKNOWN};
    if (!is_hex(lex_word(&line), &frame->address))
        return false;
    frame->symbol = up_to_object(line);
    frame->has_object = cut_parenthesised(&frame->symbol, &frame->object);
    frame->is_inlined = span_is(frame->object, "inlined");
    if (frame->is_inlined)
        frame->object.size = 0;
    frame->has_offset = cut_offset(&frame->symbol, &frame->offset);
    return true;
}

bool perf_parse_source(struct span line, struct perf_frame *frame)
{
    struct span remark;
    int64_t number;

    if (span_leading_spaces(line) != 2)
        return false;
    line = span_trim(line);
    frame->is_inlined |= cut_literal(&line, " (inlined)");
    cut_parenthesised(&line, &remark); /* a discriminator */
    /* Without debug information, it is "OBJECT[ADDRESS]" or "SYMBOL+OFFSET". */
    if (!cut_count(&line, ':', &number))
        return span_ends(line, "]") || span_ends(line, ":?") || cut_count(&line, '+', &number);
    if (!span_is(line, "??")) {
        frame->file = line;
        frame->line = number ? number : UNKNOWN;
    }
    return true;
}
