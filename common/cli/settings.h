/* What the shared options chose. Each floor is handed the part that is about it. */
#ifndef CLI_SETTINGS_H
#define CLI_SETTINGS_H

#include "format/traverse.h"
#include "io/output.h"
#include "table/filter.h"
#include "table/rename.h"
#include "table/write/view.h"

struct settings {
    struct input_settings input;
    struct rename_settings names;
    struct stack_settings stacks;
    struct filter_settings filter;
    struct table_settings tables;
    const char *output; /* NULL for standard output */
    uint64_t jobs;      /* 0 for one per processor */
    int color;          /* enum color_choice */
    bool strict, quiet;
    bool wants_everything; /* a consumer asks for all views, and no word about those it lacks */
};

#endif
