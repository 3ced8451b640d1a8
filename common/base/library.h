/* Shared libraries that are loaded on first use, because linking them would slow every start-up. */
#ifndef BASE_LIBRARY_H
#define BASE_LIBRARY_H

#include <dlfcn.h>
#include <stdbool.h>
#include <string.h>

/* NULL if it is not installed. It stays loaded until the program ends. */
static inline void *library_open(const char *file)
{
    return dlopen(file, RTLD_NOW | RTLD_LOCAL);
}

/* Stores the function's address in the pointer given. False if the library is NULL or lacks it. */
static inline bool library_function(void *library, const char *name, void *function_pointer)
{
    void *address = library ? dlsym(library, name) : NULL;

    memcpy(function_pointer, &address, sizeof address);
    return address != NULL;
}

#endif
