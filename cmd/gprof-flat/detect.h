/* The formats that gprof-flat reads, which detect.c knows by their content. */
#ifndef GPROF_FLAT_DETECT_H
#define GPROF_FLAT_DETECT_H

#include "format/format.h"

extern const struct format format_gmon, format_gprof_report;

#endif
