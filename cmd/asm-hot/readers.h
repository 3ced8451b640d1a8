/* The readers of printed reports, for format/walk.h. Their context is a struct consumer. */
#ifndef ASM_HOT_READERS_H
#define ASM_HOT_READERS_H

#include "io/input.h"

void read_perfasm(struct input *in, void *consumer);
void read_annotate(struct input *in, void *consumer);

#endif
