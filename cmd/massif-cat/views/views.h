/* The sinks that write massif-cat's tables. Each borrows the profile and takes over the rows. */
#ifndef MASSIF_CAT_VIEWS_VIEWS_H
#define MASSIF_CAT_VIEWS_VIEWS_H

#include "massif-cat/profile.h"
#include "profile/samples.h"

struct heap_sink *snapshots_view(struct heap_profile *profile, struct rows *rows);
struct heap_sink *tree_view(struct heap_profile *profile, struct rows *rows);
struct heap_sink *meta_view(struct heap_profile *profile, struct rows *rows);
struct heap_sink *holders_view(struct heap_profile *profile, struct rows *rows,
                               enum sample_table table);

#endif
