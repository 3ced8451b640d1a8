/* --min-share and --max-depth, applied to stacks once they have been summed over all inputs. */
#ifndef CG_SORT_SUM_FOLD_H
#define CG_SORT_SUM_FOLD_H

#include "table/frames.h"
#include "table/group.h"

/* A new group of the same columns, which the caller closes; NULL, after an error, on overflow. */
struct group *fold_stacks(const struct group *group, const char *by,
                          const struct stack_settings *settings);

#endif
