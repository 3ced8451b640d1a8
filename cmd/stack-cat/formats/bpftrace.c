/* The maps that bpftrace prints: "@NAME[KEY, KEY]: VALUE", where a stack has a line a frame. */
#include "stack-cat/detect.h"
#include "stack-cat/formats/formats.h"

#include "perf/line.h"
#include "text/lex.h"
#include "text/suffix.h"

struct map_entry {
    struct buffer map, keys; /* the keys that are no stacks stand for the thread */
    bool is_open, has_stack;
};

/* "SYMBOL+OFFSET", or in the style of perf "ADDRESS SYMBOL+OFFSET (OBJECT)". */
static struct frame parse_frame(struct span text, struct buffer *scratch)
{
    struct frame frame = {text, .line = UNKNOWN};
    struct perf_frame parts;
    int64_t offset;

    (void)scratch;
    if (perf_parse_frame(text, &parts) && parts.symbol.size) {
        frame.function = parts.symbol;
        frame.object = parts.object;
    }
    cut_count(&frame.function, '+', &offset);
    return frame;
}

/* An empty key is a stack: one on the following lines, or one without frames. */
static void take_keys(struct map_entry *entry, struct span text)
{
    for (bool is_last = false; !is_last;) {
        is_last = !span_find_byte(text, ',');

        const struct span key = span_trim(lex_until(&text, ','));

        entry->has_stack |= !key.size;
        put_string(&entry->keys, entry->keys.size && key.size ? ", " : "");
        put_span(&entry->keys, key);
    }
}

static void end_entry(struct recording *recording, struct map_entry *entry, struct span value)
{
    const struct span map = entry->map.size ? buffer_span(&entry->map) : SPAN("samples");
    int64_t cost;

    entry->is_open = false;
    if (!entry->has_stack)
        return;
    if (!lex_integer(&value, &cost) || value.size) {
        input_loss(recording->in, recording->in->line, "left out a stack whose value is no sum");
        return;
    }

    const int column = recording_event(recording, map, SPAN("samples"));

    if (column == NO_COLUMN)
        return;
    recording_thread(recording, UNKNOWN, buffer_span(&entry->keys));
    recording->costs[column] = cost;
    recording_add(recording, LEAF_FIRST);
}

static void take_line(struct recording *recording, struct map_entry *entry, struct span line)
{
    struct span name;
    const bool is_first = lex_map_name(&line, &name);

    if (is_first) {
        if (entry->is_open)
            recording_refuse(recording, "the entry above has no end");
        buffer_set(&entry->map, name);
        entry->keys.size = recording->depth = 0;
        entry->is_open = true;
        entry->has_stack = false;
    }
    if (span_is(line, "[...]") || span_is(line, "...") || span_starts(line, "Lost ")) {
        input_loss(recording->in, recording->in->line, "entries or frames are missing here");
    } else if (!entry->is_open) {
        if (span_starts(line, "]:"))
            input_loss(recording->in, recording->in->line, "left out an entry without its start");
    } else if (is_first || lex_peek(line) == ',' || lex_peek(line) == ']') {
        const char *end = span_find_last(line, "]:");

        take_keys(entry, end ? span_between(line.data, end) : line);
        if (end)
            end_entry(recording, entry, span_trim(span_between(end + 2, span_end(line))));
    } else {
        recording_push(recording, recording_frame_of(recording, line, parse_frame));
    }
}

void read_bpftrace(struct recording *recording)
{
    struct map_entry entry = {0};

    for (struct span line; input_line(recording->in, &line);)
        if (span_trim(line).size)
            take_line(recording, &entry, span_trim(line));
    if (entry.is_open)
        recording_refuse(recording, "the text is cut off inside an entry");
    buffer_free(&entry.map);
    buffer_free(&entry.keys);
}
