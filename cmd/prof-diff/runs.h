/* --runs: each side is repeated runs, and only what stands out from their noise fails the gate. */
#ifndef PROF_DIFF_RUNS_H
#define PROF_DIFF_RUNS_H

#include "prof-diff/gate.h"
#include "profile/load/breakdown.h"

/* Compares the command's two operands, writes the rows of `view`, and tests them at the gate. */
void write_runs(const struct command *command, struct breakdown_terms *terms,
                const struct view *view, struct gate *gate);

#endif
