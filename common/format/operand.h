/* What an operand names: a file, one report in it, or members of a folder or archive. */
#ifndef FORMAT_OPERAND_H
#define FORMAT_OPERAND_H

#include "base/span.h"

#include <stdint.h>

/* FILE in an operand FILE#N, with N in `report`; else the whole operand, and 0. */
struct span operand_path(const char *operand, uint64_t *report);

/* Whether it is a file or a folder, which can be read twice and without waiting on anyone. */
bool operand_is_stored(const char *operand);

/* What follows the operand's `path` in the `name` of an input that was found inside it. */
struct span member_name(const char *path, const char *name);

/* The file in which a path ARCHIVE:MEMBER lies; empty for any other path. */
struct span operand_archive(const char *path);

#endif
