#include "io/libarchive.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdbool.h>
#include <string.h>

static struct libarchive library;
static bool is_loaded;

static bool load_function(void *handle, const char *name, void *function_pointer)
{
    void *address = dlsym(handle, name);

    memcpy(function_pointer, &address, sizeof address);
    return address != NULL;
}

static void load(void)
{
    void *handle = dlopen("libarchive.so.13", RTLD_NOW | RTLD_LOCAL);

    is_loaded = handle != NULL;
#define LOAD(name) is_loaded = is_loaded && load_function(handle, "archive_" #name, &library.name);
    LIBARCHIVE_FUNCTIONS(LOAD)
#undef LOAD
}

const struct libarchive *libarchive_load(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, load);
    return is_loaded ? &library : NULL;
}
