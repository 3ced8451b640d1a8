/* gmon.out files, in the GNU form and the two of BSD. */
#ifndef GPROF_FLAT_GMON_READER_H
#define GPROF_FLAT_GMON_READER_H

#include "format/format.h"
#include "gprof-flat/gmon/executable.h"
#include "gprof-flat/gmon/recording.h"

/* The GNU form: its header, the tags of its records, and the sizes of its fields. */
#define GNU_MAGIC "gmon"
enum { GNU_VERSION = 1, SPARE_BYTES = 12 };
enum { TAG_HISTOGRAM, TAG_ARC, TAG_BLOCKS };
enum { U16 = 2, U32 = 4 };

/* The oldest form has no mark, so it is looked for only when there is an executable. */
extern const struct format format_old_gmon;

/*
 * Reads the whole records into an empty recording, which the caller frees. Functions are numbered
 * as the executable's symbols, and one more stands for all other code. False if none can be used.
 */
bool gmon_read(struct input *in, const struct executable *executable,
               struct gmon_recording *recording);

#endif
