#include "format/probe.h"

#include "base/diag.h"
#include "base/limits.h"
#include "base/memory.h"
#include "format/operand.h"
#include "io/files/temporary.h"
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
    struct probe *probe;
};

/* One pass over the members of a folder or archive: to find a profile, or to read the tables. */
struct pass {
    struct traversal traversal;
    struct probe *probe;
    void (*read)(struct input *in, void *context);
    void *context;
    size_t skipped;
};

static bool is_table(const struct format *format)
{
    return format == &format_tsv || format == &format_loose_tsv;
}

static bool is_profile(const struct format *format)
{
    return format && format->tool && !is_table(format) && !format->advice;
}

static const struct format *identify(const struct probe *probe, struct input *in)
{
    return in->format = format_identify(in, (const struct format *const[]){NULL},
                                        probe->settings->columns != NULL);
}

static size_t read_tap(struct stream *stream, char *to, size_t room)
{
    const struct tap *tap = (struct tap *)stream;
    const size_t size = tap->source->read(tap->source, to, room);

    if (tap->probe->is_recording)
        put_bytes(&tap->probe->seen, to, size);
    return tap->source->error[0] ? stream_fail(stream, "%s", tap->source->error) : size;
}

static void close_tap(struct stream *stream)
{
    struct tap *tap = (struct tap *)stream;

    tap->source->close(tap->source);
    free(tap);
}

/* Writes what was seen, and all that follows it, to probe->copy; but not an endless line. */
static bool copy_pipe(struct probe *probe, struct stream *source)
{
    enum { BLOCK_SIZE = 1 << 16 };
    struct buffer *block = &probe->seen;
    size_t line_size = 0;

    probe->copy = temporary_file();
    do {
        const char *newline = span_find_last_byte(buffer_span(block), '\n');

        line_size =
            newline ? (size_t)(block->data + block->size - newline) - 1 : line_size + block->size;
        temporary_write(probe->copy, buffer_span(block));
        block->size = 0;
        block->size = source->read(source, buffer_reserve(block, BLOCK_SIZE), BLOCK_SIZE);
    } while (block->size && line_size <= LIMIT_LINE_BYTES);
    if (source->error[0] || block->size)
        diag_error("%s: %s", probe->path, block->size ? BEYOND_LINE_LIMIT : source->error);
    return !source->error[0] && !block->size;
}

static void look_at_member(struct traversal *traversal, struct input *in, bool is_member)
{
    struct probe *probe = ((struct pass *)traversal)->probe;
    const struct format *format = identify(probe, in);

    (void)is_member;
    if (format && format->evidence == EVIDENCE_HINT) {
        probe->format = probe->format ? probe->format : format;
    } else if (is_profile(format) || is_table(format)) {
        probe->format = format;
        traversal->mode = is_table(format) ? LOOK_SILENTLY : LOOK_NO_FURTHER;
    }
}

static void read_member(struct traversal *traversal, struct input *in, bool is_member)
{
    struct pass *pass = (struct pass *)traversal;

    (void)is_member;
    if (is_table(identify(pass->probe, in)))
        pass->read(in, pass->context);
    else
        pass->skipped++;
    if (in->format == &format_empty && !span_starts(base_name(in->source), "."))
        names_add(&pass->probe->empty_members, in->source);
}

static void traverse(struct pass *pass)
{
    const struct probe *probe = pass->probe;

    pass->traversal.path = probe->path;
    pass->traversal.settings = probe->settings;
    if (probe->copy < 0) {
        traverse_path(&pass->traversal, false);
    } else {
        const int descriptor = fcntl(probe->copy, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);

        lseek(probe->copy, 0, SEEK_SET);
        traverse_input(&pass->traversal,
                       input_open(stream_from_descriptor(descriptor), probe->path));
    }
}

