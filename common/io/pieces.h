/*
 * One large input on two threads. Its reader takes the lines piece by piece, in order. A second
 * thread runs ahead, and does for later pieces the part of the work that needs no context. What it
 * finds only saves the reader time, so the result is the same for every -j.
 */
#ifndef IO_PIECES_H
#define IO_PIECES_H

#include "io/input.h"

/* Runs on the second thread, so it may use nothing but its arguments. */
typedef void piece_scanner(struct span lines, uint64_t mode, struct buffer *findings);

struct piece {
    struct span lines;    /* as from input_lines */
    struct span findings; /* empty if the piece was not scanned */
    uint64_t mode;        /* that it was scanned in */
};

/* The input is borrowed, and read in no other way, until pieces_close. */
struct pieces *pieces_open(struct input *in, piece_scanner *scan);
void pieces_close(struct pieces *pieces);

/*
 * The piece lasts until the next call; false at the end. `mode` is what the scanner should assume
 * from here on, and 0 if scanning would be of no use.
 */
bool pieces_next(struct pieces *pieces, uint64_t mode, struct piece *piece);

#endif
