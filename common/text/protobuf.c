#include "text/protobuf.h"

#include "text/lex.h"

bool protobuf_varint(struct span *cursor, uint64_t *value)
{
    enum { BITS = 7, MORE = 1 << BITS, MOST_BYTES = 10 };

    *value = 0;
    for (size_t i = 0; i < cursor->size && i < MOST_BYTES; i++) {
        const uint8_t byte = (uint8_t)cursor->data[i];

        *value |= (uint64_t)(byte % MORE) << BITS * i;
        if (byte < MORE) {
            lex_take(cursor, i + 1);
            return true;
        }
    }
    return false;
}

bool protobuf_field(struct span *cursor, struct wire_field *field)
{
    struct span rest = *cursor;
    uint64_t key, size;

    if (!protobuf_varint(&rest, &key))
        return false;
    *field = (struct wire_field){key >> WIRE_TYPE_BITS,
                                 .type = (enum wire_type)(key % (1 << WIRE_TYPE_BITS))};

    struct span after = rest;

    if (field->type == WIRE_VARINT && protobuf_varint(&after, &field->value))
        size = rest.size - after.size;
    else if (field->type == WIRE_FIXED_64 || field->type == WIRE_FIXED_32)
        size = field->type == WIRE_FIXED_64 ? sizeof(uint64_t) : sizeof(uint32_t);
    else if (field->type != WIRE_SIZED || !protobuf_varint(&rest, &size))
        return false;
    if (field->number == 0 || size > rest.size)
        return false;
    field->bytes = lex_take(&rest, (size_t)size);
    *cursor = rest;
    return true;
}
