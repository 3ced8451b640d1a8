/* All the code that samples are matched with: the operands, and the libraries that samples name. */
#ifndef ASM_HOT_CODE_CODE_H
#define ASM_HOT_CODE_CODE_H

#include "asm-hot/code/hotspot.h"
#include "asm-hot/code/object.h"

struct native_code {
    struct object *object;
    uint32_t space; /* of the sites that lie in it; NO_ID until there are any */
};

/* Starts zeroed, but for the samples in `jvm`. */
struct code {
    struct jvm_code jvm;
    struct native_code *natives;
    size_t native_count, native_capacity;
    bool opens_libraries;
};

/* Reads the operands; the sites must be sorted by address, and `may_be_hot` be set. */
void code_read(struct code *code, const char *const *operands, size_t count);

/*
 * Places the sites in the objects, and sorts them by space and place. A library that was not given
 * is opened only if it has more than `hot_count` of the first event.
 */
void code_locate(struct code *code, double hot_count);

/* The code from the site up to `end`, or NULL; valid until the next call. */
const struct block *code_find(struct code *code, const struct sample_site *site, uint64_t end);

void code_free(struct code *code);

/* locate.c: the share, 0 to 1, of the sites' first event that the object's symbols account for. */
double object_fit(const struct object *object, const struct asm_profile *profile,
                  const struct sample_site *sites, size_t count);

/*
 * Gives the sites, which are of one path and sorted by address, their places in the object. Returns
 * false, and changes nothing, if its symbols show that it is not the file that was sampled.
 */
bool locate_sites(const struct object *object, struct asm_profile *profile,
                  struct sample_site *sites, size_t count);

#endif
