/*
 * Inputs read side by side, with effects in input order.
 *
 * Each input is a job, and may run on any thread. Exactly one job, the earliest unfinished one,
 * has the turn: only it may touch what jobs share. Rows, messages and output() see to that
 * themselves. A tool that sums over its inputs reads each into state of its own, and hands that to
 * in_order() to be merged.
 */
#ifndef BASE_JOBS_H
#define BASE_JOBS_H

#include "base/span.h"

#include <pthread.h>

/* Call before the first job. 0 is one thread for each processor. */
void jobs_set_limit(uint64_t threads);

typedef void ordered_action(void *target, struct span payload);

/*
 * Calls action(target, payload) with the turn: at once, or later and on any thread. The payload is
 * copied (aligned to 8); `target` must live until then.
 */
void in_order(ordered_action *action, void *target, struct span payload);

bool has_turn(void);

/* Waits for the turn, which the job then keeps until it ends or starts another. */
void await_turn(void);

/* Runs work(argument) as the next job, on any thread; from inside a job, before returning. */
void job_start(void (*work)(void *argument), void *argument);

/* Whether job_start could use another thread from here; only the main thread hands out jobs. */
bool job_can_hand_off(void);

/* Waits for every job, and ends the threads. */
void jobs_finish(void);

/* Starts a thread outside the order of jobs, if -j leaves one to spare. Giving it back joins it. */
bool thread_borrow(pthread_t *thread, void *(*run)(void *argument), void *argument);
void thread_give_back(pthread_t thread);

#endif
