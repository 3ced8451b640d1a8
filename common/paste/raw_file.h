/* A profiler's own file, pasted into a post or a log. */
#ifndef PASTE_RAW_FILE_H
#define PASTE_RAW_FILE_H

#include "io/input.h"
#include "paste/grammar.h"

/*
 * Has `read` read the lines of the input that the grammar knows, without their margin. A line of a
 * weak kind counts only while no other text has come since one of a sure kind.
 */
void read_pasted_file(struct input *in, const struct paste_grammar *grammar,
                      void (*read)(struct input *in, const void *context), const void *context);

#endif
