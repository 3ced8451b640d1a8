#include "format/probe.h"

#include "base/diag.h"
#include "base/limits.h"
#include "base/memory.h"
#include "base/settings.h"
#include "format/folder.h"
#include "format/operand.h"
#include "io/temporary.h"
#include "unpack/archive.h"
#include "unpack/decode.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

/* Remembers what is read from a pipe, until it is known whether another program will need it. */
struct tap {
    struct stream stream;
    struct stream *source; /* owned */
    struct origin *origin;
};

/* One pass over the members of a folder or archive: to find a profile, or to read the tables. */
struct pass {
    struct origin *origin;
    void (*read)(struct input *in, void *context); /* NULL while looking for a profile */
    void *context;
    size_t skipped;
    bool has_failed;
};

static bool is_table(const struct format *format)
{
    return format == &format_tsv || format == &format_loose_tsv;
}

static bool is_profile(const struct format *format)
{
    return format && format->tool && !is_table(format) && format != &format_gmon &&
           format != &format_elf;
}

static size_t read_tap(struct stream *stream, char *to, size_t room)
{
    const struct tap *tap = (struct tap *)stream;
    const size_t size = tap->source->read(tap->source, to, room);

    if (tap->origin->is_recording)
        put_bytes(&tap->origin->seen, to, size);
    return tap->source->error[0] ? stream_fail(stream, "%s", tap->source->error) : size;
}

static void close_tap(struct stream *stream)
{
    struct tap *tap = (struct tap *)stream;

    tap->source->close(tap->source);
    free(tap);
}

/* Writes what was seen, and all that follows it, to origin->copy. */
static bool copy_pipe(struct origin *origin, struct stream *source)
{
    enum { BLOCK_SIZE = 1 << 16 };
    struct buffer *block = &origin->seen;

    origin->copy = temporary_file();
    do {
        temporary_write(origin->copy, buffer_span(block));
        block->size = 0;
        block->size = source->read(source, buffer_reserve(block, BLOCK_SIZE), BLOCK_SIZE);
    } while (block->size);
    if (source->error[0])
        diag_error("%s: %s", origin->path, source->error);
    return !source->error[0];
}

static bool is_over(const struct pass *pass)
{
    return !pass->read && is_profile(pass->origin->format);
}

/* Looking ahead is silent: whoever reads the member will say what is wrong with it. */
static void end_member(struct pass *pass, struct input *in)
{
    pass->has_failed |= in->has_errors || input_is_broken(in);
    (pass->read ? input_close : input_discard)(in);
}

static void visit_file(struct pass *pass, struct input *in)
{
    if (!member_is_chosen(pass->origin->path, in->name)) {
        input_discard(in);
        return;
    }
    in->format = format_identify(in, NULL, 0);
    if (!pass->read && (is_profile(in->format) || is_table(in->format)))
        pass->origin->format = in->format;
    else if (pass->read && is_table(in->format))
        pass->read(in, pass->context);
    else
        pass->skipped++;
    end_member(pass, in);
}

static void fail_archive(struct pass *pass, const char *name, const char *reason)
{
    if (pass->read || !pass->origin->format)
        diag_error("%s: %s", name, reason);
    pass->has_failed = true;
}

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than LIMIT_CONTAINER_DEPTH */
static void visit(struct pass *pass, struct input *in, int depth)
{
    if (!is_archive(in)) {
        visit_file(pass, in);
        return;
    }
    if (depth == LIMIT_CONTAINER_DEPTH) {
        fail_archive(pass, in->name, BEYOND_CONTAINER_LIMIT);
        input_discard(in);
        return;
    }

    struct archive_reader *bundle = archive_open(in);

    for (struct archive_member member; !is_over(pass) && archive_next(bundle, &member);) {
        if (member.in)
            visit(pass, input_decode(member.in), depth + 1);
        else
            pass->skipped++;
    }
    if (archive_failure(bundle))
        fail_archive(pass, in->name, archive_failure(bundle));
    archive_close(bundle);
}

static void visit_path(const char *path, void *context)
{
    struct pass *pass = context;
    struct input *in = is_over(pass) ? NULL : open_decoded(path);

    if (in)
        visit(pass, in, 0);
    else
        pass->has_failed |= !is_over(pass);
}

