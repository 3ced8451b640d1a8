#include "format/traverse.h"

#include "base/diag.h"
#include "base/jobs.h"
#include "base/limits.h"
#include "base/memory.h"
#include "format/folder.h"
#include "format/operand.h"
#include "io/atomic_file.h"
#include "text/pattern.h"
#include "unpack/archive.h"
#include "unpack/decode.h"

#include <sys/stat.h>
#include <unistd.h>

enum { SMALL_MEMBER = 2 << 20 };

/* A file, or a member of an archive, waiting to be read. */
struct task {
    struct traversal *traversal;
    char *name;
    struct input *in; /* NULL for a file */
    int depth;        /* archives around it */
    bool is_member;
};

static void run_task(void *argument);

static struct task *new_task(struct traversal *traversal, const char *name, bool is_member)
{
    struct task *task = emalloc(sizeof *task);

    *task = (struct task){traversal, span_duplicate(span_of(name)), .is_member = is_member};
    return task;
}

static bool goes_on(const struct traversal *traversal)
{
    return traversal->mode != LOOK_NO_FURTHER &&
           !(traversal->settings->head_only && head_is_spent());
}

static void fail_archive(const struct task *task, const char *reason)
{
    if (task->traversal->mode < LOOK_SILENTLY)
        diag_error("%s: %s", task->name, reason);
    task->traversal->has_failed = true;
}

/* A small member is read whole, which frees the archive to go on while another thread parses it. */
static bool can_set_aside(const struct task *member)
{
    return member->traversal->mode == READ_IN_JOBS && job_can_hand_off() &&
           !member->in->stream->may_block &&
           input_peek(member->in, SMALL_MEMBER).size < SMALL_MEMBER;
}

/* Whether `outer` is `inner`, or an archive or a folder around it. */
static bool encloses(const char *outer, const char *inner)
{
    const size_t size = strlen(outer);

    return strncmp(outer, inner, size) == 0 &&
           (!inner[size] || strchr(":/", inner[size]) || outer[size - 1] == '/');
}

static bool is_on_the_way(const struct traversal *traversal, const char *name)
{
    return !traversal->names_member || encloses(name, traversal->path) ||
           encloses(traversal->path, name);
}

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than LIMIT_CONTAINER_DEPTH */
static void read_archive(const struct task *task, struct input *in)
{
    struct traversal *traversal = task->traversal;
    struct archive_reader *archive = archive_open(in);

    traversal->has_members |= encloses(traversal->path, task->name);

    for (struct archive_member member; goes_on(traversal) && archive_next(archive, &member);) {
        if (!is_on_the_way(traversal, member.name)) {
            if (member.in)
                input_discard(member.in);
            continue;
        }
        if (!member.in) {
            if (traversal->mode < LOOK)
                diag_warning(member.name,
                             "a hard link to an earlier member, which is not read again");
            continue;
        }

        struct task *inner =
            new_task(traversal, member.name,
                     !traversal->names_member || strcmp(member.name, traversal->path) != 0);

        inner->depth = task->depth + 1;
        inner->in = member.in;
        if (!traversal->names_member && can_set_aside(inner))
            job_start(run_task, inner);
        else
            run_task(inner);
    }
    if (archive_failure(archive))
        fail_archive(task, archive_failure(archive));
    archive_close(archive);
}

static void read_file(const struct task *task, struct input *in)
{
    struct traversal *traversal = task->traversal;
    const struct pattern *member = task->is_member ? traversal->settings->member : NULL;

    if (!encloses(traversal->path, task->name) ||
        (member && !pattern_matches(member, member_name(traversal->path, task->name)))) {
        input_discard(in);
        return;
    }
    if (traversal->names_member)
        traversal->has_found_it = true;
    traversal->visit(traversal, in, task->is_member);
    if (in->has_errors || input_is_broken(in))
        traversal->has_failed = true;
    (traversal->mode < LOOK ? input_close : input_discard)(in);
}

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than LIMIT_CONTAINER_DEPTH */
static void run_task(void *argument)
{
    struct task *task = argument;
    struct input *in = task->in ? input_decode(task->in) : open_decoded(task->name);

    if (in && task->traversal->settings->head_only)
        in = input_head(in);
    if (!in) {
        task->traversal->has_failed = true;
    } else if (!is_archive(in)) {
        read_file(task, in);
    } else if (task->depth < LIMIT_CONTAINER_DEPTH) {
        read_archive(task, in);
    } else {
        fail_archive(task, BEYOND_CONTAINER_LIMIT);
        input_discard(in);
    }
    free(task->name);
    free(task);
}

static void start_task(struct task *task)
{
    if (task->traversal->mode == READ_IN_JOBS)
        job_start(run_task, task);
    else
        run_task(task);
}

static bool is_same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static bool is_output(const struct input_settings *settings, const char *path)
{
    struct stat member, output;

    if (strstr(path, "/" ATOMIC_FILE_PREFIX))
        return true;
    return stat(path, &member) == 0 &&
           (settings->output ? stat(settings->output, &output) : fstat(STDOUT_FILENO, &output)) ==
               0 &&
           is_same_file(&member, &output);
}

static bool start_folder_member(const char *path, void *context)
{
    struct traversal *traversal = context;

    if (!is_output(traversal->settings, path))
        start_task(new_task(traversal, path, true));
    return goes_on(traversal);
}

static void traverse_member(struct traversal *traversal, struct span archive)
{
    char *name = span_duplicate(archive);

    traversal->names_member = true;
    run_task(new_task(traversal, name, false));
    if (!traversal->has_found_it && !traversal->has_failed) {
        diag_error("%s: no such member in %s", traversal->path, name);
        traversal->has_failed = true;
    }
    free(name);
}

void traverse_path(struct traversal *traversal, bool may_overlap)
{
    const char *path = traversal->path;
    struct stat status;

    if (strcmp(path, "-") == 0 || stat(path, &status) != 0)
        status.st_mode = 0; /* opening it will say why */
    if (!status.st_mode && operand_archive(path).size) {
        traverse_member(traversal, operand_archive(path));
    } else if (S_ISDIR(status.st_mode)) {
        traversal->has_members = true;
        folder_visit(path, start_folder_member, traversal);
    } else if (S_ISREG(status.st_mode) && may_overlap) {
        start_task(new_task(traversal, path, false));
    } else {
        /* Before a pipe can keep us waiting, all that came earlier must be out. */
        if (!S_ISREG(status.st_mode))
            await_turn();
        run_task(new_task(traversal, path, false));
    }
}

void traverse_input(struct traversal *traversal, struct input *in)
{
    struct task *task = new_task(traversal, in->name, false);

    task->in = in;
    run_task(task);
}
