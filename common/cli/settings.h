/* What the shared options chose. Each floor is handed the part that is about it. */
#ifndef CLI_SETTINGS_H
#define CLI_SETTINGS_H

#include "format/traverse.h"
#include "io/files/source_file.h"
#include "io/output.h"
#include "table/filter.h"
#include "table/frames.h"
#include "table/rename.h"
#include "table/write/view.h"

/* --time, in nanoseconds of the wall clock from the recording's start. The end is outside. */
struct time_window {
    int64_t start, end; /* INT64_MAX for no end */
    bool is_given;
};

struct settings {
    struct input_settings input;
    struct rename_settings names;
    struct stack_settings stacks;
    struct time_window window;
    struct filter_settings filter;
    struct table_settings tables;
    struct include_folder *includes; /* in the order given */
    const char *output;              /* NULL for standard output */
    uint64_t jobs;                   /* 0 for one per processor */
    int color;                       /* enum color_choice */
    bool strict, quiet;
    bool wants_everything; /* a consumer asks for the views, by default all, that the input has */
};

#endif
