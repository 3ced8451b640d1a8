/*
 * Jobs form a list in input order, and its first has the turn. The main thread, outside any job, is
 * the list's last. A job that ends before its turn stays in the list with its deferred actions,
 * which are run by the thread that ends the job before it.
 */
#include "base/jobs.h"

#include "base/buffer.h"
#include "base/memory.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

enum {
    MOST_THREADS = 64,
    MOST_THREADS_BY_DEFAULT = 8,
    JOBS_PER_THREAD = 4, /* unfinished or waiting for their turn */
    MOST_DEFERRED_BYTES = 1 << 20,
};

struct job {
    void (*work)(void *argument);
    void *argument;
    struct job *next;
    bool is_done;
    /* These two belong to the thread that runs the job. */
    struct buffer deferred;
    bool has_turn;
};

/* Precedes its payload in job->deferred. */
struct deferred_action {
    ordered_action *action;
    void *target;
    size_t size;
};

static struct job main_job = {.has_turn = true};
static _Thread_local struct job *current = &main_job;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;

/* Guarded by `lock`; `first` may be read without it. */
static _Atomic(struct job *) first = &main_job;
static struct job *last_started, *next_unclaimed = &main_job;
static size_t job_count, unclaimed_count;
static pthread_t workers[MOST_THREADS];
static size_t worker_count, idle_count, lent_count;
static bool is_finishing;

static size_t most_threads; /* 0 for one for each processor */

void jobs_set_limit(uint64_t threads)
{
    most_threads = threads < MOST_THREADS ? (size_t)threads : MOST_THREADS;
}

static size_t thread_limit(void)
{
    static atomic_size_t processors;
    cpu_set_t set;

    if (most_threads)
        return most_threads;
    if (!processors)
        processors = sched_getaffinity(0, sizeof set, &set) == 0 ? (size_t)CPU_COUNT(&set) : 1;
    return processors < MOST_THREADS_BY_DEFAULT ? processors : MOST_THREADS_BY_DEFAULT;
}

static size_t padded(size_t size)
{
    return (size + sizeof(uint64_t) - 1) / sizeof(uint64_t) * sizeof(uint64_t);
}

static void take_turn(struct job *job)
{
    job->has_turn = true;
    for (size_t at = 0; at < job->deferred.size;) {
        struct deferred_action head;

        memcpy(&head, job->deferred.data + at, sizeof head);
        at += padded(sizeof head);
        head.action(head.target, (struct span){job->deferred.data + at, head.size});
        at += padded(head.size);
    }
    buffer_free(&job->deferred);
}

bool has_turn(void)
{
    if (!current->has_turn && first == current)
        take_turn(current);
    return current->has_turn;
}

void await_turn(void)
{
    if (has_turn())
        return;
    pthread_mutex_lock(&lock);
    while (first != current)
        pthread_cond_wait(&changed, &lock);
    pthread_mutex_unlock(&lock);
    take_turn(current);
}

void in_order(ordered_action *action, void *target, struct span payload)
{
    const struct deferred_action head = {action, target, payload.size};
    const size_t size = padded(sizeof head) + padded(payload.size);

    if (current->deferred.size + size > MOST_DEFERRED_BYTES)
        await_turn();
    if (has_turn()) {
        action(target, payload);
        return;
    }

    char *record = buffer_reserve(&current->deferred, size);

    memcpy(record, &head, sizeof head);
    if (payload.size)
        memcpy(record + padded(sizeof head), payload.data, payload.size);
    current->deferred.size += size;
}

/* Runs the earliest unclaimed job, then passes the turn over all that are done. Holds the lock. */
static void run_next(void)
{
    struct job *const outer = current, *job = next_unclaimed;

    next_unclaimed = job->next;
    unclaimed_count--;
    pthread_mutex_unlock(&lock);
    current = job;
    job->work(job->argument);
    pthread_mutex_lock(&lock);
    job->is_done = true;
    for (; job == first && job->is_done; job = first) {
        pthread_mutex_unlock(&lock);
        current = job;
        take_turn(job);
        pthread_mutex_lock(&lock);
        first = job->next;
        job_count--;
        free(job);
        pthread_cond_broadcast(&changed);
    }
    current = outer;
}

static void *work_on_jobs(void *unused)
{
    pthread_mutex_lock(&lock);
    while (unclaimed_count || !is_finishing) {
        if (unclaimed_count) {
            run_next();
        } else {
            idle_count++;
            pthread_cond_wait(&changed, &lock);
            idle_count--;
        }
    }
    pthread_mutex_unlock(&lock);
    return unused;
}

static bool has_spare_thread(void)
{
    return 1 + worker_count + lent_count < thread_limit();
}

bool job_can_hand_off(void)
{
    return current == &main_job && thread_limit() > 1;
}

/* The job takes the main thread's place in the order, and what that has deferred. */
static void append(struct job *job)
{
    if (job_count++)
        last_started->next = job;
    else
        first = job;
    if (unclaimed_count++ == 0)
        next_unclaimed = job;
    last_started = job;
    job->next = &main_job;
    job->deferred = main_job.deferred;
    main_job.deferred = (struct buffer){0};
    main_job.has_turn = false;
}

void job_start(void (*work)(void *argument), void *argument)
{
    if (!job_can_hand_off()) {
        work(argument);
        return;
    }

    struct job *job = emalloc(sizeof *job);

    *job = (struct job){.work = work, .argument = argument};
    pthread_mutex_lock(&lock);
    append(job);
    if (!idle_count && has_spare_thread() &&
        pthread_create(&workers[worker_count], NULL, work_on_jobs, NULL) == 0)
        worker_count++;
    pthread_cond_broadcast(&changed);
    /* Each worker is left a job to go on with, and the main thread does the rest. */
    while (unclaimed_count > worker_count || job_count > JOBS_PER_THREAD * (worker_count + 1)) {
        if (unclaimed_count)
            run_next();
        else
            pthread_cond_wait(&changed, &lock);
    }
    pthread_mutex_unlock(&lock);
}

void jobs_finish(void)
{
    if (current != &main_job)
        return;
    pthread_mutex_lock(&lock);
    is_finishing = true;
    pthread_cond_broadcast(&changed);
    pthread_mutex_unlock(&lock);
    work_on_jobs(NULL);
    for (size_t i = 0; i < worker_count; i++)
        pthread_join(workers[i], NULL);
    worker_count = 0;
    is_finishing = false;
    await_turn();
}

bool thread_borrow(pthread_t *thread, void *(*run)(void *argument), void *argument)
{
    pthread_mutex_lock(&lock);

    const bool is_lent = has_spare_thread() && pthread_create(thread, NULL, run, argument) == 0;

    lent_count += is_lent;
    pthread_mutex_unlock(&lock);
    return is_lent;
}

void thread_give_back(pthread_t thread)
{
    pthread_join(thread, NULL);
    pthread_mutex_lock(&lock);
    lent_count--;
    pthread_mutex_unlock(&lock);
}
