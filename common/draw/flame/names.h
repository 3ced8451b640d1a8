/* The names that the graphs of a file share. */
#ifndef DRAW_FLAME_NAMES_H
#define DRAW_FLAME_NAMES_H

#include "draw/flame.h"

/* Where the frame is among the names, to which a new one is added. */
uint32_t flame_name_id(struct flame_names *names, struct span frame);

/* A string of JSON's that can stand in a script element or a CDATA section. */
void put_embedded_string(struct buffer *out, struct span text);

#endif
