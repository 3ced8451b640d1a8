/*
 * pprof's protocol buffer. Its parts refer to each other and come in any order, so a first pass
 * finds them, and a second reads the samples.
 */
#include "stack-cat/formats/formats.h"

#include "text/lex.h"
#include "text/number.h"
#include "text/pattern.h"
#include "text/pprof.h"

/* The messages of one kind, by the id that is their first field. */
struct pprof_table {
    struct names ids;
    struct pprof_entry {
        struct span message;
        size_t first_frame, frame_count; /* of a location, once a sample has had it */
    } * entries;
    size_t capacity;
};

struct pprof_frame {
    uint32_t id;
    bool is_dropped;
};

struct pprof {
    struct recording *recording;
    struct span bytes; /* up to the first field that is cut off */
    struct span *strings;
    size_t string_count, string_capacity;
    struct pprof_table mappings, locations, functions;
    struct pprof_frame *frames; /* those of a location are together, the innermost first */
    size_t frame_count, frame_capacity;
    size_t default_type; /* its values go first */
    struct pattern *drop, *keep;
    const char *fault; /* in the sample at hand */
    struct buffer scratch;
};

/* Takes all up to and including the next field with this number. */
static bool next_field(struct span *message, uint64_t number, struct wire_field *field)
{
    while (protobuf_field(message, field))
        if (field->number == number)
            return true;
    return false;
}

static uint64_t number_in(struct span message, uint64_t number)
{
    struct wire_field field;

    return next_field(&message, number, &field) ? field.value : 0;
}

static struct span string_in(struct pprof *profile, struct span message, uint64_t number)
{
    const uint64_t index = number_in(message, number);

    if (index < profile->string_count)
        return profile->strings[index];
    profile->fault = "a name is missing from the table of strings";
    return SPAN("");
}

static void add_entry(struct pprof *profile, struct pprof_table *table, struct span message)
{
    const uint64_t id = number_in(message, 1);
    const size_t count = table->ids.count;

    RESERVE(table->entries, table->capacity, count + 1);
    if (names_add(&table->ids, KEY(id)) == count)
        table->entries[count] = (struct pprof_entry){.message = message};
    else
        profile->fault = "an id is used twice, as when two profiles are joined with cat";
}

static struct pprof_entry *find_entry(const struct pprof_table *table, uint64_t id)
{
    const uint32_t index = names_find(&table->ids, KEY(id));

    return index == NO_ID ? NULL : &table->entries[index];
}

static void free_table(struct pprof_table *table)
{
    names_free(&table->ids);
    free(table->entries);
}

static void find_parts(struct pprof *profile)
{
    struct span rest = profile->bytes;

    for (struct wire_field field; protobuf_field(&rest, &field);) {
        if (field.number == PROFILE_STRING_TABLE) {
            RESERVE(profile->strings, profile->string_capacity, profile->string_count + 1);
            profile->strings[profile->string_count++] = field.bytes;
        } else if (field.number == PROFILE_MAPPING) {
            add_entry(profile, &profile->mappings, field.bytes);
        } else if (field.number == PROFILE_LOCATION) {
            add_entry(profile, &profile->locations, field.bytes);
        } else if (field.number == PROFILE_FUNCTION) {
            add_entry(profile, &profile->functions, field.bytes);
        }
    }
    profile->bytes.size -= rest.size;
    if (rest.size && !input_is_broken(profile->recording->in))
        input_error_at(profile->recording->in, 0, "byte %zu: the profile is damaged or cut off",
                       profile->bytes.size);
}

/* "cpu_ns" and "alloc_space_bytes", but "samples" and "bytes". */
static struct span column_name(struct pprof *profile, struct span value_type)
{
    static const char *const short_forms[][2] = {
        {"nanoseconds", "ns"}, {"microseconds", "us"}, {"milliseconds", "ms"}, {"seconds", "s"}};
    const struct span type = string_in(profile, value_type, VALUE_TYPE_TYPE);
    const struct span word = string_in(profile, value_type, VALUE_TYPE_UNIT);
    const char *underscore = span_find_last_byte(type, '_');
    const struct span ending = underscore ? span_between(underscore + 1, span_end(type)) : type;
    struct span unit = word;

