/* HotSpot's PrintAssembly output, in a log file or plain. It is read as a stream. */
#ifndef ASM_HOT_CODE_HOTSPOT_H
#define ASM_HOT_CODE_HOTSPOT_H

#include "asm-hot/code/block.h"
#include "asm-hot/samples/samples.h"

struct jvm_code {
    struct sampled_addresses *samples; /* with its sites sorted by address */
    const bool *may_be_hot;            /* by site */
    struct blocks blocks;              /* those in which such a site lies */
};

/* Labels the sites that lie in compiled methods, stubs and the interpreter, and adds blocks. */
void hotspot_read(struct input *in, struct jvm_code *code);

#endif
