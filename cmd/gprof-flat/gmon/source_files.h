/* The source files of local functions, which gprof's name index takes from DWARF. */
#ifndef GPROF_FLAT_GMON_SOURCE_FILES_H
#define GPROF_FLAT_GMON_SOURCE_FILES_H

#include "gprof-flat/gmon/executable.h"

/*
 * By symbol: the file's name without its folder, kept in the arena, or an empty span. All are empty
 * if libdw is not installed. Forks, so no other thread may be running. The caller frees the array.
 */
struct span *find_source_files(const struct executable *executable, struct arena *arena);

#endif
