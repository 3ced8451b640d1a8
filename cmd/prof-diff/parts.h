/*
 * What --each tests in place of a row whose inclusive cost is unknown: the functions of that name
 * one by one, and for a member of a cycle the whole cycle.
 */
#ifndef PROF_DIFF_PARTS_H
#define PROF_DIFF_PARTS_H

#include "analysis/comparison.h"
#include "prof-diff/gate.h"

/* Whether the sides' call graphs can stand in for a row about this function. */
bool has_parts(const struct comparison *comparison, struct span name);

/* Tests all functions with any of the names in `wanted`, and adds those that fail to `broken`. */
void test_parts(struct gate *gate, const struct comparison *comparison, const struct names *wanted,
                struct names *broken);

#endif
