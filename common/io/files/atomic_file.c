#include "io/files/atomic_file.h"

#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static char target[PATH_MAX], temporary[PATH_MAX + 32];
static atomic_bool has_temporary;

void atomic_file_discard(void)
{
    if (atomic_exchange(&has_temporary, false))
        unlink(temporary);
}

static void discard_and_die(int signal_number)
{
    atomic_file_discard();
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

/* Adds the signals that it now catches to `caught`. */
static void catch_signals(sigset_t *caught)
{
    static const int signals[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGTERM, SIGPIPE,
                                  SIGALRM, SIGUSR1, SIGUSR2, SIGXCPU, SIGXFSZ};
    struct sigaction action = {.sa_handler = discard_and_die}, old;

    sigemptyset(caught);
    sigfillset(&action.sa_mask);
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        if (sigaction(signals[i], NULL, &old) == 0 && old.sa_handler != SIG_IGN) {
            sigaction(signals[i], &action, NULL);
            sigaddset(caught, signals[i]);
        }
    }
}

static int create_temporary(mode_t mode)
{
    const char *slash = strrchr(target, '/');
    sigset_t caught, previous;

    snprintf(temporary, sizeof temporary, "%.*s" ATOMIC_FILE_PREFIX "XXXXXX",
             slash ? (int)(slash + 1 - target) : 0, target);
    catch_signals(&caught);
    sigprocmask(SIG_BLOCK, &caught, &previous);

    const int descriptor = mkostemp(temporary, O_CLOEXEC);

    has_temporary = descriptor >= 0;
    sigprocmask(SIG_SETMASK, &previous, NULL);
    if (descriptor >= 0)
        fchmod(descriptor, mode); /* not every file system has modes */
    return descriptor;
}

int atomic_file_open(const char *path)
{
    const mode_t mask = umask(0);
    struct stat old;

    umask(mask);
    if (stat(path, &old) != 0) {
        if ((size_t)snprintf(target, sizeof target, "%s", path) < sizeof target)
            return create_temporary(0666 & ~mask);
        errno = ENAMETOOLONG;
        return -1;
    }
    /* /dev/stdout may lead to a regular file, which is not ours to replace. */
    if (!S_ISREG(old.st_mode) || span_starts(span_of(path), "/dev/std") ||
        span_starts(span_of(path), "/dev/fd/"))
        return open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
    /* A symbolic link stays, and the file behind it is replaced. */
    if (access(path, W_OK) != 0 || !realpath(path, target))
        return -1;
    return create_temporary(old.st_mode & 0777);
}

bool atomic_file_commit(void)
{
    if (has_temporary && rename(temporary, target) != 0)
        return false;
    has_temporary = false;
    return true;
}
