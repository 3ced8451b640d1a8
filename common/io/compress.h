/* Compressed output. */
#ifndef IO_COMPRESS_H
#define IO_COMPRESS_H

#include "base/span.h"

enum compression { COMPRESS_ZSTD, COMPRESS_GZIP };

struct compressor;

/* `emit` gets the compressed bytes, a block at a time. */
struct compressor *compressor_new(enum compression method, void (*emit)(struct span bytes));

void compressor_write(struct compressor *compressor, struct span bytes);

/* Ends the stream and frees the compressor. */
void compressor_finish(struct compressor *compressor);

#endif
