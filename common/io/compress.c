#include "io/compress.h"

#include "base/diag.h"
#include "base/memory.h"

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

enum { GZIP_WINDOW_BITS = 16 + MAX_WBITS, GZIP_MEMORY_LEVEL = 8, BLOCK_SIZE = 64 * 1024 };

struct compressor {
    ZSTD_CCtx *zstd; /* NULL for gzip */
    z_stream zlib;
    void (*emit)(struct span bytes);
    char block[BLOCK_SIZE];
};

struct compressor *compressor_new(enum compression method, void (*emit)(struct span bytes))
{
    struct compressor *compressor = ecalloc(1, sizeof *compressor);

    compressor->emit = emit;
    if (method == COMPRESS_ZSTD) {
        compressor->zstd = memory_checked(ZSTD_createCCtx());
        ZSTD_CCtx_setParameter(compressor->zstd, ZSTD_c_checksumFlag, 1);
    } else if (deflateInit2(&compressor->zlib, Z_DEFAULT_COMPRESSION, Z_DEFLATED, GZIP_WINDOW_BITS,
                            GZIP_MEMORY_LEVEL, Z_DEFAULT_STRATEGY) != Z_OK) {
        memory_checked(NULL);
    }
    return compressor;
}

static void compress_zstd(struct compressor *compressor, struct span bytes, bool is_last)
{
    ZSTD_inBuffer in = {bytes.data, bytes.size, 0};
    size_t unflushed;

    do {
        ZSTD_outBuffer out = {compressor->block, BLOCK_SIZE, 0};

        unflushed = ZSTD_compressStream2(compressor->zstd, &out, &in,
                                         is_last ? ZSTD_e_end : ZSTD_e_continue);
        if (ZSTD_isError(unflushed))
            fatal("cannot compress: %s", ZSTD_getErrorName(unflushed));
        compressor->emit((struct span){compressor->block, out.pos});
    } while (is_last ? unflushed != 0 : in.pos < in.size);
}

static void compress_gzip(struct compressor *compressor, struct span bytes, bool is_last)
{
    z_stream *zlib = &compressor->zlib;

    zlib->next_in = (const Bytef *)bytes.data;
    zlib->avail_in = (uInt)bytes.size;
    do {
        zlib->next_out = (Bytef *)compressor->block;
        zlib->avail_out = BLOCK_SIZE;
        deflate(zlib, is_last ? Z_FINISH : Z_NO_FLUSH); /* cannot fail on a sound stream */
        compressor->emit((struct span){compressor->block, BLOCK_SIZE - zlib->avail_out});
    } while (zlib->avail_out == 0);
}

void compressor_write(struct compressor *compressor, struct span bytes)
{
    (compressor->zstd ? compress_zstd : compress_gzip)(compressor, bytes, false);
}

void compressor_finish(struct compressor *compressor)
{
    if (compressor->zstd) {
        compress_zstd(compressor, SPAN(""), true);
        ZSTD_freeCCtx(compressor->zstd);
    } else {
        compress_gzip(compressor, SPAN(""), true);
        deflateEnd(&compressor->zlib);
    }
    free(compressor);
}
