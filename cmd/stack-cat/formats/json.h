/*
 * A profile that is one JSON document. A member that is missing, or of another type, reads as
 * empty; so does any member of NULL. Spans last as long as the document.
 */
#ifndef STACK_CAT_FORMATS_JSON_H
#define STACK_CAT_FORMATS_JSON_H

#include "stack-cat/recording.h"

#include <json-c/json_object.h>

/* Parses the input and calls `read` with it; or reports where it is malformed. */
void read_json(struct recording *recording,
               void (*read)(struct recording *recording, json_object *document));

json_object *member(const json_object *object, const char *key);
struct span text_of(json_object *value);

size_t length_of(const json_object *array);

/* NULL beyond the end. */
json_object *item(const json_object *array, size_t index);

/* UNKNOWN unless it is a whole number that is not negative. */
int64_t count_of(const json_object *value);

/* With the digits that the file has. */
bool decimal_of(json_object *value, struct decimal *number);

#endif
