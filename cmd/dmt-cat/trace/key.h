/* A trace's key: the text from "*version" to "*end" that names its threads and methods. */
#ifndef DMT_CAT_TRACE_KEY_H
#define DMT_CAT_TRACE_KEY_H

#include "dmt-cat/profile.h"

struct trace_key {
    enum trace_clock clock; /* of a record's first time */
    int64_t records;        /* UNKNOWN if it does not say */
};

/* Reads a whole key from the profile's input. False after an error. */
bool key_read(struct trace_key *key, struct trace *profile);

/* Declares the method on one line of "*methods". False if it is not such a line. */
bool key_declare_method(struct trace *profile, struct span line);

#endif
