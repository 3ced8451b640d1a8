#include "io/bomb_limit.h"

#include "base/limits.h"
#include "base/memory.h"

#include <stdatomic.h>
#include <stdint.h>

/* What no file is refused: enough that an endless line meets its own limit first. */
enum { FREE_BYTES = LIMIT_LINE_BYTES + (16 << 20) };

struct bomb_limit {
    _Atomic int64_t bytes;
    atomic_size_t users;
};

struct bomb_limit *bomb_limit_new(void)
{
    struct bomb_limit *bomb_limit = emalloc(sizeof *bomb_limit);

    atomic_init(&bomb_limit->bytes, FREE_BYTES);
    atomic_init(&bomb_limit->users, 1);
    return bomb_limit;
}

struct bomb_limit *bomb_limit_share(struct bomb_limit *bomb_limit)
{
    bomb_limit->users++;
    return bomb_limit;
}

void bomb_limit_release(struct bomb_limit *bomb_limit)
{
    if (--bomb_limit->users == 0)
        free(bomb_limit);
}

void bomb_limit_earn(struct bomb_limit *bomb_limit, size_t size)
{
    if (bomb_limit->bytes < INT64_MAX / 2)
        bomb_limit->bytes += (int64_t)size * LIMIT_EXPANSION;
}

bool bomb_limit_spend(struct bomb_limit *bomb_limit, size_t size)
{
    return atomic_fetch_sub(&bomb_limit->bytes, (int64_t)size) >= (int64_t)size;
}
