/* A decoder run on a second thread, a few blocks ahead of its reader. */
#include "io/stream.h"

#include "base/jobs.h"
#include "base/memory.h"

enum {
    BLOCK_SIZE = 256 * 1024,
    BLOCK_COUNT = 8,
    SMALL_INPUT = 256 * 1024, /* not worth a thread */
};

struct readahead_block {
    size_t size; /* 0 marks the end */
    char bytes[BLOCK_SIZE];
};

struct readahead {
    struct stream stream;
    struct stream *inner;
    size_t read_directly;
    bool has_asked, has_thread;
    pthread_t thread;
    struct readahead_block *blocks; /* a ring */
    size_t position;                /* in the oldest block */

    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t changed;
    size_t filled, emptied;
    bool is_closing;
};

static void count_block(struct readahead *ahead, size_t *count)
{
    pthread_mutex_lock(&ahead->lock);
    ++*count;
    pthread_mutex_unlock(&ahead->lock);
    pthread_cond_signal(&ahead->changed);
}

/* NULL once the reader has lost interest. */
static struct readahead_block *await_empty_block(struct readahead *ahead)
{
    pthread_mutex_lock(&ahead->lock);
    while (!ahead->is_closing && ahead->filled - ahead->emptied == BLOCK_COUNT)
        pthread_cond_wait(&ahead->changed, &ahead->lock);

    struct readahead_block *block =
        ahead->is_closing ? NULL : &ahead->blocks[ahead->filled % BLOCK_COUNT];

    pthread_mutex_unlock(&ahead->lock);
    return block;
}

static void *fill_blocks(void *argument)
{
    struct readahead *ahead = argument;
    size_t size = 1;

    for (struct readahead_block *block; size && (block = await_empty_block(ahead));) {
        size = block->size = stream_read(ahead->inner, block->bytes, BLOCK_SIZE);
        count_block(ahead, &ahead->filled);
    }
    return NULL;
}

static size_t take_from_block(struct readahead *ahead, char *to, size_t room)
{
    pthread_mutex_lock(&ahead->lock);
    while (ahead->filled == ahead->emptied)
        pthread_cond_wait(&ahead->changed, &ahead->lock);
    pthread_mutex_unlock(&ahead->lock);

    const struct readahead_block *block = &ahead->blocks[ahead->emptied % BLOCK_COUNT];
    const size_t left = block->size - ahead->position, size = left < room ? left : room;

    memcpy(to, block->bytes + ahead->position, size);
    ahead->position = size == left ? 0 : ahead->position + size;
    if (size && size == left)
        count_block(ahead, &ahead->emptied);
    return size;
}

static size_t read_ahead(struct stream *stream, char *to, size_t room)
{
    struct readahead *ahead = (struct readahead *)stream;
    size_t size;

    if (!ahead->has_asked && ahead->read_directly >= SMALL_INPUT) {
        ahead->has_asked = true;
        ahead->blocks = emalloc(BLOCK_COUNT * sizeof *ahead->blocks);
        ahead->has_thread = thread_borrow(&ahead->thread, fill_blocks, ahead);
    }
    if (ahead->has_thread)
        size = take_from_block(ahead, to, room);
    else
        ahead->read_directly += size = stream_read(ahead->inner, to, room);
    return size || !ahead->inner->error[0] ? size : stream_fail(stream, "%s", ahead->inner->error);
}

static void close_ahead(struct stream *stream)
{
    struct readahead *ahead = (struct readahead *)stream;

    if (ahead->has_thread) {
        pthread_mutex_lock(&ahead->lock);
        ahead->is_closing = true;
        pthread_mutex_unlock(&ahead->lock);
        pthread_cond_signal(&ahead->changed);
        thread_give_back(ahead->thread);
    }
    ahead->inner->close(ahead->inner);
    free(ahead->blocks);
    free(ahead);
}

struct stream *stream_readahead(struct stream *inner)
{
    /* A thread that waits on a pipe could not be stopped, nor flush the output first. */
    if (inner->may_block)
        return inner;

    struct readahead *ahead = emalloc(sizeof *ahead);

    *ahead = (struct readahead){.stream = {.read = read_ahead, .close = close_ahead},
                                .inner = inner,
                                .lock = PTHREAD_MUTEX_INITIALIZER,
                                .changed = PTHREAD_COND_INITIALIZER};
    return &ahead->stream;
}
