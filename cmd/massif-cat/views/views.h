/* The sinks that write massif-cat's tables. Each borrows the profile and takes over the rows. */
#ifndef MASSIF_CAT_VIEWS_VIEWS_H
#define MASSIF_CAT_VIEWS_VIEWS_H

#include "massif-cat/profile.h"
#include "table/write/rows.h"

/* With the tree, these make up a snapshot's total. */
#define OVERHEAD_NAME "(heap overhead)"
#define STACKS_NAME "(stacks)"

struct sink *snapshots_view(struct profile *profile, struct rows *rows);
struct sink *tree_view(struct profile *profile, struct rows *rows);
struct sink *meta_view(struct profile *profile, struct rows *rows);
struct sink *functions_view(struct profile *profile, struct rows *rows);
struct sink *stacks_view(struct profile *profile, struct rows *rows);

#endif
