#include "format/traverse.h"

#include "base/diag.h"
#include "base/jobs.h"
#include "base/limits.h"
#include "base/memory.h"
#include "collections/tally.h"
#include "format/folder.h"
#include "format/operand.h"
#include "io/files/atomic_file.h"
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

/* A member "a:1" is not inside a member "a", unless it was found there. */
static bool is_on_the_way(const struct task *archive, const char *name)
{
    const char *path = archive->traversal->path;

    return !archive->traversal->names_member || encloses(name, path) ||
           encloses(path, archive->name) || (encloses(path, name) && name[strlen(path)] != ':');
}

static bool is_named(const struct traversal *traversal, const char *name)
{
    return traversal->names_member && strcmp(name, traversal->path) == 0;
}

/* Whether the operand and --member both take a file of that name. */
static bool is_picked(const struct traversal *traversal, const char *name, bool is_member)
{
    const struct pattern *pattern = is_member ? traversal->settings->member : NULL;

    return encloses(traversal->path, name) &&
           (!pattern || pattern_matches(pattern, member_name(traversal->path, name)));
}

/* NOLINTBEGIN(misc-no-recursion): no deeper than LIMIT_CONTAINER_DEPTH */
static void read_member(const struct task *task, struct archive_reader *archive, const char *name)
{
    struct task *inner = new_task(task->traversal, name, !is_named(task->traversal, name));

    inner->depth = task->depth + 1;
    inner->in = archive_data(archive, name);
    if (!task->traversal->names_member && can_set_aside(inner))
        job_start(run_task, inner);
    else
        run_task(inner);
}

/* Goes through the archive once more, to the last of the `count` members that the link may mean. */
static bool read_target(const struct task *task, const struct archive_member *link, int64_t count)
{
    struct input *in = !task->in && operand_is_stored(task->name) ? open_decoded(task->name) : NULL;
    struct archive_member member;

    if (!in)
        return false;

    struct archive_reader *archive = archive_open(in);
    bool is_found = false;

    while (!is_found && archive_next(archive, &member))
        is_found = !member.target && strcmp(member.name, link->target) == 0 && --count == 0;
    if (is_found)
        read_member(task, archive, link->name);
    archive_close(archive);
    return is_found;
}

static void read_link(const struct task *task, const struct archive_member *link, int64_t count)
{
    struct traversal *traversal = task->traversal;

    if (traversal->settings->head_only ||
        (!encloses(link->name, traversal->path) && !is_picked(traversal, link->name, true)))
        return;
    if (is_picked(traversal, link->target, !is_named(traversal, link->target))) {
        if (traversal->mode < LOOK)
            diag_warning(link->name, "a hard link to an earlier member, which is not read again");
    } else if (!read_target(task, link, count)) {
        if (traversal->mode < LOOK_SILENTLY)
            diag_error("%s: a hard link to %s, which cannot be gone back to; pick that instead",
                       link->name, link->target);
        traversal->has_failed = true;
    }
}

static int64_t *count_of(struct tally *names, const char *name)
{
    return tally_counts(names, tally_entry(names, span_of(name)));
}

static void read_archive(const struct task *task, struct input *in)
{
    struct traversal *traversal = task->traversal;
    struct archive_reader *archive = archive_open(in);
    const bool may_go_back = traversal->names_member || traversal->settings->member;
    struct tally seen = {.width = 1}; /* a name may come again, with newer data */

    traversal->has_members |= encloses(traversal->path, task->name);
    for (struct archive_member member; goes_on(traversal) && archive_next(archive, &member);) {
        if (may_go_back && !member.target)
            ++*count_of(&seen, member.name);
        if (!is_on_the_way(task, member.name))
            continue;
        if (member.target)
            read_link(task, &member, may_go_back ? *count_of(&seen, member.target) : 0);
        else
            read_member(task, archive, member.name);
    }
    if (archive_failure(archive))
        fail_archive(task, archive_failure(archive));
    tally_free(&seen);
    archive_close(archive);
}

static void read_file(const struct task *task, struct input *in)
{
    struct traversal *traversal = task->traversal;

    if (!is_picked(traversal, task->name, task->is_member)) {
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
/* NOLINTEND(misc-no-recursion) */

static void start_task(struct task *task)
{
    if (task->traversal->mode == READ_IN_JOBS)
        job_start(run_task, task);
    else
        run_task(task);
}

static bool is_output(const struct input_settings *settings, const char *path)
{
    struct stat member, output;

    if (strstr(path, "/" ATOMIC_FILE_PREFIX))
        return true;
    return stat(path, &member) == 0 &&
           (settings->output ? stat(settings->output, &output) : fstat(STDOUT_FILENO, &output)) ==
               0 &&
           member.st_dev == output.st_dev && member.st_ino == output.st_ino;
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
