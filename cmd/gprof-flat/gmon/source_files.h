/* The source files of local functions, which gprof's name index takes from DWARF. */
#ifndef GPROF_FLAT_GMON_SOURCE_FILES_H
#define GPROF_FLAT_GMON_SOURCE_FILES_H

#include "gprof-flat/gmon/executable.h"

/* By symbol: the file's name without its folder, in the arena, or "". The caller frees the array.
 */
struct span *find_source_files(const struct executable *executable, struct arena *arena);

#endif