    for (size_t i = 0; i < COUNT_OF(short_forms); i++)
        if (span_is(word, short_forms[i][0]))
            unit = span_of(short_forms[i][1]);
    if (!word.size || span_is(word, "count") || span_equal(ending, word) ||
        span_equal(ending, unit))
        return type.size ? type : SPAN("samples");
    buffer_set(&profile->scratch, type);
    put_string(&profile->scratch, type.size ? "_" : "");
    put_span(&profile->scratch, unit);
    return buffer_span(&profile->scratch);
}

static size_t column_of(const struct pprof *profile, size_t type)
{
    return type == profile->default_type ? 0 : type + (type < profile->default_type);
}

/* The default type is the one that the profile names, else the last. */
static void add_events(struct pprof *profile)
{
    const struct span named = string_in(profile, profile->bytes, PROFILE_DEFAULT_SAMPLE_TYPE);
    struct span rest = profile->bytes;
    struct wire_field type;
    bool is_found = false;

    for (size_t i = 0; !is_found && next_field(&rest, PROFILE_SAMPLE_TYPE, &type); i++) {
        profile->default_type = i;
        is_found = named.size && span_equal(named, string_in(profile, type.bytes, VALUE_TYPE_TYPE));
    }
    rest = profile->bytes;
    for (size_t i = 0; next_field(&rest, PROFILE_SAMPLE_TYPE, &type); i++) {
        const struct span name = column_name(profile, type.bytes);

        if (!recording_insert_event(profile->recording, i == profile->default_type ? 0 : i, name,
                                    name))
            profile->fault = BEYOND_EVENT_LIMIT;
    }
}

static struct pattern *compile_frames(struct pprof *profile, uint64_t field)
{
    const struct span text = string_in(profile, profile->bytes, field);

    if (!text.size)
        return NULL;
    profile->scratch.size = 0;
    put_format(&profile->scratch, "^(?:%.*s)$", (int)text.size, text.data);

    struct pattern *pattern = pattern_from_input(buffer_string(&profile->scratch));

    if (!pattern)
        input_note(profile->recording->in, 0, "its pattern of frames to drop or keep is not valid");
    return pattern;
}

/* The patterns see a name without its arguments. */
static bool is_dropped(const struct pprof *profile, struct span name)
{
    lex_char(&name, '.');
    for (struct span rest = name; profile->drop && rest.size;) {
        if (lex_literal(&rest, "(anonymous namespace)") || lex_literal(&rest, "operator()"))
            continue;
        if (lex_peek(rest) == '(') {
            name.size -= rest.size;
            break;
        }
        lex_take(&rest, 1);
    }
    return profile->drop && pattern_matches(profile->drop, name) &&
           !(profile->keep && pattern_matches(profile->keep, name));
}

static void add_frame(struct pprof *profile, struct frame frame, uint64_t address)
{
    const bool drops = frame.function.size && is_dropped(profile, frame.function);

    if (!frame.function.size) {
        profile->scratch.size = 0;
        put_address(&profile->scratch, address);
        frame.function = buffer_span(&profile->scratch);
    }
    RESERVE(profile->frames, profile->frame_capacity, profile->frame_count + 1);
    profile->frames[profile->frame_count++] =
        (struct pprof_frame){recording_frame(profile->recording, frame), drops};
}

static struct frame frame_of_line(struct pprof *profile, struct span line, struct span object)
{
    const struct pprof_entry *function =
        find_entry(&profile->functions, number_in(line, LINE_FUNCTION_ID));
    const struct span message = function ? function->message : SPAN("");
    const int64_t number = (int64_t)number_in(line, LINE_LINE);

    if (!function)
        profile->fault = "a function is missing";
    return (struct frame){
        string_in(profile, message,
                  number_in(message, FUNCTION_NAME) ? FUNCTION_NAME : FUNCTION_SYSTEM_NAME),
        string_in(profile, message, FUNCTION_FILENAME), object, number > 0 ? number : UNKNOWN};
}

static void describe_location(struct pprof *profile, struct pprof_entry *location)
{
    struct span rest = location->message;
    const struct pprof_entry *mapping =
        find_entry(&profile->mappings, number_in(rest, LOCATION_MAPPING_ID));
    const struct span object =
        mapping ? string_in(profile, mapping->message, MAPPING_FILENAME) : SPAN("");
    const uint64_t address = number_in(rest, LOCATION_ADDRESS);

    location->first_frame = profile->frame_count;
    for (struct wire_field line; next_field(&rest, LOCATION_LINE, &line);)
        add_frame(profile, frame_of_line(profile, line.bytes, object), address);
    if (profile->frame_count == location->first_frame)
        add_frame(profile, (struct frame){.object = object, .line = UNKNOWN}, address);
    if (profile->fault)
        profile->frame_count = location->first_frame;
    location->frame_count = profile->frame_count - location->first_frame;
}

