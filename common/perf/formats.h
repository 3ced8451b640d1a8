/* perf's samples, known by their content. They are stack-cat's, and asm-hot's under --samples. */
#ifndef PERF_FORMATS_H
#define PERF_FORMATS_H

#include "format/format.h"

extern const struct format format_perf_data, format_perf_script;

/* Text that has fewer fields than usual, or does not start with a sample. */
extern const struct format format_loose_perf_script;

/* Any text that starts with an address: only for input that the user has said to be samples. */
extern const struct format format_bare_perf_script;

#endif
