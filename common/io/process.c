#include "io/process.h"

#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PIPE_SIZE = 1 << 20 };

static int redirect(posix_spawn_file_actions_t *actions, int from, int to)
{
    if (from < 0)
        return posix_spawn_file_actions_addopen(actions, to, "/dev/null", O_RDWR, 0);
    return from == to ? 0 : posix_spawn_file_actions_adddup2(actions, from, to);
}

/* Returns 0 or an errno. */
static int spawn(pid_t *pid, const char *const *argv, const int descriptors[3])
{
    /* posix_spawnp changes no argument; its prototype is just older than const. */
    char *const *arguments;
    posix_spawn_file_actions_t actions;
    int error = posix_spawn_file_actions_init(&actions);

    if (error)
        return error;
    memcpy(&arguments, &argv, sizeof arguments);
    for (int i = 0; i < 3 && !error; i++)
        error = redirect(&actions, descriptors[i], i);
    /* Ignored, as a parent may have left it, this would lose the child's status. */
    signal(SIGCHLD, SIG_DFL);
    if (!error)
        error = posix_spawnp(pid, argv[0], &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

bool child_start(struct child *child, const char *const *argv, int input, int errors)
{
    int ends[2];

    if (pipe2(ends, O_CLOEXEC) != 0)
        return false;

    /* With room to run ahead, the child works while we do; the usual size will do too. */
    fcntl(ends[0], F_SETPIPE_SZ, PIPE_SIZE);

    const int error = spawn(&child->pid, argv, (const int[]){input, ends[1], errors});

    close(ends[1]);
    if (error) {
        close(ends[0]);
        errno = error;
        return false;
    }
    child->output = input_open(stream_from_descriptor(ends[0]), argv[0]);
    return true;
}

int child_finish(struct child *child)
{
    int status;

    input_close(child->output);
    while (waitpid(child->pid, &status, 0) < 0)
        if (errno != EINTR)
            return EXIT_FAILURE;
    return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

char *sibling_path(const char *tool)
{
    char self[PATH_MAX];
    const ssize_t size = readlink("/proc/self/exe", self, sizeof self);
    const char *slash = span_find_last_byte((struct span){self, size > 0 ? (size_t)size : 0}, '/');
    struct buffer path = {0};

    /* Without /proc, the bare name is left to the PATH. */
    put_format(&path, "%.*s%s", slash ? (int)(slash + 1 - self) : 0, self, tool);
    return path.data;
}
