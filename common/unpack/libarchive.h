/* libarchive, loaded on first use: linking it and all it needs would triple every start-up. */
#ifndef UNPACK_LIBARCHIVE_H
#define UNPACK_LIBARCHIVE_H

#include <archive.h>
#include <archive_entry.h>
#include <locale.h>

#define LIBARCHIVE_FUNCTIONS(X)                                                                    \
    X(entry_filetype)                                                                              \
    X(entry_hardlink)                                                                              \
    X(entry_pathname)                                                                              \
    X(error_string)                                                                                \
    X(read_data_block)                                                                             \
    X(read_free)                                                                                   \
    X(read_new)                                                                                    \
    X(read_next_header)                                                                            \
    X(read_open)                                                                                   \
    X(read_open_fd)                                                                                \
    X(read_set_options)                                                                            \
    X(read_support_format_zip_seekable)                                                            \
    X(read_support_format_tar)                                                                     \
    X(read_support_format_zip_streamable)

/* Each function is the library's of that name, less its "archive_". */
struct libarchive {
#define DECLARE(name) __typeof__(archive_##name) *(name);
    LIBARCHIVE_FUNCTIONS(DECLARE)
#undef DECLARE
    /* It converts names to the locale's encoding, and drops those that it cannot. May be 0. */
    locale_t utf8_locale;
};

/* NULL if the library is not installed. */
const struct libarchive *libarchive_load(void);

#endif