static void visit_members(struct pass *pass)
{
    const struct origin *origin = pass->origin;

    if (origin->is_folder) {
        folder_visit(origin->path, visit_path, pass);
    } else if (origin->copy < 0) {
        visit_path(origin->path, pass);
    } else {
        const int descriptor = fcntl(origin->copy, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);

        lseek(origin->copy, 0, SEEK_SET);
        visit(pass, input_decode(input_open(stream_from_descriptor(descriptor), origin->path)), 0);
    }
}

static bool look_into_members(struct origin *origin)
{
    visit_members(&(struct pass){.origin = origin});
    if (!origin->format)
        diag_error("%s: no member %sis a profile, a report or a table", origin->path,
                   settings.member ? "that --member picks " : "");
    return origin->format != NULL;
}

static void explain_misfit(const struct origin *origin)
{
    const struct format *format = origin->format;

    if (format == &format_gmon || format == &format_elf)
        diag_error("%s: this is %s; give %s the output of gprof-flat PROG GMON", origin->path,
                   format->description, settings.program);
    else if (format)
        diag_error("%s: this is %s", origin->path, format->description);
    else
        diag_error("%s: not a profile, a report or a table", origin->path);
}

static bool look_into_file(struct origin *origin, int descriptor)
{
    struct stream *source = stream_from_descriptor(descriptor);
    struct tap *tap = emalloc(sizeof *tap);
    const bool is_pipe = source->may_block || descriptor == STDIN_FILENO;

    /* No second thread reads ahead in what may block, so `source` stays ours to copy. */
    *tap = (struct tap){{read_tap, close_tap, .may_block = is_pipe}, source, origin};
    origin->is_recording = is_pipe;

    struct input *in = input_decode(input_open(&tap->stream, origin->path));
    const bool has_members = is_archive(in);

    origin->format = in->format = has_members ? NULL : format_identify(in, NULL, 0);
    origin->is_recording = false;
    if (is_table(origin->format)) {
        origin->table = in;
        return true;
    }
    if (!has_members && !is_profile(origin->format)) {
        if (!input_is_broken(in))
            explain_misfit(origin);
        input_close(in);
        return false;
    }

    const bool is_whole = !is_pipe || copy_pipe(origin, source);

    input_discard(in);
    return is_whole && (!has_members || look_into_members(origin));
}

static bool look_into(struct origin *origin)
{
    struct stat status;

    if (strcmp(origin->path, "-") == 0)
        return look_into_file(origin, STDIN_FILENO);
    origin->is_folder = stat(origin->path, &status) == 0 && S_ISDIR(status.st_mode);
    if (origin->is_folder)
        return look_into_members(origin);

    const int descriptor = open(origin->path, O_RDONLY | O_CLOEXEC);

    if (descriptor < 0)
        diag_error("%s: %s", origin->path, strerror(errno));
    return descriptor >= 0 && look_into_file(origin, descriptor);
}

bool origin_open(struct origin *origin, const char *operand)
{
    *origin = (struct origin){.copy = -1};
    origin->path = span_duplicate(operand_path(operand, &origin->report));

    const bool is_readable = look_into(origin);

    buffer_free(&origin->seen);
    if (!is_readable)
        origin_close(origin);
    else if (is_profile(origin->format))
        origin->tool = origin->format->tool;
    return is_readable;
}

bool origin_read_tables(struct origin *origin, void (*read)(struct input *in, void *context),
                        void *context)
{
    struct pass pass = {origin, read, .context = context};

    if (origin->report > 1) {
        diag_error("%s: #N picks a report, and this is a table; try --where source=RE",
                   origin->path);
        return false;
    }
    if (origin->table) {
        read(origin->table, context);
        end_member(&pass, origin->table);
        origin->table = NULL;
    } else {
        visit_members(&pass);
    }
    if (pass.skipped)
        diag_warning(origin->path, "skipped %zu %s", pass.skipped,
                     pass.skipped == 1 ? "member that is no table" : "members that are no tables");
    return !pass.has_failed;
}

void origin_close(struct origin *origin)
{
    if (origin->table)
        input_discard(origin->table);
    if (origin->copy >= 0)
        close(origin->copy);
    free(origin->path);
    *origin = (struct origin){.copy = -1};
}
