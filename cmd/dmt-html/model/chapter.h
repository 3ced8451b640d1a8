/* One profile on the page: its tables, and its threads or snapshots. */
#ifndef DMT_HTML_MODEL_CHAPTER_H
#define DMT_HTML_MODEL_CHAPTER_H

#include "dmt-html/model/code.h"
#include "dmt-html/model/runs.h"
#include "dmt-html/model/scope.h"
#include "draw/flame.h"

/* Between the two files in the name of a comparison. */
#define ARROW " \xe2\x86\x92 "

struct chapter {
    struct span source, benchmark;
    char prefix[24];      /* of its anchors; "" in the first chapter */
    struct slice *slices; /* the tables that belong to no scope */
    size_t slice_count, slice_capacity;

    enum { UNDIVIDED, BY_THREAD, BY_SNAPSHOT } division;
    struct names labels;        /* of the scopes; the first is "" */
    struct page_scope **scopes; /* by label */
    size_t scope_capacity;
    bool is_comparison; /* its scope is the new side's, and is there for the views alone */

    struct run_chart runs;

    /* These are set by chapter_finish. */
    struct page_scope *first;   /* that the page opens with; a snapshot may be set before */
    struct page_scope **chosen; /* those that a reader can choose, in order; or just `first` */
    size_t chosen_count;
    const struct slice *of[TABLE_KIND_COUNT]; /* the first of each kind that has a section */
    bool is_trace;                            /* of Android methods */
    bool looks_sampled;                       /* a trace whose calls were not counted */
    bool has_timeline;                        /* not one snapshot, or an xtree's measures */
    struct names more_functions;              /* that `first` lacks, and other scopes have */
    struct code_map code;

    struct flame_names flame_names;
    struct buffer anchor;
};

/* The spans are borrowed. */
struct chapter *chapter_open(struct span source, struct span benchmark);
void chapter_close(struct chapter *chapter);

/* These two add what is new. */
struct page_scope *chapter_scope(struct chapter *chapter, struct span label);
struct slice *chapter_slice(struct chapter *chapter, const struct sheet *sheet);

/* After its last row. Of its threads or snapshots, only so many can be chosen. */
void chapter_finish(struct chapter *chapter, const struct settings *settings, size_t most_scopes);

/* The scope with this label if it can be chosen, else NULL. */
struct page_scope *chapter_find_scope(const struct chapter *chapter, struct cell label);

/* The N of #mN, which is the same in every scope; NO_ID if none has the function. */
uint32_t chapter_number(const struct chapter *chapter, struct function_name name);

/* The value of a row of the meta table, or "". */
struct span chapter_meta(const struct chapter *chapter, const char *key);

/* The row of the table of snapshots for a scope, or for NULL the largest. NULL if there is none. */
const struct cell *chapter_snapshot(const struct chapter *chapter, const struct page_scope *scope);

#endif
