#include "io/process.h"

#include "base/diag.h"
#include "io/files/temporary.h"
#include "text/lex.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PIPE_SIZE = 1 << 20, LONGEST_QUOTE = 200 };

void words_add(struct words *words, const char *format, ...)
{
    struct buffer word = {0};
    va_list arguments;

    va_start(arguments, format);
    put_vformat(&word, format, arguments);
    va_end(arguments);
    RESERVE(words->items, words->capacity, words->count + 2);
    words->items[words->count++] = arena_copy(&words->arena, buffer_span(&word)).data;
    words->items[words->count] = NULL;
    buffer_free(&word);
}

void words_free(struct words *words)
{
    free(words->items);
    arena_free(&words->arena);
}

/* Without /proc, a sibling too is left to the PATH. */
static void put_program(struct buffer *out, const struct process *process)
{
    char self[PATH_MAX];
    const ssize_t size =
        process->kind == PROCESS_SIBLING ? readlink("/proc/self/exe", self, sizeof self) : 0;
    const char *slash = span_find_last_byte((struct span){self, size > 0 ? (size_t)size : 0}, '/');

    put_format(out, "%.*s%s", slash ? (int)(slash + 1 - self) : 0, self, process->name);
}

static int redirect(posix_spawn_file_actions_t *actions, int from, int to)
{
    if (from < 0)
        return posix_spawn_file_actions_addopen(actions, to, "/dev/null", O_RDWR, 0);
    return from == to ? 0 : posix_spawn_file_actions_adddup2(actions, from, to);
}

/* Returns 0 or an errno. */
static int spawn(struct process *process, const char *const *argv, const int descriptors[3])
{
    /* posix_spawnp changes no argument; its prototype is just older than const. */
    char *const *arguments;
    struct buffer program = {0};
    posix_spawn_file_actions_t actions;
    int error = posix_spawn_file_actions_init(&actions);

    if (error)
        return error;
    memcpy(&arguments, &argv, sizeof arguments);
    for (int i = 0; i < 3 && !error; i++)
        error = redirect(&actions, descriptors[i], i);
    /* Ignored, as a parent may have left it, this would lose the child's status. */
    signal(SIGCHLD, SIG_DFL);
    put_program(&program, process);
    if (!error)
        error = posix_spawnp(&process->pid, program.data, &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    buffer_free(&program);
    return error;
}

static void close_messages(const struct process *process)
{
    if (process->kind == PROCESS_FOREIGN)
        close(process->messages);
}

bool process_start(struct process *process, enum process_kind kind, const char *subject,
                   const char *const *argv, int input)
{
    int ends[2];

    *process = (struct process){kind, subject, .name = argv[0]};
    process->messages = kind == PROCESS_FOREIGN ? temporary_file() : STDERR_FILENO;
    if (pipe2(ends, O_CLOEXEC) != 0)
        fatal("cannot make a pipe: %s", strerror(errno));
    /* With room to run ahead, the child works while we do; the usual size will do too. */
    fcntl(ends[0], F_SETPIPE_SZ, PIPE_SIZE);

    const int error = spawn(process, argv, (const int[]){input, ends[1], process->messages});

    close(ends[1]);
    if (error) {
        diag_error("%s: %s is needed for this, and cannot be started: %s", subject, process->name,
                   strerror(error));
        close(ends[0]);
        close_messages(process);
        return false;
    }
    process->output = input_open(stream_from_descriptor(ends[0]), process->name);
    return true;
}

static void report_status(const struct process *process, int status)
{
    char first[LONGEST_QUOTE];
    const ssize_t size =
        process->kind == PROCESS_FOREIGN ? pread(process->messages, first, sizeof first, 0) : 0;
    struct span said = {first, size > 0 ? (size_t)size : 0};

    lex_run(&said, " \n");
    said = lex_until(&said, '\n');
    if (process->kind == PROCESS_SIBLING && status == STATUS_USAGE)
        diag_exit(STATUS_USAGE);
    if (process->kind == PROCESS_SIBLING && status == STATUS_FAILED)
        diag_fail();
    else
        diag_error("%s: %s failed with status %d%s%.*s", process->subject, process->name, status,
                   said.size ? ": " : "", SPAN_QUOTE(said));
}

static int wait_for(struct process *process)
{
    int status;

    input_close(process->output);
    while (waitpid(process->pid, &status, 0) < 0)
        if (errno != EINTR)
            fatal("cannot wait for %s: %s", process->name, strerror(errno));
    return status;
}

void process_abandon(struct process *process)
{
    wait_for(process);
    close_messages(process);
}

bool process_finish(struct process *process)
{
    const int status = wait_for(process);

    if (WIFSIGNALED(status))
        diag_error("%s: %s died: %s", process->subject, process->name, strsignal(WTERMSIG(status)));
    else if (status)
        report_status(process, WEXITSTATUS(status));
    close_messages(process);
    return status == 0;
}

bool process_run(enum process_kind kind, const char *subject, const char *const *argv, int input,
                 struct buffer *out)
{
    struct process process;

    if (!process_start(&process, kind, subject, argv, input))
        return false;
    input_copy(process.output, out);
    return process_finish(&process);
}
