/* A profile in perfasm's layout, which perfasm.c reads back. */
#ifndef ASM_HOT_REPORT_REPORT_H
#define ASM_HOT_REPORT_REPORT_H

#include "asm-hot/profile.h"

void write_report(const struct asm_profile *profile, const struct settings *settings);

#endif
