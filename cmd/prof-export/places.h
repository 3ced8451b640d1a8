/* The file and object of each function, for frames that have only a name. */
#ifndef PROF_EXPORT_PLACES_H
#define PROF_EXPORT_PLACES_H

#include "draw/flame.h"

/* Takes any table of functions. Namesakes get the place of the first. */
struct function_places {
    struct row_sink sink;
    struct names functions, texts;
    struct pair *of; /* by function: its file and object, in `texts` */
    size_t capacity;
    int name_column, file_column, object_column;
};

void places_open(struct function_places *places);
void places_close(struct function_places *places);

/* For struct flame_names, with the places as its context. The frame may be qualified. */
struct flame_function describe_by_places(struct span frame, void *context);

#endif
