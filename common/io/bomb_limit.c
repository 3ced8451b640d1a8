#include "io/bomb_limit.h"

#include "base/limits.h"
#include "base/memory.h"

#include <stdatomic.h>
#include <stdint.h>

/* What no file is refused: enough that an endless line meets its own limit first. */
enum { FREE_BYTES = LIMIT_LINE_BYTES + (16 << 20) };

struct allowance {
    _Atomic int64_t bytes;
    atomic_size_t users;
};

struct allowance *allowance_new(void)
{
    struct allowance *allowance = emalloc(sizeof *allowance);

    atomic_init(&allowance->bytes, FREE_BYTES);
    atomic_init(&allowance->users, 1);
    return allowance;
}

struct allowance *allowance_share(struct allowance *allowance)
{
    allowance->users++;
    return allowance;
}

void allowance_release(struct allowance *allowance)
{
    if (--allowance->users == 0)
        free(allowance);
}

void allowance_earn(struct allowance *allowance, size_t size)
{
    if (allowance->bytes < INT64_MAX / 2)
        allowance->bytes += (int64_t)size * LIMIT_EXPANSION;
}

bool allowance_spend(struct allowance *allowance, size_t size)
{
    return atomic_fetch_sub(&allowance->bytes, (int64_t)size) >= (int64_t)size;
}
