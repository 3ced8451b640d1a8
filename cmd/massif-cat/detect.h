/* The formats that massif-cat reads, which detect.c knows by their content. */
#ifndef MASSIF_CAT_DETECT_H
#define MASSIF_CAT_DETECT_H

#include "format/format.h"

extern const struct format format_massif, format_ms_print, format_ms_print_rows;

/* Whether what was taken for a report is the profile itself, pasted. */
bool is_pasted_massif(struct span head);

#endif
