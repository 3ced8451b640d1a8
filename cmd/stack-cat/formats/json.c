#include "stack-cat/formats/json.h"

#include "text/lex.h"

#include <errno.h>
#include <json-c/json_tokener.h>

/* A profile is often one line, so its place is given in bytes. */
static void report_fault(struct input *in, enum json_tokener_error fault)
{
    if (fault == json_tokener_continue && input_offset(in) > LIMIT_JSON_BYTES)
        input_error(in, BEYOND_JSON_SIZE_LIMIT);
    else if (fault == json_tokener_continue)
        input_error(in, "the JSON is cut off");
    else if (fault == json_tokener_error_depth)
        input_error(in, BEYOND_JSON_DEPTH_LIMIT);
    else
        input_error(in, "bad JSON: %s", json_tokener_error_desc(fault));
}

static json_object *parse(struct input *in)
{
    json_tokener *tokener = memory_checked(json_tokener_new_ex(LIMIT_JSON_DEPTH));
    enum json_tokener_error fault = json_tokener_continue;
    json_object *document = NULL;

    for (struct span block; fault == json_tokener_continue &&
                            input_offset(in) <= LIMIT_JSON_BYTES &&
                            (block = input_peek(in, 1)).size;) {
        errno = 0;
        document = json_tokener_parse_ex(tokener, block.data, (int)block.size);
        memory_checked(errno == ENOMEM ? NULL : tokener); /* json-c would go on without */
        fault = json_tokener_get_error(tokener);
        input_skip(in, fault == json_tokener_continue ? block.size
                                                      : json_tokener_get_parse_end(tokener));
    }
    json_tokener_free(tokener);
    if (fault != json_tokener_success)
        report_fault(in, fault);
    return document;
}

static void demand_end(struct input *in)
{
    for (struct span block; (block = input_peek(in, 1)).size;) {
        input_skip(in, lex_run(&block, " \t\r\n").size);
        if (block.size) {
            input_error(in, "more follows the JSON; give each profile a file of its own");
            return;
        }
    }
}

void read_json(struct recording *recording,
               void (*read)(struct recording *recording, json_object *document))
{
    json_object *document = parse(recording->in);

    if (!document)
        return;
    read(recording, document);
    json_object_put(document);
    demand_end(recording->in);
}

json_object *member(const json_object *object, const char *key)
{
    return json_object_object_get(object, key);
}

struct span text_of(json_object *value)
{
    if (!json_object_is_type(value, json_type_string))
        return SPAN("");
    return (struct span){json_object_get_string(value), (size_t)json_object_get_string_len(value)};
}

size_t length_of(const json_object *array)
{
    return json_object_is_type(array, json_type_array) ? json_object_array_length(array) : 0;
}

json_object *item(const json_object *array, size_t index)
{
    return index < length_of(array) ? json_object_array_get_idx(array, index) : NULL;
}

/* json-c gives the nearest limit for a number beyond them. */
static bool is_integer(const json_object *value)
{
    return json_object_is_type(value, json_type_int) &&
           count_magnitude(json_object_get_int64(value)) < INT64_MAX;
}

int64_t count_of(const json_object *value)
{
    return is_integer(value) && json_object_get_int64(value) >= 0 ? json_object_get_int64(value)
                                                                  : UNKNOWN;
}

bool decimal_of(json_object *value, struct decimal *number)
{
    const char *spelling =
        json_object_is_type(value, json_type_double) ? json_object_get_userdata(value) : NULL;
    struct span digits = span_of(spelling ? spelling : "");

    if (!is_integer(value))
        return lex_scientific(&digits, number) && !digits.size;
    *number = (struct decimal){json_object_get_int64(value), 0};
    return true;
}
