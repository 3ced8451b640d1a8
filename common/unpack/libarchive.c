#include "unpack/libarchive.h"

#include "base/library.h"

#include <pthread.h>

static struct libarchive library;
static bool is_loaded;

static void load(void)
{
    void *handle = library_open("libarchive.so.13");

    is_loaded = handle != NULL;
#define LOAD(name)                                                                                 \
    is_loaded = is_loaded && library_function(handle, "archive_" #name, &library.name);
    LIBARCHIVE_FUNCTIONS(LOAD)
#undef LOAD
    library.utf8_locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
}

const struct libarchive *libarchive_load(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, load);
    return is_loaded ? &library : NULL;
}
