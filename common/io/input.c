/* The reading half of io/input.h. */
#include "io/input.h"

#include "base/limits.h"
#include "base/memory.h"
#include "io/bomb_limit.h"
#include "io/progress.h"

enum { BLOCK_SIZE = 128 * 1024, SMALLEST_READ = BLOCK_SIZE / 4 };

static struct input *input_new(struct stream *stream, const char *name,
                               struct bomb_limit *bomb_limit)
{
    struct input *in = ecalloc(1, sizeof *in);

    in->stream = stream;
    in->bomb_limit = bomb_limit;
    in->name = span_duplicate(span_of(name));
    in->source = span_of(in->name);
    in->capacity = BLOCK_SIZE;
    in->next = in->end = in->block = emalloc(in->capacity + 1 + INPUT_PADDING);
    return in;
}

struct input *input_open(struct stream *stream, const char *name)
{
    return input_new(stream, name, bomb_limit_new());
}

struct input *input_open_inside(const struct input *outer, struct stream *stream, const char *name)
{
    struct input *in = input_new(stream, name, bomb_limit_share(outer->bomb_limit));

    in->is_unpacked = true;
    return in;
}

void input_discard(struct input *in)
{
    in->stream->close(in->stream);
    bomb_limit_release(in->bomb_limit);
    for (size_t i = 0; i < in->note_count; i++)
        free(in->notes[i].text);
    buffer_free(&in->source_text);
    free(in->block);
    free(in->name);
    free(in);
}

static size_t buffered(const struct input *in)
{
    return (size_t)(in->end - in->next);
}

static size_t room(const struct input *in)
{
    return in->capacity - (size_t)(in->end - in->block);
}

void input_read_in_blocks_of(struct input *in, size_t size)
{
    const size_t kept = buffered(in);

    if (in->next != in->block)
        memmove(in->block, in->next, kept);
    if (size > in->capacity) {
        in->capacity = size;
        in->block = erealloc(in->block, size + 1 + INPUT_PADDING, 1);
    }
    in->next = in->block;
    in->end = in->block + kept;
}

static void make_room(struct input *in)
{
    const size_t size = buffered(in);

    /* Moving a few bytes is cheap, and lets the next read fill the whole block. */
    if (room(in) < SMALLEST_READ || size < SMALLEST_READ)
        input_read_in_blocks_of(in, size > in->capacity / 2 ? 2 * in->capacity : in->capacity);
}

static bool read_more(struct input *in)
{
    if (in->at_end)
        return false;
    make_room(in);

    const size_t size = stream_read(in->stream, in->end, room(in));

    in->end += size;
    in->bytes_read += size;
    in->at_end = size == 0;
    memset(in->end, 0, 1 + INPUT_PADDING);
    if (!in->is_unpacked)
        bomb_limit_earn(in->bomb_limit, size);
    else if (size && !bomb_limit_spend(in->bomb_limit, size))
        stream_fail(in->stream, BEYOND_EXPANSION_LIMIT);

    if (in->format)
        progress_show(in->name, in->bytes_read);
    return size != 0;
}

struct span input_peek(struct input *in, size_t size)
{
    while (buffered(in) < size && read_more(in))
        continue;
    return span_between(in->next, in->end);
}

void input_copy(struct input *in, struct buffer *out)
{
    for (struct span block; (block = input_peek(in, 1)).size; input_skip(in, block.size))
        put_span(out, block);
}

char *input_buffer_line(struct input *in)
{
    size_t searched = 0;

    do {
        char *end = memchr(in->next + searched, '\n', buffered(in) - searched);

        searched = end ? (size_t)(end - in->next) : buffered(in);
        if (searched > LIMIT_LINE_BYTES) {
            stream_fail(in->stream, BEYOND_LINE_LIMIT);
            in->at_end = true;
        } else if (end) {
            return end;
        }
    } while (read_more(in));
    if (in->is_derived && searched)
        stream_fail(in->stream, "the output ends inside a line");
    if (input_is_broken(in) || searched == 0) {
        in->next = in->end;
        return NULL;
    }
    in->lacks_last_newline = true;
    in->bytes_read++;
    *in->end = '\n';
    return in->end++;
}

bool input_lines(struct input *in, struct span *lines)
{
    if (!input_buffer_line(in))
        return false;
    *lines = span_between(in->next, span_find_last_byte(span_between(in->next, in->end), '\n') + 1);
    input_skip(in, lines->size);
    return true;
}
