/* Name compression: "(7) name" defines an id and uses it, and a bare "(7)" refers to it. */
#ifndef CG_SORT_RAW_NAME_IDS_H
#define CG_SORT_RAW_NAME_IDS_H

#include "cg-sort/context.h"

enum name_kind { NAME_OF_FILE, NAME_OF_FUNCTION, NAME_OF_OBJECT, NAME_KINDS };

/* Starts zeroed. Small ids index an array; the others, which may be huge, are hashed. */
struct name_ids {
    struct alias_table {
        struct alias *small, *large;
        size_t small_capacity, large_capacity;
        struct pairs large_ids;
    } tables[NAME_KINDS];
    struct buffer expanded;
};

/*
 * What the text after "fn=" or the like stands for. False if it refers to an id that was never
 * defined; the reference is then taken for a name.
 */
bool name_ids_resolve(struct name_ids *ids, struct cg_profile *profile, enum name_kind kind,
                      enum context_syntax syntax, struct span text, struct context *meaning);

void name_ids_free(struct name_ids *ids);

#endif
