/*
 * Which event each printed value belongs to. perfasm leaves a cell blank for no samples, so only
 * white space tells, and a paste may have lost it. That is decided once the whole report is read.
 */
#ifndef ASM_HOT_PERFASM_EVENT_COLUMNS_H
#define ASM_HOT_PERFASM_EVENT_COLUMNS_H

#include "asm-hot/perfasm/grammar.h"

#include "io/input.h"

enum owner { OWNER_LINE, OWNER_REGION, OWNER_ENTRY };

/* Starts zeroed. */
struct event_columns {
    struct column_reading *readings;
    struct value *values;
    size_t reading_count, value_count, reading_capacity, value_capacity;
};

/* Keeps the values of a line for the profile's line, region or entry with this index. */
void columns_add(struct event_columns *columns, const struct perfasm_line *parsed, size_t indent,
                 uint64_t line, enum owner owner, size_t index);

/*
 * Adds the events that the head did not name, and gives each owner its shares. False, after a
 * message, if bare numbers cannot be turned into shares.
 */
bool columns_place(const struct event_columns *columns, struct asm_profile *profile, enum unit unit,
                   struct input *in);

void columns_free(struct event_columns *columns);

#endif
