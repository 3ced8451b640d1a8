/* The regular files below a folder. */
#ifndef FORMAT_FOLDER_H
#define FORMAT_FOLDER_H

#include <stdbool.h>

/*
 * Calls `visit` with each path, in bytewise order, until it returns false; the path is valid during
 * the call. Follows symbolic links. What cannot be read, and a loop of links, is reported and
 * passed over.
 */
void folder_visit(const char *path, bool (*visit)(const char *path, void *context), void *context);

#endif
