/* The readers of printed reports, for format/walk.h. Their context is a struct asm_request. */
#ifndef ASM_HOT_READERS_H
#define ASM_HOT_READERS_H

#include "io/input.h"

void read_perfasm(struct input *in, void *request);
void read_annotate(struct input *in, void *request);

#endif
