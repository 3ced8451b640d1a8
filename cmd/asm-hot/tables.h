/* perfasm's three tables, for input that has none. */
#ifndef ASM_HOT_TABLES_H
#define ASM_HOT_TABLES_H

#include "asm-hot/profile.h"

/* The profile has one entry for each region. Sorts them, and adds the other tables and totals. */
void tables_complete(struct asm_profile *profile);

#endif