static bool look_into_members(struct probe *probe)
{
    struct pass pass = {{.mode = LOOK, .visit = look_at_member}, .probe = probe};

    traverse(&pass);
    probe->has_members = pass.traversal.has_members;
    if (!probe->format && !(pass.traversal.names_member && !pass.traversal.has_found_it))
        diag_error("%s: no member %sis a profile, a report or a table", probe->path,
                   probe->settings->member ? "that --member picks " : "");
    return probe->format != NULL;
}

static void explain_wrong_format(const struct probe *probe)
{
    const struct format *format = probe->format;

    if (format && format->advice)
        diag_error("%s: this is %s; %s", probe->path, format->description, format->advice);
    else if (format)
        diag_error("%s: this is %s", probe->path, format->description);
    else
        diag_error("%s: not a profile, a report or a table", probe->path);
}

static bool look_into_file(struct probe *probe, int descriptor)
{
    struct stream *source = stream_from_descriptor(descriptor);
    struct tap *tap = emalloc(sizeof *tap);
    const bool is_pipe = source->may_block || descriptor == STDIN_FILENO;

    /* No second thread reads ahead in what may block, so `source` stays ours to copy. */
    *tap = (struct tap){{read_tap, close_tap, .may_block = is_pipe}, source, probe};
    probe->is_recording = is_pipe;

    struct input *in = input_decode(input_open(&tap->stream, probe->path));
    if (probe->settings->head_only)
        in = input_head(in);

    const bool has_members = is_archive(in);

    probe->format = has_members ? NULL : identify(probe, in);
    probe->is_recording = false;
    if (is_table(probe->format)) {
        probe->table = in;
        return true;
    }
    if (!has_members && !is_profile(probe->format)) {
        if (!input_is_broken(in))
            explain_wrong_format(probe);
        input_close(in);
        return false;
    }

    const bool is_whole = !is_pipe || copy_pipe(probe, source);

    input_discard(in);
    return is_whole && (!has_members || look_into_members(probe));
}

static bool look_into(struct probe *probe)
{
    struct stat status;

    if (strcmp(probe->path, "-") == 0)
        return look_into_file(probe, STDIN_FILENO);
    if (stat(probe->path, &status) == 0 ? S_ISDIR(status.st_mode)
                                        : operand_archive(probe->path).size != 0)
        return look_into_members(probe);

    const int descriptor = open(probe->path, O_RDONLY | O_CLOEXEC);

    if (descriptor < 0)
        diag_error("%s: %s", probe->path, strerror(errno));
    return descriptor >= 0 && look_into_file(probe, descriptor);
}

bool probe_open(struct probe *probe, const char *operand, const struct input_settings *settings)
{
    *probe = (struct probe){.copy = -1, .settings = settings};
    probe->path = span_duplicate(operand_path(operand, &probe->report));

    const bool is_readable = look_into(probe);

    buffer_free(&probe->seen);
    if (!is_readable)
        probe_close(probe);
    else if (is_profile(probe->format))
        probe->reader = reader_named(probe->format->tool);
    return is_readable;
}

bool probe_read_tables(struct probe *probe, void (*read)(struct input *in, void *context),
                       void *context)
{
    struct pass pass = {
        {.mode = READ_IN_TURN, .visit = read_member}, probe, read, .context = context};

    if (probe->report > 1) {
        diag_error("%s: #N picks a report, and this is a table; try --where source=RE",
                   probe->path);
        return false;
    }
    if (probe->table) {
        read(probe->table, context);
        pass.traversal.has_failed = probe->table->has_errors || input_is_broken(probe->table);
        input_close(probe->table);
        probe->table = NULL;
    } else {
        traverse(&pass);
    }
    if (pass.skipped)
        diag_warning(probe->path, "skipped %zu %s", pass.skipped,
                     pass.skipped == 1 ? "member that is no table" : "members that are no tables");
    return !pass.traversal.has_failed;
}

void probe_close(struct probe *probe)
{
    if (probe->table)
        input_discard(probe->table);
    if (probe->copy >= 0)
        close(probe->copy);
    names_free(&probe->empty_members);
    free(probe->path);
    *probe = (struct probe){.copy = -1};
}
