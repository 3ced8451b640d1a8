/* The hot loop: runs of ordinary cost lines, when no view asks for their positions. */
#ifndef CG_SORT_RAW_SCAN_H
#define CG_SORT_RAW_SCAN_H

#include "io/pieces.h"
#include "text/lex.h"

static inline bool starts_cost(char byte)
{
    return is_digit(byte) || byte == '+' || byte == '-' || byte == '*';
}

/* The mode (io/pieces.h) for lines of so many positions, and up to `width` counts. */
static inline uint64_t scan_mode(size_t positions, size_t width)
{
    return (uint64_t)positions << 32 | width;
}

/*
 * Takes whole cost lines, and the jumps among them, off the front of the piece. Stops at the first
 * that is anything else, or is unusual in any way, for the general reader to judge. Stores the sums
 * of their counts, which cannot overflow, and returns how many lines it took.
 */
size_t scan_costs(struct piece *piece, uint64_t mode, int64_t *sums);

/* Does that in advance for every run. */
piece_scanner scan_ahead;

/* Stores the counts of one cost line. Returns the next line, or NULL if this one is unusual. */
const char *scan_cost(const char *line, size_t positions, size_t width, int64_t *counts);

#endif
