/* Names, paths and other text, fitted to a terminal's column so that they still look different. */
#ifndef TABLE_WRITE_LABEL_H
#define TABLE_WRITE_LABEL_H

#include "base/buffer.h"
#include "collections/names.h"

enum label_kind { LABEL_TEXT, LABEL_FUNCTION, LABEL_STACK, LABEL_PATH, LABEL_CODE };

/* All text is already escaped (ESCAPE_TERMINAL). */
struct screen_label {
    enum label_kind kind;
    size_t width;
    struct span text;
    struct span detail; /* what else sets its row apart, and is not shown: a signature, a file */
};

/* The labels of one column. Starts zeroed. */
struct labels {
    struct names keys;
    struct fitted_label *items;
    size_t capacity;
    struct buffer key;
};

void labels_add(struct labels *labels, struct screen_label label);

/* After the last labels_add: those that would look alike gain the word in which they differ. */
void labels_tell_apart(struct labels *labels);

/* Writes at most label.width columns. A label that was not added is only shortened. */
void labels_put(struct buffer *out, struct labels *labels, struct screen_label label);

void labels_free(struct labels *labels);

#endif
