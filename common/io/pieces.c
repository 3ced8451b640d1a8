#include "io/pieces.h"

#include "base/jobs.h"
#include "base/memory.h"

enum { PIECE_SIZE = 32 * 1024, MOST_PIECES = 32, BLOCK_SIZE = PIECE_SIZE * MOST_PIECES };

struct pieces {
    struct input *in;
    piece_scanner *scan;
    size_t given; /* to the reader */
    bool has_thread;
    pthread_t thread;

    pthread_mutex_t lock; /* guards the rest, but for a piece that has been claimed */
    pthread_cond_t changed;
    struct span lines[MOST_PIECES];
    struct buffer findings[MOST_PIECES];
    uint64_t mode;
    size_t count, claimed; /* by either thread, from the first on */
    size_t in_hand;        /* the piece that is being scanned, or MOST_PIECES */
    bool is_closing;
};

struct pieces *pieces_open(struct input *in, piece_scanner *scan)
{
    struct pieces *pieces = emalloc(sizeof *pieces);

    *pieces = (struct pieces){in, scan, .lock = PTHREAD_MUTEX_INITIALIZER,
                              .changed = PTHREAD_COND_INITIALIZER, .in_hand = MOST_PIECES};
    return pieces;
}

static void *scan_pieces(void *argument)
{
    struct pieces *pieces = argument;

    pthread_mutex_lock(&pieces->lock);
    while (!pieces->is_closing) {
        if (pieces->claimed == pieces->count || !pieces->mode) {
            pthread_cond_wait(&pieces->changed, &pieces->lock);
            continue;
        }

        const size_t at = pieces->in_hand = pieces->claimed++;

        pthread_mutex_unlock(&pieces->lock);
        pieces->scan(pieces->lines[at], pieces->mode, &pieces->findings[at]);
        pthread_mutex_lock(&pieces->lock);
        pieces->in_hand = MOST_PIECES;
        pthread_cond_signal(&pieces->changed);
    }
    pthread_mutex_unlock(&pieces->lock);
    return NULL;
}

/* The reader has the first piece at once, which gives the scanner its lead. */
static void cut_block(struct pieces *pieces, struct span block, uint64_t mode)
{
    pthread_mutex_lock(&pieces->lock);
    for (pieces->count = 0; block.size; pieces->count++) {
        const bool is_last = block.size <= PIECE_SIZE || pieces->count == MOST_PIECES - 1;
        const char *end =
            is_last ? span_end(block) : span_find_byte(span_drop(block, PIECE_SIZE), '\n') + 1;

        pieces->lines[pieces->count] = span_between(block.data, end);
        pieces->findings[pieces->count].size = 0;
        block = span_between(end, span_end(block));
    }
    pieces->mode = mode;
    pieces->given = 0;
    pieces->claimed = 1;
    pthread_mutex_unlock(&pieces->lock);
    pthread_cond_signal(&pieces->changed);
}

static bool read_block(struct pieces *pieces, uint64_t mode)
{
    struct span block;

    /* Waking a thread for less would cost more than it gains. */
    if (mode && input_offset(pieces->in) >= BLOCK_SIZE && !pieces->has_thread) {
        pieces->has_thread = thread_borrow(&pieces->thread, scan_pieces, pieces);
        if (pieces->has_thread)
            input_read_in_blocks_of(pieces->in, BLOCK_SIZE);
    }
    if (!input_lines(pieces->in, &block))
        return false;
    cut_block(pieces, block, mode);
    return true;
}

bool pieces_next(struct pieces *pieces, uint64_t mode, struct piece *piece)
{
    if (pieces->given == pieces->count && !read_block(pieces, mode))
        return false;

    const size_t at = pieces->given++;

    pthread_mutex_lock(&pieces->lock);
    pieces->claimed += pieces->claimed == at;
    while (pieces->in_hand == at)
        pthread_cond_wait(&pieces->changed, &pieces->lock);
    pthread_mutex_unlock(&pieces->lock);
    *piece = (struct piece){pieces->lines[at], buffer_span(&pieces->findings[at]), pieces->mode};
    return true;
}

void pieces_close(struct pieces *pieces)
{
    pthread_mutex_lock(&pieces->lock);
    pieces->is_closing = true;
    pthread_mutex_unlock(&pieces->lock);
    pthread_cond_signal(&pieces->changed);
    if (pieces->has_thread)
        thread_give_back(pieces->thread);
    for (size_t i = 0; i < MOST_PIECES; i++)
        buffer_free(&pieces->findings[i]);
    free(pieces);
}
