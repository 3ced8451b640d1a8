/* The limits that profpipe(7) promises. Input beyond one is refused with a message naming it. */
#ifndef BASE_LIMITS_H
#define BASE_LIMITS_H

enum {
    LIMIT_LINE_BYTES = 64 << 20,
    LIMIT_FRAMES = 100000,
    LIMIT_EVENTS = 256,
    LIMIT_COLUMNS = 4096,
    LIMIT_CONTAINER_DEPTH = 4,
    LIMIT_JSON_BYTES = 256 << 20,
    LIMIT_JSON_DEPTH = 2000,
    LIMIT_EXPANSION = 40000, /* zstd at its best makes 32,768 bytes of one */
};

#define BEYOND_LINE_LIMIT "line is longer than the limit of 64 MiB"
#define BEYOND_FRAME_LIMIT "stack is deeper than the limit of 100,000 frames"
#define BEYOND_EVENT_LIMIT "more events than the limit of 256"
#define BEYOND_COLUMN_LIMIT "more columns than the limit of 4,096"
#define BEYOND_CONTAINER_LIMIT "containers are nested deeper than the limit of 4"
#define BEYOND_JSON_SIZE_LIMIT "JSON is larger than the limit of 256 MiB"
#define BEYOND_JSON_DEPTH_LIMIT "JSON is nested deeper than the limit of 2,000"
#define BEYOND_EXPANSION_LIMIT "the file unpacks to more than the limit of 40,000 times its size"
#define BEYOND_COUNT_LIMIT "a count or sum overflows the limit of signed 64 bits"

#endif
