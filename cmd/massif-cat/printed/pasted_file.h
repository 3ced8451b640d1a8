/* A massif.out in a post. */
#ifndef MASSIF_CAT_PRINTED_PASTED_FILE_H
#define MASSIF_CAT_PRINTED_PASTED_FILE_H

#include "massif-cat/profile.h"

void read_pasted_profile(struct input *in, const struct heap_request *request);

/* In raw.c. An excerpt may start and end anywhere: that is a loss, and no error. */
void read_massif(struct input *in, const struct heap_request *request, bool is_excerpt);

#endif
