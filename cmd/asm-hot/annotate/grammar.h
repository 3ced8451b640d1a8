/* The lines of perf annotate: --stdio, --stdio2, and copies from its terminal interface. */
#ifndef ASM_HOT_ANNOTATE_GRAMMAR_H
#define ASM_HOT_ANNOTATE_GRAMMAR_H

#include "asm-hot/profile.h"
#include "paste/join.h"

enum annotation_kind {
    ANNOTATION_OTHER,
    ANNOTATION_HEAD,    /* Percent | Source code & Disassembly of ... */
    ANNOTATION_SAMPLES, /* Samples: 2K of event ... */
    ANNOTATION_CAPTION, /* Percent, and perhaps a symbol */
    ANNOTATION_SYMBOL,
    ANNOTATION_SOURCE,
    ANNOTATION_INSTRUCTION,
    ANNOTATION_DOUBTFUL, /* a value or label before mere words; counts only within a listing */
    ANNOTATION_BARE,     /* an instruction by its looks: it has no value, label or arrow */
};

enum annotate_measure { MEASURE_PERCENT, MEASURE_SAMPLES, MEASURE_PERIOD };

struct annotation {
    /* The reader's to set: whole numbers may also be line numbers. */
    enum annotate_measure expected;

    enum annotate_measure measure; /* that a head or caption announces */
    struct span ipc;               /* a caption's title of the columns of IPC and cycles */
    const char *value_ends[LIMIT_EVENTS];
    bool has_bar;
    double values[LIMIT_EVENTS];
    size_t value_count;
    enum place_type place_type;
    uint64_t place;
    struct span rest; /* the instruction, the symbol's name, or what follows the head's words */
};

/* For paste/paste.h; `context` is a struct annotation. */
int classify_annotation(struct span body, void *context);

continuation_test annotation_continues;

#endif
