/* What mail, viewers and logs put before each line of a paste. Used by paste/paste.c. */
#ifndef PASTE_MARGIN_H
#define PASTE_MARGIN_H

#include "base/span.h"

#include <stdint.h>

enum margin_layer {
    LAYER_QUOTE,     /* "> " */
    LAYER_DIFF,      /* "+" */
    LAYER_TIMESTAMP, /* "2026-03-01T10:15:00.123Z ", "[10:15:00] " */
    LAYER_TAG,       /* "[info] ", "INFO: ", "web_1  | ", "==123== ", "# " */
    LAYER_NUMBER,    /* "   12\t", "12. ", "12: " */
    LAYER_KINDS,
};

enum { MOST_LAYERS = 8 };

/* Layers from the outside in. Zeroed, it is no margin. */
struct margin {
    uint8_t layers[MOST_LAYERS];
    size_t count;
};

/* Takes one layer off the line, if it is there. A line number is stored in `number`. */
bool margin_peel_layer(enum margin_layer layer, struct span *line, int64_t *number);

/* Takes off as many of the margin's layers as the line has; returns whether it had all. */
bool margin_peel(const struct margin *margin, struct span *line, int64_t *number);

bool margin_has_numbers(const struct margin *margin);

#endif
