/* gmon.out files: read in the GNU form and the two of BSD, checked, and written in the first. */
#ifndef GPROF_FLAT_GMON_FILE_H
#define GPROF_FLAT_GMON_FILE_H

#include "format/format.h"
#include "gprof-flat/gmon/graph.h"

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

/* As gprof -s. Replaces the file whole or not at all, and reports a failure. */
void gmon_write(const char *path, const struct gprof_graph *graph,
                const struct executable *executable);

/* What the reader has seen of the arcs, for check_fit. */
struct executable_fit {
    uint64_t arcs;
    uint64_t lost_callers, lost_callees; /* in no function */
    uint64_t odd_callees;                /* where mcount cannot have been called */
};

/* Whether an arc into this function may end at the address. */
bool can_enter_at(const struct executable *executable, const struct symbol *callee,
                  uint64_t address);

/* Says what is wrong, or only doubtful. False if the executable did not write the recording. */
bool check_fit(struct input *in, const struct executable *executable,
               const struct gmon_recording *recording, const struct executable_fit *fit);

#endif
