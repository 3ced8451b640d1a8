/* V8's .cpuprofile: a tree of calls, and the node that each sample fell in. */
#include "stack-cat/formats/formats.h"
#include "stack-cat/formats/json.h"

#include "text/lex.h"

#include <inttypes.h>

enum { NANOSECONDS_PER_US = 1000 };

struct v8_node {
    const json_object *object;
    uint32_t parent, frame; /* NO_ID for the root */
    int64_t samples;
};

struct v8_profile {
    struct recording *recording;
    struct names ids; /* numbers the nodes */
    struct v8_node *nodes;
    size_t capacity;
    struct buffer name;
};

static uint32_t find_node(const struct v8_profile *profile, const json_object *id)
{
    const int64_t key = count_of(id);

    return names_find(&profile->ids, KEY(key));
}

/* At the function's first line, unless `line` is known. NO_ID for the root. */
static uint32_t frame_of(struct v8_profile *profile, const json_object *node, int64_t line)
{
    const json_object *call = member(node, "callFrame") ? member(node, "callFrame") : node;
    const int64_t first_line = count_of(member(call, "lineNumber")) + 1;
    struct frame frame = {text_of(member(call, "functionName")), text_of(member(call, "url")),
                          .line = line > 0     ? line
                                  : first_line ? first_line
                                               : UNKNOWN};

    lex_literal(&frame.file, "file://");
    if (span_is(frame.function, "(root)"))
        return NO_ID;
    if (!frame.function.size) {
        profile->name.size = 0;
        put_format(&profile->name, "anonymous@%.*s:%" PRId64 ":%" PRId64,
                   SPAN_QUOTE(base_name(frame.file)), first_line,
                   count_of(member(call, "columnNumber")) + 1);
        frame.function = buffer_span(&profile->name);
    }
    return recording_frame(profile->recording, frame);
}

static void add_node(struct v8_profile *profile, const json_object *node, uint32_t parent)
{
    const int64_t id = count_of(member(node, "id"));
    const size_t count = profile->ids.count;

    if (id == UNKNOWN || names_add(&profile->ids, KEY(id)) != count) {
        recording_refuse(profile->recording, "a node has no id, or that of another");
        return;
    }
    RESERVE(profile->nodes, profile->capacity, count + 1);
    profile->nodes[count] = (struct v8_node){node, parent, .frame = frame_of(profile, node, 0)};
}

/* Children are listed by their ids, or nested in the old form; in a trace, nodes name a parent. */
static void read_tree(struct v8_profile *profile, const json_object *document)
{
    const json_object *nodes = member(document, "nodes");

    for (size_t i = 0; i < length_of(nodes); i++)
        add_node(profile, item(nodes, i), NO_ID);
    if (!nodes)
        add_node(profile, member(document, "head"), NO_ID);
    for (uint32_t node = 0; node < profile->ids.count; node++) {
        const json_object *object = profile->nodes[node].object;
        const json_object *children = member(object, "children");

        if (member(object, "parent"))
            profile->nodes[node].parent = find_node(profile, member(object, "parent"));
        for (size_t i = 0; i < length_of(children); i++) {
            const uint32_t child = find_node(profile, item(children, i));

            if (!nodes)
                add_node(profile, item(children, i), node);
            else if (child != NO_ID)
                profile->nodes[child].parent = node;
        }
    }
}

/* A sample's time since the start, from the one before it; in nanoseconds, or UNKNOWN. */
static int64_t time_of(const json_object *document, size_t sample, double *microseconds)
{
    const json_object *delta = item(member(document, "timeDeltas"), sample);
    const json_object *stamps = member(document, "timestamps");

    if (delta)
        *microseconds += json_object_get_double(delta);
    else if (item(stamps, sample))
        *microseconds =
            json_object_get_double(item(stamps, sample)) - json_object_get_double(item(stamps, 0));
    else
        return UNKNOWN;

    struct decimal time = {0};

    decimal_from_double(&time, *microseconds * NANOSECONDS_PER_US, 0);
    return time.units > 0 ? time.units : 0;
}

/* The nodes' hitCount disagrees with the samples, and stands in only where there are none. */
static void count_samples(struct v8_profile *profile, const json_object *document)
{
    struct recording *recording = profile->recording;
    const json_object *samples = member(document, "samples");
    const bool is_timed = recording->request->settings->window.is_given;
    double microseconds = 0;

    if (length_of(samples) && time_of(document, 0, &(double){0}) != UNKNOWN)
        recording->start_time = 0;
    for (size_t i = 0; i < length_of(samples); i++) {
        const uint32_t node = find_node(profile, item(samples, i));

        if (node == NO_ID && !recording->in->has_errors)
            input_error_at(recording->in, 0, "sample %zu is of a node that is missing", i + 1);
        if ((!is_timed || recording_keeps_time(recording, time_of(document, i, &microseconds))) &&
            node < profile->ids.count)
            profile->nodes[node].samples++;
    }
    for (size_t i = 0; !length_of(samples) && i < profile->ids.count; i++)
        profile->nodes[i].samples = count_of(member(profile->nodes[i].object, "hitCount"));
}

/* False if the callers go round in a circle. */
static bool add_stack(struct v8_profile *profile, const struct v8_node *node, uint32_t leaf,
                      int64_t samples)
{
    struct recording *recording = profile->recording;

    if (leaf != NO_ID)
        recording_push(recording, leaf);
    for (size_t steps = 0; node->parent != NO_ID; steps++) {
        if (steps == profile->ids.count)
            return recording_refuse(recording, "a node is its own caller");
        node = &profile->nodes[node->parent];
        if (node->frame != NO_ID)
            recording_push(recording, node->frame);
    }
    recording->costs[0] = samples;
    recording_add(recording, LEAF_FIRST);
    return true;
}

static double ticks_of(const json_object *position)
{
    const int64_t ticks = count_of(member(position, "ticks"));

    return ticks > 0 ? (double)ticks : 0;
}

/* A node's samples are spread over its lines in proportion to their ticks. */
static bool add_samples(struct v8_profile *profile, const struct v8_node *node)
{
    const json_object *positions = member(node->object, "positionTicks");
    double all = 0, so_far = 0;
    int64_t given = 0;

    for (size_t i = 0; i < length_of(positions); i++)
        all += ticks_of(item(positions, i));
    for (size_t i = 0; i < length_of(positions) && all > 0; i++) {
        const json_object *position = item(positions, i);
        const uint32_t leaf = frame_of(profile, node->object, count_of(member(position, "line")));
        struct decimal due = {node->samples, 0};

        so_far += ticks_of(position);
        if (so_far < all)
            decimal_from_double(&due, (double)node->samples * so_far / all, 0);
        if (!add_stack(profile, node, leaf, due.units - given))
            return false;
        given = due.units;
    }
    return all > 0 || add_stack(profile, node, node->frame, node->samples);
}

static void read_document(struct recording *recording, json_object *document)
{
    struct v8_profile profile = {.recording = recording};

    recording_event(recording, SPAN("samples"), SPAN("samples"));
    read_tree(&profile, document);
    count_samples(&profile, document);
    for (size_t i = 0; i < profile.ids.count; i++)
        if (profile.nodes[i].samples > 0 && !add_samples(&profile, &profile.nodes[i]))
            break;
    names_free(&profile.ids);
    free(profile.nodes);
    buffer_free(&profile.name);
}

void read_v8(struct recording *recording)
{
    read_json(recording, read_document);
}
