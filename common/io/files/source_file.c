#include "io/files/source_file.h"

#include "base/diag.h"
#include "text/lex.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LARGEST_SOURCE = 256 << 20 };

/* A profile may name any path, so no pipe or device is opened, and no more read than stat tells. */
static bool read_file(struct source_file *source, const char *path)
{
    struct stat status;
    const int descriptor =
        stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size <= LARGEST_SOURCE
            ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK)
            : -1;
    ssize_t size = 1;

    if (descriptor < 0)
        return false;
    source->text.size = 0;
    source->time = status.st_mtim;
    for (size_t left; (left = (size_t)status.st_size - source->text.size) && size > 0;) {
        do
            size = read(descriptor, buffer_reserve(&source->text, left), left);
        while (size < 0 && errno == EINTR);
        source->text.size += size > 0 ? (size_t)size : 0;
    }
    close(descriptor);
    return size >= 0;
}

/* A tree that has moved keeps the end of each path, so the longest end that exists is taken. */
bool source_file_read(struct source_file *source, struct span name,
                      const struct include_folder *folders)
{
    struct buffer path = {0};

    put_span(&path, name);

    bool is_read = !span_find_byte(name, '\0') && read_file(source, buffer_string(&path));

    for (; name.size && name.size < PATH_MAX && !is_read; lex_until(&name, '/')) {
        for (const struct include_folder *folder = folders; folder && !is_read;
             folder = folder->next) {
            path.size = 0;
            put_format(&path, "%s/%.*s", folder->path, (int)name.size, name.data);
            is_read = read_file(source, buffer_string(&path));
        }
    }
    buffer_free(&path);
    return is_read;
}

bool file_time(const char *path, struct timespec *time)
{
    struct stat status;

    if (strcmp(path, "-") == 0 || stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    *time = status.st_mtim;
    return true;
}

struct source_reader source_reader_open(const struct include_folder *folders,
                                        const char *const *profiles, size_t count)
{
    struct timespec oldest = {0}, own;

    for (size_t i = 0; i < count; i++)
        if (file_time(profiles[i], &own) && (!oldest.tv_sec || is_later(oldest, own)))
            oldest = own;
    return (struct source_reader){folders, .recorded = oldest};
}

struct span source_reader_text(struct source_reader *reader, struct span name)
{
    if (!name.size || !span_equal(name, buffer_span(&reader->last_name))) {
        buffer_set(&reader->last_name, name);
        if (!source_file_read(&reader->last, name, reader->folders)) {
            names_add(&reader->missing, name);
            reader->last.text.size = 0;
        } else if (reader->recorded.tv_sec && is_later(reader->last.time, reader->recorded)) {
            names_add(&reader->newer, name);
        }
    }

    struct span text = buffer_span(&reader->last.text);

    lex_literal(&text, "\357\273\277");
    return text;
}

static void warn_of(struct names *files, const char *fault, const char *advice)
{
    if (files->count == 1)
        diag_warning(files->items[0].data, "the source %s%s", fault, advice);
    else if (files->count)
        diag_warning(files->items[0].data, "this source %s, like %zu more%s", fault,
                     files->count - 1, advice);
    names_free(files);
}

void source_reader_close(struct source_reader *reader)
{
    warn_of(&reader->missing, "cannot be read", "; -I DIR says where sources have moved");
    warn_of(&reader->newer, "is newer than the profile", ", so lines may have moved");
    buffer_free(&reader->last.text);
    buffer_free(&reader->last_name);
}
