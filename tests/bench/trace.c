/*
 * trace RECORDS: writes an Android method trace (version 3, both clocks) of 20,000 methods on 20
 * threads. No device is needed for it, and every run gives the same bytes.
 */
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { METHODS = 20000, THREADS = 20, DEEPEST = 60, MOST_CALLEES = 8, TIME_SLICE = 400 };
enum { FIRST_THREAD_ID = 9000, RECORD_SIZE = 14, HEADER_SIZE = 32 };

struct thread {
    uint32_t stack[DEEPEST], depth, clock;
};

static uint32_t callees[METHODS][MOST_CALLEES], callee_counts[METHODS];

static uint32_t below(uint32_t limit)
{
    static uint64_t state = 1;

    state = state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)((state >> 32) * limit >> 32);
}

static double fraction(void)
{
    return below(UINT32_MAX) / (double)UINT32_MAX;
}

/* These two favour small numbers, as calls favour a few methods. */
static uint32_t skewed_below(uint32_t limit, double strength)
{
    return (uint32_t)(pow(fraction(), strength) * limit);
}

static uint32_t popular_below(uint32_t limit)
{
    return (uint32_t)pow(limit + 1, fraction()) - 1;
}

static void put_little_endian(uint64_t value, int size)
{
    for (; size > 0; size--, value >>= 8)
        putchar_unlocked((int)(value & 0xff));
}

static void put_key(long records)
{
    static const char *const signatures[] = {"()V", "(I)Z", "(Ljava/lang/Object;)Z", "([BII)I"};

    printf("*version\n3\ndata-file-overflow=false\nclock=dual\nnum-method-calls=%ld\nvm=art\n*"
           "threads\n",
           records);
    for (int i = 0; i < THREADS; i++)
        printf("%d\tworker-%d\n", FIRST_THREAD_ID + i, i);
    printf("*methods\n");
    for (unsigned i = 0; i < METHODS; i++)
        printf("%#x\tcom.example.part%u.Widget%u\tstep%u\t%s\tWidget%u.java\n", i << 2, i / 400,
               i / 8, i % 8, signatures[below(4)], i / 8);
    printf("*end\nSLOW");
    put_little_endian(3, 2);
    put_little_endian(HEADER_SIZE, 2);
    put_little_endian(1700000000000000, 8);
    put_little_endian(RECORD_SIZE, HEADER_SIZE - 16);
}

/* Enters or leaves a method, drifting towards `usual_depth`. Returns the record's word. */
static uint32_t step(struct thread *thread, uint32_t entry_point, uint32_t usual_depth)
{
    const bool goes_deeper = below(100) < (thread->depth < usual_depth ? 58U : 38U);
    uint32_t method = entry_point;

    if (thread->depth == DEEPEST || (thread->depth && !goes_deeper))
        return thread->stack[--thread->depth] << 2 | 1;
    if (thread->depth) {
        const uint32_t caller = thread->stack[thread->depth - 1];

        method = callees[caller][skewed_below(callee_counts[caller], 2.2)];
    }
    thread->stack[thread->depth++] = method;
    return method << 2;
}

int main(int argc, char **argv)
{
    static const uint32_t usual_depths[] = {8, 14, 20, 26, 32, 55};
    static struct thread threads[THREADS];
    const long records = argc > 1 ? strtol(argv[1], NULL, 10) : 0;
    uint32_t running = 0, usual_depth = 0, wall = 0;

    for (int i = 0; i < METHODS; i++) {
        callee_counts[i] = 1 + below(MOST_CALLEES);
        for (int k = 0; k < MOST_CALLEES; k++)
            callees[i][k] = k % 2 ? below(METHODS) : popular_below(METHODS);
    }
    put_key(records);
    for (long n = 0; n < records; n++) {
        const uint32_t elapsed = skewed_below(20, 4);

        if (n % TIME_SLICE == 0) {
            running = popular_below(THREADS);
            usual_depth = usual_depths[below(6)];
        }
        put_little_endian(FIRST_THREAD_ID + running, 2);
        put_little_endian(step(&threads[running], 100 + running, usual_depth), 4);
        put_little_endian(threads[running].clock += elapsed, 4);
        put_little_endian(wall += elapsed, 4);
    }
    return fclose(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
