/* pprof's format: the protocol buffer perftools.profiles.Profile, gzipped. */
#include "prof-export/writers.h"

#include "io/output.h"
#include "text/escape.h"
#include "text/pprof.h"

/* Places in the string table. */
enum { TEXT_EMPTY, TEXT_TYPE, TEXT_UNIT, TEXT_TITLE, FIRST_NAME };

enum { ONLY_MAPPING = 1 };

static void put_number_field(struct buffer *out, unsigned field, uint64_t value)
{
    put_varint(out, field << WIRE_TYPE_BITS | WIRE_VARINT);
    put_varint(out, value);
}

/* Moves a message, a string or a packed list out of `content`. */
static void put_sized_field(struct buffer *out, unsigned field, struct buffer *content)
{
    put_varint(out, field << WIRE_TYPE_BITS | WIRE_SIZED);
    put_varint(out, content->size);
    put_span(out, buffer_span(content));
    content->size = 0;
}

/* Strings must be UTF-8, and pprof prints them on a terminal as they are. */
static void put_text(struct buffer *out, struct span text, struct buffer *scratch)
{
    put_escaped(scratch, text, ESCAPE_TERMINAL);
    put_sized_field(out, PROFILE_STRING_TABLE, scratch);
}

static void put_head(struct buffer *out, const struct document *document)
{
    const struct whole_measure *whole = &document->whole;
    struct buffer message = {0};

    put_text(out, SPAN(""), &message);
    put_text(out, span_of(whole->name), &message);
    put_text(out, span_of(whole->unit ? whole->unit : "count"), &message);
    put_text(out, span_of(document->title), &message);

    put_number_field(&message, VALUE_TYPE_TYPE, TEXT_TYPE);
    put_number_field(&message, VALUE_TYPE_UNIT, TEXT_UNIT);
    put_sized_field(out, PROFILE_SAMPLE_TYPE, &message);

    /* Told that the names are there, pprof does not look for an executable. */
    put_number_field(&message, MAPPING_ID, ONLY_MAPPING);
    put_number_field(&message, MAPPING_FILENAME, TEXT_TITLE);
    put_number_field(&message, MAPPING_HAS_FUNCTIONS, true);
    if (document->has_locations) {
        put_number_field(&message, MAPPING_HAS_FILENAMES, true);
        put_number_field(&message, MAPPING_HAS_LINE_NUMBERS, true);
    }
    put_sized_field(out, PROFILE_MAPPING, &message);
    buffer_free(&message);
}

/* The functions that have been written, and the names of them and their files. */
struct pprof_functions {
    struct names names;
    struct pairs keys;
    struct buffer message;
};

static uint32_t place_of(struct buffer *out, struct pprof_functions *functions, struct span text)
{
    const size_t count = functions->names.count;
    const uint32_t id = names_add(&functions->names, text);

    if (id == count)
        put_text(out, text, &functions->message);
    return FIRST_NAME + id;
}

static uint64_t function_id(struct buffer *out, struct pprof_functions *functions,
                            const struct frame *frame)
{
    const uint32_t name = place_of(out, functions, frame->function);
    const uint32_t file = frame->file.size ? place_of(out, functions, frame->file) : TEXT_EMPTY;
    const size_t count = functions->keys.count;
    const uint64_t id = pairs_add(&functions->keys, name, file) + 1ULL;

    if (id > count) {
        put_number_field(&functions->message, FUNCTION_ID, id);
        put_number_field(&functions->message, FUNCTION_NAME, name);
        if (file)
            put_number_field(&functions->message, FUNCTION_FILENAME, file);
        put_sized_field(out, PROFILE_FUNCTION, &functions->message);
    }
    return id;
}

/* Each frame is a location. Those count from 1, as functions do. */
static void put_frames(struct buffer *out, const struct call_tree *tree, bool are_located)
{
    struct pprof_functions functions = {0};
    struct buffer message = {0}, line = {0};

    for (uint64_t i = 0; i < tree->frame_count; i++) {
        const struct frame frame = frame_of_text(tree->frames[i], are_located);

        put_number_field(&line, LINE_FUNCTION_ID, function_id(out, &functions, &frame));
        if (frame.line > 0)
            put_number_field(&line, LINE_LINE, (uint64_t)frame.line);
        put_number_field(&message, LOCATION_ID, i + 1);
        put_number_field(&message, LOCATION_MAPPING_ID, ONLY_MAPPING);
        put_sized_field(&message, LOCATION_LINE, &line);
        put_sized_field(out, PROFILE_LOCATION, &message);
    }
    buffer_free(&message);
    buffer_free(&line);
    names_free(&functions.names);
    pairs_free(&functions.keys);
    buffer_free(&functions.message);
}

static void put_samples(struct buffer *out, const struct call_tree *tree, int64_t factor)
{
    uint32_t *path = ecalloc(tree->height, sizeof *path);
    struct buffer message = {0}, locations = {0};

    for (const struct branch *branch = tree->branches; branch < tree->branches + tree->count;
         branch++) {
        path[branch->depth] = branch->frame + 1;
        if (!branch->self)
            continue;
        for (uint32_t depth = branch->depth + 1; depth-- > 0;) /* the leaf comes first */
            put_varint(&locations, path[depth]);
        put_sized_field(&message, SAMPLE_LOCATION_ID, &locations);
        put_number_field(&message, SAMPLE_VALUE, (uint64_t)(branch->self * factor));
        put_sized_field(out, PROFILE_SAMPLE, &message);
    }
    buffer_free(&message);
    buffer_free(&locations);
    free(path);
}

void write_pprof(const struct document *document)
{
    output_use_gzip();
    put_head(output(), document);
    put_frames(output(), document->tree, document->has_locations);
    put_samples(output(), document->tree, document->whole.factor);
}
