/* perfasm's own work: from raw samples and code to a profile. */
#ifndef ASM_HOT_SAMPLES_REGIONS_H
#define ASM_HOT_SAMPLES_REGIONS_H

#include "asm-hot/samples/samples.h"

/* JMH's options of the same names. */
struct sampling {
    const char *path; /* of the samples */
    struct window window;
    double hot_threshold; /* a fraction */
    uint64_t merge_margin, print_margin;
};

/* The operands are the code. */
void read_sampled(const struct sampling *sampling, const char *const *operands, size_t count,
                  const struct asm_request *request);

#endif
