#include "format/folder.h"

#include "base/diag.h"
#include "base/memory.h"
#include "text/suffix.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

struct entry {
    char *path; /* a folder's ends in a slash, so that entries sort as whole paths do */
    size_t depth;
    dev_t device;
    ino_t inode;
};

/* A stack, with the next entry to visit on top. */
struct entries {
    struct entry *items;
    size_t count, capacity;
};

static void push_path(struct entries *entries, const char *folder, const char *name, size_t depth)
{
    struct buffer path = {0};
    struct stat status;

    put_format(&path, "%s%s", folder, name);
    if (stat(path.data, &status) != 0) {
        /* A link that leads nowhere holds no profile. */
        if (errno != ENOENT)
            diag_error("%s: %s", path.data, strerror(errno));
    } else if (S_ISDIR(status.st_mode) || S_ISREG(status.st_mode)) {
        if (S_ISDIR(status.st_mode) && !span_ends(buffer_span(&path), "/"))
            put_char(&path, '/');
        RESERVE(entries->items, entries->capacity, entries->count + 1);
        entries->items[entries->count++] =
            (struct entry){span_duplicate(buffer_span(&path)), depth, status.st_dev, status.st_ino};
    }
    buffer_free(&path);
}

static int last_path_first(const void *a, const void *b)
{
    return strcmp(((const struct entry *)b)->path, ((const struct entry *)a)->path);
}

/* perf record --threads writes "data", and beside it "data.0" and so on, which are read with it. */
static bool is_part_of_recording(DIR *listing, const char *name)
{
    struct span stem = span_of(name);
    char magic[sizeof "PERFILE2"] = "";
    int64_t number;

    if (!cut_count(&stem, '.', &number) || !span_is(stem, "data"))
        return false;

    const int head = openat(dirfd(listing), "data", O_RDONLY | O_NONBLOCK | O_CLOEXEC);

    if (head < 0)
        return false;

    const bool is_read = pread(head, magic, sizeof magic - 1, 0) > 0;

    close(head);
    return is_read && strcmp(magic, "PERFILE2") == 0;
}

static void push_contents(struct entries *entries, const struct entry *folder)
{
    DIR *listing = opendir(folder->path);
    const size_t first = entries->count;

    while (listing) {
        errno = 0;

        const struct dirent *item = readdir(listing);

        if (!item)
            break;
        if (strcmp(item->d_name, ".") != 0 && strcmp(item->d_name, "..") != 0 &&
            !is_part_of_recording(listing, item->d_name))
            push_path(entries, folder->path, item->d_name, folder->depth + 1);
    }
    if (errno)
        diag_error("%s: %s", folder->path, strerror(errno));
    if (listing)
        closedir(listing);
    qsort(entries->items + first, entries->count - first, sizeof *entries->items, last_path_first);
}

/* Records the folder as the innermost of `ancestors`; false if it is one of them already. */
static bool enter(struct entries *ancestors, const struct entry *folder)
{
    for (size_t i = 0; i < folder->depth && i < ancestors->count; i++)
        if (ancestors->items[i].device == folder->device &&
            ancestors->items[i].inode == folder->inode)
            return false;
    ancestors->count = folder->depth + 1;
    RESERVE(ancestors->items, ancestors->capacity, ancestors->count);
    ancestors->items[folder->depth] = *folder;
    return true;
}

void folder_visit(const char *path, bool (*visit)(const char *path, void *context), void *context)
{
    struct entries pending = {0}, ancestors = {0};

    push_path(&pending, path, "", 0);
    for (bool goes_on = true; pending.count;) {
        const struct entry entry = pending.items[--pending.count];
        const bool is_folder = span_ends(span_of(entry.path), "/");

        if (goes_on && !is_folder)
            goes_on = visit(entry.path, context);
        else if (goes_on && enter(&ancestors, &entry))
            push_contents(&pending, &entry);
        else if (goes_on)
            diag_error("%s: a loop of symbolic links; the limit is one visit to a folder",
                       entry.path);
        free(entry.path);
    }
    free(pending.items);
    free(ancestors.items);
}
