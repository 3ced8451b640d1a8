/* The listing of `dmtracedump -o`: the threads, and then every record. It is a whole trace. */
#ifndef DMT_CAT_PRINTED_LISTING_H
#define DMT_CAT_PRINTED_LISTING_H

#include "dmt-cat/profile.h"

void read_listing(struct input *in, const struct trace_request *request);

#endif
