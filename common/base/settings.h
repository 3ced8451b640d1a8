/* What the shared options chose. Written while the command line is parsed, read-only after. */
#ifndef BASE_SETTINGS_H
#define BASE_SETTINGS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum table_format { AS_DEFAULT, AS_TSV, AS_TERMINAL, AS_CSV, AS_JSONL, AS_MARKDOWN };
enum color_choice { COLOR_AUTO, COLOR_ALWAYS, COLOR_NEVER };

enum { MOST_VIEWS = 16 };

/* One --where COL=RE. */
struct condition {
    char *column;
    struct pattern *pattern;
    struct condition *next;
};

struct settings {
    const char *program; /* the name that messages start with */

    const struct view *views[MOST_VIEWS]; /* in the order asked for; the default if none was */
    size_t view_count;
    int format; /* enum table_format */
    bool report;
    bool no_header;
    uint64_t top; /* UINT64_MAX for all rows */

    struct pattern *match, *exclude, *hide, *member; /* NULL when not given */
    struct condition *conditions;
    double min_share;   /* percent */
    uint64_t max_depth; /* of stacks; 0 for any */

    const char *columns; /* names for TSV without a header, or NULL */
    const char *output;  /* NULL for standard output */
    uint64_t jobs;       /* 0 for one per processor */
    int color;           /* enum color_choice */
    bool strict, quiet;
    bool head_only; /* completion reads just the start of each input */
};

extern struct settings settings;

#endif
