/* How perfasm names code: above a listing, and in its tables. */
#ifndef ASM_HOT_PERFASM_LABEL_H
#define ASM_HOT_PERFASM_LABEL_H

#include "asm-hot/profile.h"

/* "C2, level 4, a.B::m, version 569 (855 bytes)", or "[0xFIRST:0xLAST] in a.B::m". */
struct label label_from_title(struct asm_profile *profile, struct span text);

/* The same with blanks after the compiler. Rows of the oldest layout have no compiler in front. */
struct label label_from_row(struct asm_profile *profile, struct span text, bool is_oldest_layout);

#endif
