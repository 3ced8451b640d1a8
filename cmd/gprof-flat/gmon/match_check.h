/*
 * Whether a gmon.out was written by this executable. The file names no program, so clues must do.
 */
#ifndef GPROF_FLAT_GMON_MATCH_CHECK_H
#define GPROF_FLAT_GMON_MATCH_CHECK_H

#include "gprof-flat/gmon/executable.h"
#include "gprof-flat/gmon/recording.h"

/* Starts zeroed. */
struct executable_fit {
    uint64_t arcs;
    uint64_t lost_callers, lost_callees; /* in no function */
    uint64_t odd_callees;                /* where mcount cannot have been called */
};

/* Whether an arc into this function may end at the address. */
bool can_enter_at(const struct executable *executable, const struct symbol *callee,
                  uint64_t address);

/* Says what is wrong, or only doubtful. False if the recording must not be used. */
bool check_fit(struct input *in, const struct executable *executable,
               const struct gmon_recording *recording, const struct executable_fit *fit);

#endif
