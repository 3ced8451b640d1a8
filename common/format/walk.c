#include "format/walk.h"

#include "base/diag.h"
#include "base/jobs.h"
#include "base/limits.h"
#include "base/memory.h"
#include "base/settings.h"
#include "format/folder.h"
#include "format/operand.h"
#include "unpack/archive.h"
#include "unpack/decode.h"

#include <inttypes.h>
#include <sys/stat.h>

enum { MOST_READERS = 16, SMALL_MEMBER = 2 << 20 };

struct operand {
    char *path;
    uint64_t wanted_report;
    const struct reader *readers;
    void *context;

    /* What became of its members; written only with the turn. */
    bool has_members;
    uint64_t fitting, skipped, failed;
    const struct format *skipped_format; /* of one that another tool reads */
};

/* A file, or a member of an archive, waiting to be read. */
struct task {
    struct operand *operand;
    char *name;
    struct input *in; /* NULL for a file */
    int depth;        /* archives around it */
    bool is_member;
};

struct outcome {
    enum { MEMBER_FITS, MEMBER_SKIPPED, MEMBER_FAILED, CONTAINER_OPENED } kind;
    const struct format *format;
};

static void count_outcome(void *target, struct span payload)
{
    struct operand *operand = target;
    struct outcome outcome;

    memcpy(&outcome, payload.data, sizeof outcome);
    operand->has_members = true;
    operand->fitting += outcome.kind == MEMBER_FITS;
    operand->skipped += outcome.kind == MEMBER_SKIPPED;
    operand->failed += outcome.kind == MEMBER_FAILED;
    if (outcome.kind == MEMBER_SKIPPED && outcome.format && outcome.format->tool)
        operand->skipped_format = outcome.format;
}

static void record(struct operand *operand, struct outcome outcome)
{
    in_order(count_outcome, operand, (struct span){(const char *)&outcome, sizeof outcome});
}

static void explain_misfit(const struct input *in)
{
    if (!in->format)
        diag_error("%s: not a profile or report that %s reads", in->name, settings.program);
    else if (in->format->tool)
        diag_error("%s: this is %s; use %s", in->name, in->format->description, in->format->tool);
    else
        diag_error("%s: this is %s", in->name, in->format->description);
}

static const struct reader *choose_reader(struct input *in, const struct reader *readers)
{
    const struct format *own[MOST_READERS];
    size_t count = 0;

    for (; readers[count].format && count < MOST_READERS; count++)
        own[count] = readers[count].format;
    in->format = format_identify(in, own, count);
    for (size_t i = 0; i < count; i++)
        if (own[i] == in->format)
            return &readers[i];
    return NULL;
}

static void read_profile(const struct task *task, struct input *in)
{
    const struct reader *reader = choose_reader(in, task->operand->readers);
    struct outcome outcome = {MEMBER_FITS, in->format};

    if (reader) {
        in->wanted_report = task->operand->wanted_report;
        reader->read(in, task->operand->context);
    } else if (input_is_broken(in)) {
        outcome.kind = MEMBER_FAILED;
    } else if (task->is_member) {
        outcome.kind = MEMBER_SKIPPED;
    } else {
        explain_misfit(in);
    }
    if (task->is_member)
        record(task->operand, outcome);
    input_close(in);
}

static void run_task(void *argument);

static struct task *new_task(struct operand *operand, struct span name, bool is_member)
{
    struct task *task = emalloc(sizeof *task);

    *task = (struct task){.operand = operand, .name = span_duplicate(name), .is_member = is_member};
    return task;
}

/* A small member is read whole, which frees the archive to go on while another thread parses it. */
static bool can_set_aside(struct input *member)
{
    return job_can_hand_off() && !member->stream->may_block &&
           input_peek(member, SMALL_MEMBER).size < SMALL_MEMBER;
}

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than LIMIT_CONTAINER_DEPTH */
static void read_archive(const struct task *task, struct input *in)
{
    struct archive_reader *bundle = archive_open(in);

    for (struct archive_member member; archive_next(bundle, &member);) {
        if (!member.in) {
            diag_warning(member.name, "a hard link to an earlier member, which is not read again");
            continue;
        }

        struct task *inner = new_task(task->operand, span_of(member.name), true);

        inner->depth = task->depth + 1;
        inner->in = member.in;
        if (can_set_aside(inner->in))
            job_start(run_task, inner);
        else
            run_task(inner);
    }
    if (archive_failure(bundle))
        diag_error("%s: %s", task->name, archive_failure(bundle));
    record(task->operand,
           (struct outcome){archive_failure(bundle) ? MEMBER_FAILED : CONTAINER_OPENED, NULL});
    archive_close(bundle);
}

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than LIMIT_CONTAINER_DEPTH */
static void run_task(void *argument)
{
    struct task *task = argument;
    struct input *in = task->in ? input_decode(task->in) : open_decoded(task->name);

    if (in && !is_archive(in)) {
        if (!task->is_member || member_is_chosen(task->operand->path, task->name))
            read_profile(task, in);
        else
            input_discard(in);
    } else if (in && task->depth < LIMIT_CONTAINER_DEPTH) {
        read_archive(task, in);
    } else if (in) {
        diag_error("%s: " BEYOND_CONTAINER_LIMIT, task->name);
        record(task->operand, (struct outcome){MEMBER_FAILED, NULL});
        input_discard(in);
    }
    free(task->name);
    free(task);
}

static void start_folder_member(const char *path, void *operand)
{
    job_start(run_task, new_task(operand, span_of(path), true));
}

static void conclude(void *target, struct span unused)
{
    struct operand *operand = target;
    const struct format *other = operand->skipped_format;
    const bool has_nothing = operand->has_members && !operand->fitting && !operand->failed;

    (void)unused;
    if (has_nothing && other)
        diag_error("%s: no member is for %s, but one is %s; use %s", operand->path,
                   settings.program, other->description, other->tool);
    else if (has_nothing)
        diag_error("%s: no member %sis a profile or report that %s reads", operand->path,
                   settings.member ? "that --member picks " : "", settings.program);
    else if (operand->skipped)
        diag_warning(operand->path, "skipped %" PRIu64 " %s", operand->skipped,
                     operand->skipped == 1 ? "member in another format"
                                           : "members in other formats");
    free(operand->path);
    free(operand);
}

static void start_operand(const char *text, bool is_last, const struct reader *readers,
                          void *context)
{
    struct operand *operand = ecalloc(1, sizeof *operand);
    const struct span path = operand_path(text, &operand->wanted_report);
    struct stat status = {0};

    operand->path = span_duplicate(path);
    operand->readers = readers;
    operand->context = context;
    if (!span_is(path, "-") && stat(operand->path, &status) != 0)
        status.st_mode = 0; /* opening it will say why */
    if (S_ISDIR(status.st_mode)) {
        record(operand, (struct outcome){CONTAINER_OPENED, NULL});
        folder_visit(operand->path, start_folder_member, operand);
    } else if (S_ISREG(status.st_mode) && !is_last) {
        job_start(run_task, new_task(operand, path, false));
    } else {
        /* Before a pipe can keep us waiting, all that came earlier must be out. */
        if (!S_ISREG(status.st_mode))
            await_turn();
        run_task(new_task(operand, path, false));
    }
    in_order(conclude, operand, SPAN(""));
}

void walk(const char *const *operands, size_t count, const struct reader *readers, void *context)
{
    if (count == 0)
        start_operand("-", true, readers, context);
    for (size_t i = 0; i < count; i++)
        start_operand(operands[i], i + 1 == count, readers, context);
    jobs_finish();
}
