/* A profiler's own file, pasted into a post or a log. */
#ifndef PASTE_RAW_FILE_H
#define PASTE_RAW_FILE_H

#include "io/input.h"
#include "paste/grammar.h"

struct pasted_file {
    /* A line of a weak kind counts only while no other text has come since one of a sure kind. */
    struct paste_grammar grammar;
    unsigned openings;  /* the kinds with which another excerpt may start */
    const char *border; /* a line that `read` takes for the start of another file, or "" */
    void (*read)(struct input *in, const void *context);
};

/* Calls format->read on the lines that the grammar knows, without their margin. */
void read_pasted_file(struct input *in, const struct pasted_file *format, const void *context);

#endif
