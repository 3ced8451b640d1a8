/* The other programs that the dmtracedump link has do its work. */
#ifndef DMT_CAT_PROGRAMS_H
#define DMT_CAT_PROGRAMS_H

#include "base/buffer.h"

/*
 * Runs argv[0] with `input` as its standard input, and adds its output to `out`. False, and the run
 * has failed, unless it succeeds. The first searches the PATH, the second starts a profpipe tool.
 */
bool run_program(const char *const *argv, int input, struct buffer *out);
bool run_sibling(const char **argv, int input, struct buffer *out);

#endif
