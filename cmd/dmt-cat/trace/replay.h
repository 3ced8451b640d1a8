/* Follows each thread's stack through a trace's records, and adds up the profile. */
#ifndef DMT_CAT_TRACE_REPLAY_H
#define DMT_CAT_TRACE_REPLAY_H

#include "dmt-cat/profile.h"

enum { ACTION_BITS = 3 };

struct record {
    uint32_t thread;
    uint32_t word;       /* the method's id, with the action in its two low bits */
    uint32_t time, wall; /* both wrap; they are the same in a trace with one clock */
};

struct replay;

/* Begins the profile, which is borrowed until replay_close. */
struct replay *replay_open(struct trace *profile);

/* Returns how many were taken. If that is not all, call replay_explain, and give no more. */
size_t replay_records(struct replay *replay, const struct record *records, size_t count);

/* Reports what was wrong with the record that was not taken, at the input's current place. */
void replay_explain(const struct replay *replay);

/* Ends the calls that are still open, and frees the replay. */
void replay_close(struct replay *replay);

#endif
