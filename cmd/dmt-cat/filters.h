/* The file of --filters: named sets of keys, each of which opens and closes a window of time. */
#ifndef DMT_CAT_FILTERS_H
#define DMT_CAT_FILTERS_H

#include "collections/names.h"

/* [+]START[,STOP] */
struct filter_key {
    uint32_t filter;
    uint32_t start, stop; /* terms */
    bool is_waiting;
};

/* Starts zeroed. */
struct filters {
    struct names names;
    struct names terms; /* "a.Class" or "a.Class.method()", with dots for slashes */
    struct filter_key *keys;
    size_t key_count, key_capacity;
};

/* False after an error. Either way, the caller frees the filters. */
bool filters_read(struct filters *filters, const char *path);
void filters_free(struct filters *filters);

#endif
