/* A profile as tables. */
#ifndef ASM_HOT_VIEWS_H
#define ASM_HOT_VIEWS_H

#include "asm-hot/profile.h"

#include "table/write/view.h"

enum { INSTRUCTIONS, REGIONS, FUNCTIONS, INLINED, LOOPS, STACKS, META };

extern const struct view views[];

/* Writes the chosen ones. */
void write_views(const struct asm_profile *profile, const struct settings *settings);

#endif
