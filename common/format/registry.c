#include "format/registry.h"

#include "base/memory.h"

#include <pthread.h>

#define READER(name) extern const struct reader_info name;
#include "readers.inc"
#undef READER

static const struct reader_info *readers[] = {
#define READER(name) &(name),
#include "readers.inc"
    NULL};

static int compare_priorities(const void *first, const void *second)
{
    const struct reader_info *const *a = first, *const *b = second;

    return (*a)->priority - (*b)->priority;
}

static void sort_readers(void)
{
    qsort(readers, COUNT_OF(readers) - 1, sizeof(const struct reader_info *), compare_priorities);
}

const struct reader_info *const *all_readers(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, sort_readers);
    return readers;
}

const struct reader_info *reader_named(const char *tool)
{
    const struct reader_info *const *reader = all_readers();

    while (*reader && strcmp((*reader)->tool, tool) != 0)
        reader++;
    return *reader;
}
