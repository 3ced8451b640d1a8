/* speedscope's JSON: profiles of samples or of events, over one table of frames. */
#include "stack-cat/formats/formats.h"
#include "stack-cat/formats/json.h"

struct speedscope {
    struct recording *recording;
    uint32_t *frames; /* by index */
    size_t frame_count;
    /* Of the profile at hand. */
    size_t column;
    int decimals;
};

static void add_stack(struct speedscope *file, struct decimal cost)
{
    recording_set_cost(file->recording, file->column, cost);
    recording_add(file->recording, ROOT_FIRST);
}

static bool is_frame(const struct speedscope *file, const json_object *index)
{
    return (uint64_t)count_of(index) < file->frame_count;
}

/* These two return what is wrong with the item at `*at`, or NULL. */
static const char *read_samples(struct speedscope *file, const json_object *profile, size_t *at)
{
    const json_object *samples = member(profile, "samples"), *weights = member(profile, "weights");

    for (; *at < length_of(samples); ++*at) {
        const json_object *stack = item(samples, *at);
        struct decimal weight;

        if (!decimal_of(item(weights, *at), &weight))
            return "a sample has no weight";
        for (size_t i = 0; i < length_of(stack); i++) {
            if (!is_frame(file, item(stack, i)))
                return "a sample's frame is not in the table of frames";
            recording_push(file->recording, file->frames[count_of(item(stack, i))]);
        }
        add_stack(file, without_noise(weight, file->decimals));
    }
    return *at < length_of(weights) ? "a weight has no sample" : NULL;
}

static const char *read_events(struct speedscope *file, const json_object *profile, size_t *at)
{
    const json_object *events = member(profile, "events");
    struct recording *recording = file->recording;
    struct decimal last = {0};

    for (; *at < length_of(events); ++*at) {
        const json_object *event = item(events, *at), *index = member(event, "frame");
        const struct span type = text_of(member(event, "type"));
        const size_t depth = recording->depth;
        struct decimal now, elapsed = {-last.units, last.scale};

        if (!is_frame(file, index) || !decimal_of(member(event, "at"), &now))
            return "an event lacks its frame or its time";
        last = without_noise(now, file->decimals);
        if (depth && (!decimal_add(&elapsed, last) || elapsed.units < 0))
            return "an event is earlier than the one before it";
        if (depth && elapsed.units)
            add_stack(file, elapsed);
        recording->depth = depth; /* the open frames are still there */
        if (span_is(type, "O"))
            recording_push(recording, file->frames[count_of(index)]);
        else if (depth && recording->stack[depth - 1] == file->frames[count_of(index)])
            recording->depth--;
        else
            return "an event closes a frame that is not the innermost";
    }
    return recording->depth ? "a frame is never closed" : NULL;
}

static void read_profile(struct speedscope *file, const json_object *profile, size_t number)
{
    struct recording *recording = file->recording;
    const struct span type = text_of(member(profile, "type"));
    struct span unit = text_of(member(profile, "unit"));
    size_t at = 0;

    if (!unit.size || span_is(unit, "none"))
        unit = SPAN("samples");

    const int column = recording_event(recording, unit, unit);

    if (column == NO_COLUMN)
        return;
    file->column = (size_t)column;
    file->decimals = span_is(unit, "seconds")                                        ? 9
                     : span_is(unit, "microseconds") || span_is(unit, "nanoseconds") ? 3
                                                                                     : 6;
    recording_thread(recording, UNKNOWN, text_of(member(profile, "name")));

    const char *fault = span_is(type, "sampled")   ? read_samples(file, profile, &at)
                        : span_is(type, "evented") ? read_events(file, profile, &at)
                                                   : "its type is neither sampled nor evented";

    recording->depth = 0;
    if (fault)
        input_error_at(recording->in, 0, "profile %zu, item %zu: %s", number, at + 1, fault);
}

static void read_document(struct recording *recording, json_object *document)
{
    const json_object *frames = member(member(document, "shared"), "frames");
    const json_object *profiles = member(document, "profiles");
    struct speedscope file = {recording, ecalloc(length_of(frames), sizeof(uint32_t)),
                              .frame_count = length_of(frames)};

    recording_state(recording, "name", text_of(member(document, "name")));
    recording_state(recording, "creator", text_of(member(document, "exporter")));
    for (size_t i = 0; i < file.frame_count; i++) {
        const json_object *frame = item(frames, i);

        file.frames[i] =
            recording_frame(recording, (struct frame){text_of(member(frame, "name")),
                                                      text_of(member(frame, "file")),
                                                      .line = count_of(member(frame, "line"))});
    }
    for (size_t i = 0; i < length_of(profiles); i++)
        read_profile(&file, item(profiles, i), i + 1);
    free(file.frames);
}

void read_speedscope(struct recording *recording)
{
    read_json(recording, read_document);
}
