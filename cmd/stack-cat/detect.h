/* The formats that stack-cat reads, which detect.c knows by their content. */
#ifndef STACK_CAT_DETECT_H
#define STACK_CAT_DETECT_H

#include "base/decimal.h"
#include "perf/formats.h"

extern const struct format format_perf_report, format_pprof, format_v8, format_speedscope,
    format_dhat, format_bpftrace, format_dtrace, format_long_folded, format_folded,
    format_flat_folded;

/* Folded stacks that might as well be a table, and are one to every other tool. */
extern const struct format format_loose_folded;

/* The bits of grammar that recognising and reading share. */

/* The "[.] " or "[k] " before a symbol in perf report, or NULL. */
const char *find_symbol_mark(struct span row);

/* "@NAME[" */
bool lex_map_name(struct span *cursor, struct span *name);

bool is_dtrace_frame(struct span line);

/* Takes a number, and the blanks before it, off the end of a line. */
bool cut_folded_count(struct span *line, struct decimal *count);

/* A blank line or a comment. */
bool is_folded_remark(struct span line);

/* Without a last line that may be cut off, unless there is no other. */
struct span whole_lines(struct span head);

#endif
