/* A profile as tables, or in perfasm's layout. */
#ifndef ASM_HOT_VIEWS_H
#define ASM_HOT_VIEWS_H

#include "asm-hot/profile.h"

#include "table/write/view.h"

enum { INSTRUCTIONS, REGIONS, FUNCTIONS, INLINED, LOOPS, STACKS, META };

extern const struct view views[];

/* Either is the `take` of a struct asm_request. */
void write_views(const struct asm_profile *profile, const struct settings *settings);
void write_report(const struct asm_profile *profile, const struct settings *settings);

#endif
