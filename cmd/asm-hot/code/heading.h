/* The lines of a HotSpot log that say whose code lies where. */
#ifndef ASM_HOT_CODE_HEADING_H
#define ASM_HOT_CODE_HEADING_H

#include "base/buffer.h"

#include <stdint.h>

/* Starts zeroed. Its text is still XML-escaped. */
struct heading {
    struct buffer compiler, function;
    struct buffer identity; /* the function and what tells it from its overloads */
    int64_t compile_id;     /* -1 for what is no compiled method */
    uint64_t start, end;
};

/* These return false if the line is of another kind; the heading may have been changed. */

/* <nmethod compile_id='7' compiler='c2' level='4' entry='0x..' method='a.B m (I)V' .../> */
bool heading_from_element(struct heading *heading, struct span line);

/* "Compiled method (c2) 1465 73 4 a.B::m (1 bytes)", which has no range; then "main code [A,B]". */
bool heading_from_summary(struct heading *heading, struct span line);
bool heading_add_range(struct heading *heading, struct span line);

/* "StubRoutines::x [A, B] (N bytes)", or the interpreter's "iload 21 iload [A, B] N bytes". */
bool heading_from_stub(struct heading *heading, struct span line);

/* "# {method} {0x..} 'm' '(I)V' in 'a/B'", which has no range either. */
bool heading_from_comment(struct heading *heading, struct span line);

void heading_free(struct heading *heading);

#endif
