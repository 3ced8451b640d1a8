/* The wire format of protocol buffers, taken off a cursor as in text/lex.h. */
#ifndef TEXT_PROTOBUF_H
#define TEXT_PROTOBUF_H

#include "base/buffer.h"

enum wire_type { WIRE_VARINT, WIRE_FIXED_64, WIRE_SIZED, WIRE_FIXED_32 = 5 };
enum { WIRE_TYPE_BITS = 3 };

struct wire_field {
    uint64_t number;
    enum wire_type type;
    uint64_t value;    /* of a varint; else 0 */
    struct span bytes; /* a message or a string; or a repeated number's varints, packed or not */
};

/* Each is false, and leaves the cursor alone, at the end and at what is cut off or malformed. */
bool protobuf_varint(struct span *cursor, uint64_t *value);
bool protobuf_field(struct span *cursor, struct wire_field *field);

static inline void put_varint(struct buffer *out, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        put_char(out, (char)(value | 0x80));
    put_char(out, (char)value);
}

#endif
