/* The formats that asm-hot reads, which detect.c knows by their content. */
#ifndef ASM_HOT_DETECT_H
#define ASM_HOT_DETECT_H

#include "format/format.h"

extern const struct format format_perfasm, format_perf_annotate, format_hotspot_log,
    format_print_assembly, format_objdump;

#endif
