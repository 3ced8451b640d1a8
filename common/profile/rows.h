/* What profile.c, which chooses the tables, needs of rows.c. Private to profile/. */
#ifndef PROFILE_ROWS_H
#define PROFILE_ROWS_H

#include "profile/profile.h"

#define HOW_TO_RECORD "record them with perf record -g, or Callgrind's --separate-callers=100"
#define HOW_TO_ESTIMATE "prof-export --estimate guesses them from a call graph. Or " HOW_TO_RECORD

/* Fills in profile->table, whose part and self cost are set. The source is borrowed meanwhile. */
void profile_find_columns(struct profile *profile, const struct header *header, struct span source);

/* Gives the profile up, with a message if this is the first reason. */
void profile_refuse(struct profile *profile, const char *format, ...) PRINTF_LIKE(2, 3);

#endif
