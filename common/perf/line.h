/*
 * The lines of perf script. Any field may be missing, and a command's name holds anything, so they
 * are told by their shape. What is parsed borrows the line; what is missing is empty or UNKNOWN.
 */
#ifndef PERF_LINE_H
#define PERF_LINE_H

#include "base/decimal.h"
#include "base/span.h"

/* The columns that perf pads numbers to. */
enum { PERF_PERIOD_WIDTH = 10, PERF_ADDRESS_WIDTH = 16 };

/* "COMMAND PID/TID [CPU] TIME: PERIOD EVENT: ADDR IP SYMBOL (OBJECT)" */
struct perf_heading {
    struct span command, event;
    int64_t tid, period;
    int64_t time;       /* in nanoseconds */
    struct span frame;  /* from the IP on */
    struct span record; /* from "PERF_RECORD_" on: the line is no sample */
    bool is_padded;     /* the IP stands in a column of the width that perf gives it */
    bool has_free_text; /* in place of a frame, as a tracepoint has */
};

/* "IP SYMBOL+0xOFFSET (OBJECT)", and "FILE:LINE" from the line after it. */
struct perf_frame {
    uint64_t address, offset;
    struct span symbol, object, file;
    int64_t line;
    bool has_offset, has_object, is_inlined;
};

/*
 * `has_chain` is whether the next line starts with a tab. False if nothing marks it as a heading.
 */
bool perf_parse_heading(struct span line, bool has_chain, struct perf_heading *heading);

bool perf_is_frame(struct span line);
bool perf_parse_frame(struct span line, struct perf_frame *frame);

/* Adds what the field srcline says. False if the line is something else. */
bool perf_parse_source(struct span line, struct perf_frame *frame);

#endif
