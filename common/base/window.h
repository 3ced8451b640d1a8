/* 64 bytes at a time. A result has a bit for each, of which the lowest is the first. */
#ifndef BASE_WINDOW_H
#define BASE_WINDOW_H

#include <stdint.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum { WINDOW_SIZE = 64 };

/* The bytes from `low` to `high`. */
static inline uint64_t window_range(const char *window, char low, char high)
{
    uint64_t places = 0;

#ifdef __SSE2__
#pragma GCC unroll 4
    for (unsigned at = 0; at < WINDOW_SIZE; at += sizeof(__m128i)) {
        const __m128i bytes = _mm_loadu_si128((const void *)(window + at));
        const __m128i least = _mm_set1_epi8(low), most = _mm_set1_epi8(high);
        const __m128i nearest =
            low == high ? least : _mm_min_epu8(_mm_max_epu8(bytes, least), most);

        places |= (uint64_t)_mm_movemask_epi8(_mm_cmpeq_epi8(bytes, nearest)) << at;
    }
#else
    for (unsigned at = 0; at < WINDOW_SIZE; at++)
        places |= (uint64_t)(window[at] >= low && window[at] <= high) << at;
#endif
    return places;
}

static inline uint64_t window_places(const char *window, char byte)
{
    return window_range(window, byte, byte);
}

#endif
