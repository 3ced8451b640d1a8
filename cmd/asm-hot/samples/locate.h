/* From the addresses at which a program ran to those that its file has. */
#ifndef ASM_HOT_SAMPLES_LOCATE_H
#define ASM_HOT_SAMPLES_LOCATE_H

#include "asm-hot/code/object.h"
#include "asm-hot/samples/samples.h"

/* The share of these sites' first event that the object's symbols account for, from 0 to 1. */
double object_fit(const struct object *object, const struct asm_profile *profile,
                  const struct sample_site *sites, size_t count);

/*
 * Gives the sites, which are of one path and sorted by address, their places in the object. Returns
 * false, and changes nothing, if its symbols show that it is not the file that was sampled.
 */
bool locate_sites(const struct object *object, struct asm_profile *profile,
                  struct sample_site *sites, size_t count);

#endif
