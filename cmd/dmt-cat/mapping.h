/* The file of --mapping: R8's or ProGuard's list of the names that it shortened. */
#ifndef DMT_CAT_MAPPING_H
#define DMT_CAT_MAPPING_H

#include "dmt-cat/profile.h"

struct name_mapping;

/* NULL after an error; else the caller frees it. */
struct name_mapping *mapping_read(const char *path);
void mapping_free(struct name_mapping *mapping); /* which may be NULL */

/*
 * Gives back the names from the source code, which then point into the mapping and `scratch`.
 * False if the method could be one of several; its class and signature are still restored.
 */
bool mapping_restore(const struct name_mapping *mapping, struct method_name *name,
                     struct buffer *scratch);

#endif