/* A dropped frame goes with all its callees, unless no ordinary frame is among its callers. */
static void push_stack(struct pprof *profile, struct span sample)
{
    struct recording *recording = profile->recording;
    size_t after_dropped = 0, cut = 0;
    uint64_t id;

    for (struct wire_field ids; next_field(&sample, SAMPLE_LOCATION_ID, &ids);) {
        while (!profile->fault && recording->depth <= LIMIT_FRAMES &&
               protobuf_varint(&ids.bytes, &id)) {
            struct pprof_entry *location = find_entry(&profile->locations, id);

            if (!location)
                profile->fault = "a location is missing";
            else if (!location->frame_count)
                describe_location(profile, location);
            for (size_t i = 0; location && i < location->frame_count; i++) {
                const struct pprof_frame frame = profile->frames[location->first_frame + i];

                recording_push(recording, frame.id);
                if (frame.is_dropped)
                    after_dropped = recording->depth;
                else
                    cut = after_dropped;
            }
        }
    }
    if (cut && recording->depth <= LIMIT_FRAMES) {
        recording->depth -= cut;
        memmove(recording->stack, recording->stack + cut, recording->depth * sizeof(uint32_t));
    }
}

static void set_costs(struct pprof *profile, struct span sample)
{
    struct recording *recording = profile->recording;
    size_t count = 0;
    uint64_t value;

    for (struct wire_field values; next_field(&sample, SAMPLE_VALUE, &values);)
        for (; protobuf_varint(&values.bytes, &value); count++)
            if (count < recording->event_count)
                recording->costs[column_of(profile, count)] = (int64_t)value;
    if (count != recording->event_count || sample.size || !count)
        profile->fault = "it does not have one value for each type";
}

static void set_thread(struct pprof *profile, struct span sample)
{
    struct span name = SPAN("");
    int64_t tid = UNKNOWN;

    for (struct wire_field label; next_field(&sample, SAMPLE_LABEL, &label);) {
        const struct span key = string_in(profile, label.bytes, LABEL_KEY);
        struct span text = string_in(profile, label.bytes, LABEL_STR);

        if (is_one_of(key, "thread_name thread threadName") || span_is(key, "thread name"))
            name = text;
        if ((is_one_of(key, "thread_id tid") || span_is(key, "thread id")) && !text.size)
            tid = (int64_t)number_in(label.bytes, LABEL_NUM);
        else if (is_one_of(key, "thread_id tid") || span_is(key, "thread id"))
            lex_count(&text, &tid);
    }
    recording_thread(profile->recording, tid, name);
}

static void read_samples(struct pprof *profile)
{
    struct recording *recording = profile->recording;
    struct span rest = profile->bytes;

    for (struct wire_field sample; next_field(&rest, PROFILE_SAMPLE, &sample);) {
        profile->fault = NULL;
        recording->depth = 0;
        set_costs(profile, sample.bytes);
        set_thread(profile, sample.bytes);
        push_stack(profile, sample.bytes);
        if (!profile->fault)
            recording_add(recording, LEAF_FIRST);
        else if (!recording->in->has_errors)
            input_error_at(recording->in, 0, "byte %td: a sample cannot be read: %s",
                           sample.bytes.data - profile->bytes.data, profile->fault);
    }
}

void read_pprof(struct recording *recording)
{
    struct buffer bytes = {0};

    input_copy(recording->in, &bytes);

    struct pprof profile = {recording, .bytes = buffer_span(&bytes)};

    find_parts(&profile);
    add_events(&profile);
    profile.drop = compile_frames(&profile, PROFILE_DROP_FRAMES);
    profile.keep = compile_frames(&profile, PROFILE_KEEP_FRAMES);
    if (profile.fault)
        recording_refuse(recording, profile.fault);
    else
        read_samples(&profile);
    pattern_free(profile.drop);
    pattern_free(profile.keep);
    free_table(&profile.mappings);
    free_table(&profile.locations);
    free_table(&profile.functions);
    free(profile.strings);
    free(profile.frames);
    buffer_free(&profile.scratch);
    buffer_free(&bytes);
}
