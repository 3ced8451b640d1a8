#include "unpack/libarchive.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdbool.h>
#include <string.h>

static struct libarchive library;
static bool is_loaded;

static void load_function(void *handle, const char *name, void *function_pointer)
{
    void *address = handle ? dlsym(handle, name) : NULL;

    memcpy(function_pointer, &address, sizeof address);
    is_loaded &= address != NULL;
}

static void load(void)
{
    void *handle = dlopen("libarchive.so.13", RTLD_NOW | RTLD_LOCAL);

    is_loaded = true;
#define LOAD(name) load_function(handle, "archive_" #name, &library.name);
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
