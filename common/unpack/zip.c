#include "unpack/zip.h"

#include "io/bomb_limit.h"
#include "io/files/temporary.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#define MEMBER_MAGIC "PK\3\4"
#define END_MAGIC "PK\5\6"

/* Offsets and values from PKWARE's APPNOTE, section 4.3. */
enum { FLAGS_AT = 6, METHOD_AT = 8, END_COUNT_AT = 10, END_SIZE = ZIP_LONGEST_END - UINT16_MAX };
enum { SIZE_FOLLOWS = 8, STORED = 0, DEFLATED = 8 };

static int u16_at(const char *bytes)
{
    return (unsigned char)bytes[0] | (unsigned char)bytes[1] << 8;
}

/* An archive that was to be split has a mark before its first member. */
bool is_zip(struct span head)
{
    return span_starts(head, MEMBER_MAGIC) || span_starts(head, END_MAGIC) ||
           span_starts(head, "PK\7\b" MEMBER_MAGIC) || span_starts(head, "PK00" MEMBER_MAGIC);
}

/* Where a member's size follows it, libarchive finds its end only under the two usual methods. */
static bool can_stream(struct span head)
{
    for (const char *member; (member = span_find(head, MEMBER_MAGIC));) {
        head = span_between(member + 1, span_end(head));
        if (head.size > METHOD_AT && u16_at(member + FLAGS_AT) & SIZE_FOLLOWS &&
            u16_at(member + METHOD_AT) != STORED && u16_at(member + METHOD_AT) != DEFLATED)
            return false;
    }
    return true;
}

/* The regular file whose bytes these are, or -1. */
static int reopen(const struct input *in)
{
    if (in->is_plain_file)
        return open(in->name, O_RDONLY | O_CLOEXEC);
    if (strcmp(in->name, "-") == 0 && !in->is_unpacked &&
        lseek(STDIN_FILENO, 0, SEEK_CUR) == (off_t)in->bytes_read)
        return fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0);
    return -1;
}

static int copy(struct input *in)
{
    struct real_file file = real_file_from_input(in);
    const int descriptor = file.descriptor;

    file.descriptor = -1;
    real_file_close(&file);
    return descriptor;
}

int zip_open_seekable(struct input *in, struct buffer *tail)
{
    enum { HEAD_SIZE = 4096 };
    int descriptor = reopen(in);
    struct stat status;

    if (descriptor < 0 && !can_stream(input_peek(in, HEAD_SIZE)))
        descriptor = copy(in);
    if (descriptor < 0 || fstat(descriptor, &status) != 0)
        return descriptor;

    const off_t start = status.st_size > ZIP_LONGEST_END ? status.st_size - ZIP_LONGEST_END : 0;
    const ssize_t size =
        pread(descriptor, buffer_reserve(tail, ZIP_LONGEST_END), ZIP_LONGEST_END, start);

    tail->size = size > 0 ? (size_t)size : 0;
    /* The rest of the file will not pass through the input, which would count it. */
    if ((uint64_t)status.st_size > in->bytes_read)
        bomb_limit_earn(in->bomb_limit, (size_t)((uint64_t)status.st_size - in->bytes_read));
    return descriptor;
}

int zip_member_count(struct span tail)
{
    const char *record = span_find_last(tail, END_MAGIC);

    return record && span_end(tail) - record >= END_SIZE ? u16_at(record + END_COUNT_AT)
                                                         : ZIP_NO_END;
}
