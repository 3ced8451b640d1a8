#include "io/progress.h"

#include "base/diag.h"
#include "base/jobs.h"

#include <inttypes.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

enum { FIRST_DELAY_MS = 1000, INTERVAL_MS = 200, LONGEST_NAME = 40 };

static bool is_enabled;
static int64_t next_ms;

static int64_t now_ms(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

void progress_start(void)
{
    is_enabled = isatty(STDERR_FILENO);
    next_ms = now_ms() + FIRST_DELAY_MS;
}

void progress_show(const char *name, uint64_t bytes_read)
{
    if (!is_enabled || !has_turn() || now_ms() < next_ms)
        return;

    const size_t size = strlen(name);
    const bool is_long = size > LONGEST_NAME;
    char text[2 * LONGEST_NAME + 40];

    snprintf(text, sizeof text, "%.20s: %s%s: %" PRIu64 " MB", diag_program(), is_long ? "..." : "",
             is_long ? name + size - LONGEST_NAME : name, bytes_read / 1000000);
    diag_progress(text);
    next_ms = now_ms() + INTERVAL_MS;
}
