/*
 * Preloaded into a tool, this runs it once for every place at which something can go wrong, and
 * judges each run against a sound one. Forking before main makes thousands of runs cheap.
 *
 *   SWEEP=allocation, read or write   the Nth such call fails, for each N
 *   SWEEP=trickle                     every read gives one byte
 *   SWEEP=cut or cut-framed           SWEEP_FILE loses its end, SWEEP_STEP bytes at a time; the
 *                                     framing of a compressed file makes every such loss visible
 *
 * Prints the number of runs, or what went wrong and exits with 1.
 */
#include <dlfcn.h>
#include <errno.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum mode { SOUND, ALLOCATION, READ, WRITE, TRICKLE, CUT, CUT_FRAMED, MODE_COUNT };
enum { PATIENCE_SECONDS = 60 };

struct outcome {
    int status;
    uint64_t output_hash;
    bool has_message;
};

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the C library's own */
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *memory, size_t size);
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

/* How a library takes a failed allocation is its own business. */
#define OWN_ALLOCATION_FAILS()                                                                     \
    (is_in_tool(__builtin_return_address(0)) && fails(ALLOCATION, ENOMEM))

static enum mode active;
static atomic_long
    *calls_left; /* shared with the parent, which sees whether the fault was reached */
static int output_file, message_file;

static bool fails(enum mode call, int error)
{
    if (active != call || --*calls_left != 0)
        return false;
    errno = error;
    return true;
}

static bool is_in_tool(const void *code)
{
    Dl_info caller, tool;

    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel gives the address as a number */
    return active == ALLOCATION && dladdr((const void *)getauxval(AT_ENTRY), &tool) &&
           dladdr(code, &caller) && caller.dli_fbase == tool.dli_fbase;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
void *malloc(size_t size)
{
    return OWN_ALLOCATION_FAILS() ? NULL : __libc_malloc(size);
}

void *calloc(size_t count, size_t size)
{
    return OWN_ALLOCATION_FAILS() ? NULL : __libc_calloc(count, size);
}

void *realloc(void *memory, size_t size)
{
    return OWN_ALLOCATION_FAILS() ? NULL : __libc_realloc(memory, size);
}

ssize_t read(int descriptor, void *to, size_t size)
{
    return fails(READ, EIO)
               ? -1
               : syscall(SYS_read, descriptor, to, active == TRICKLE && size ? 1 : size);
}

ssize_t write(int descriptor, const void *from, size_t size)
{
    if (descriptor != STDERR_FILENO && fails(WRITE, ENOSPC))
        return -1;
    return syscall(SYS_write, descriptor, from, size);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

static uint64_t hash_output(void)
{
    static char block[1 << 16];
    uint64_t hash = 1;
    off_t offset = 0;

    for (ssize_t size; (size = pread(output_file, block, sizeof block, offset)) > 0; offset += size)
        for (ssize_t i = 0; i < size; i++)
            hash = hash * 1099511628211U + (unsigned char)block[i];
    return hash;
}

static void empty(int file)
{
    if (ftruncate(file, 0) != 0 || lseek(file, 0, SEEK_SET) != 0)
        abort();
}

/* Returns false in the child, which then goes on to be the tool. */
static bool run(enum mode mode, long failing_call, struct outcome *outcome)
{
    empty(output_file);
    empty(message_file);
    *calls_left = failing_call;
    if (fork() == 0) {
        dup2(output_file, STDOUT_FILENO);
        dup2(message_file, STDERR_FILENO);
        alarm(PATIENCE_SECONDS);
        active = mode;
        return false;
    }
    wait(&outcome->status);
    outcome->output_hash = hash_output();
    outcome->has_message = lseek(message_file, 0, SEEK_END) > 0;
    return true;
}

static void judge(enum mode mode, long place, const struct outcome *got,
                  const struct outcome *sound)
{
    const bool is_same = got->status == sound->status && got->output_hash == sound->output_hash;
    const char *fault = NULL;
    char message[400] = "";

    if (WIFSIGNALED(got->status))
        fault = WTERMSIG(got->status) == SIGALRM ? "a hang" : "a crash";
    else if (WEXITSTATUS(got->status) > 1 && !is_same)
        fault = "a status other than 0 or 1";
    else if (got->status && !got->has_message)
        fault = "a failure without a message";
    else if (!is_same && (mode == TRICKLE || (mode != CUT && got->status == 0)))
        fault = "another result, without a failure";
    if (fault) {
        (void)!pread(message_file, message, sizeof message - 1, 0);
        dprintf(STDOUT_FILENO, "%s at %ld\n%s\n", fault, place, message);
        _Exit(EXIT_FAILURE);
    }
}

static enum mode chosen_mode(void)
{
    static const char *const names[] = {"",        "allocation", "read",      "write",
                                        "trickle", "cut",        "cut-framed"};
    const char *name = getenv("SWEEP");

    for (enum mode mode = ALLOCATION; name && mode < MODE_COUNT; mode++)
        if (strcmp(name, names[mode]) == 0)
            return mode;
    abort();
}

/* Prepares the run after `place`. Returns the next place, or 0 when there is none. */
static long advance(enum mode mode, long place)
{
    const char *path = getenv("SWEEP_FILE"), *step = getenv("SWEEP_STEP");
    struct stat file;

    if (mode == TRICKLE)
        return place == 0;
    if (mode < TRICKLE)
        return place == 0 || *calls_left <= 0 ? place + 1 : 0;
    if (!path || !step || stat(path, &file) != 0)
        abort();
    place = (long)file.st_size - strtol(step, NULL, 10);
    return place > 0 && truncate(path, place) == 0 ? place : 0;
}

__attribute__((constructor)) static void sweep(void)
{
    const enum mode mode = chosen_mode();
    struct outcome sound, got;
    long runs = 0;

    unsetenv("LD_PRELOAD"); /* the programs that the tool starts are left alone */
    calls_left =
        mmap(NULL, sizeof *calls_left, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    output_file = memfd_create("output", MFD_CLOEXEC);
    message_file = memfd_create("messages", MFD_CLOEXEC);
    if (!run(SOUND, 0, &sound))
        return;
    if (sound.output_hash == 1 && !sound.has_message) {
        dprintf(STDOUT_FILENO, "the sound run gave no output and no message\n");
        _Exit(EXIT_FAILURE);
    }
    for (long place = 0; (place = advance(mode, place)); runs++) {
        if (!run(mode, place, &got))
            return;
        judge(mode, place, &got, &sound);
    }
    dprintf(STDOUT_FILENO, "%ld\n", runs);
    _Exit(EXIT_SUCCESS);
}
