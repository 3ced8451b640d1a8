#include "base/utf8.h"

/* By size in bytes: the first character that needs so many, and the marks on its first byte. */
static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
static const unsigned char lead_marks[] = {0, 0, 0xc0, 0xe0, 0xf0};

size_t utf8_decode(struct span text, uint32_t *character)
{
    if (text.size == 0)
        return 0;

    const unsigned char *bytes = (const unsigned char *)text.data;
    size_t size = 4;

    while (size > 1 && bytes[0] < lead_marks[size])
        size--;
    if (size > text.size || (size == 1 && bytes[0] >= 0x80))
        return 0;

    uint32_t value = (uint32_t)(bytes[0] - lead_marks[size]);

    for (size_t i = 1; i < size; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        value = value << 6 | (bytes[i] & 0x3fU);
    }
    if (value < smallest[size] || value > 0x10ffff || (value >= 0xd800 && value <= 0xdfff))
        return 0;
    *character = value;
    return size;
}

size_t utf8_printable(struct span text)
{
    uint32_t character = 0;
    const size_t size = utf8_decode(text, &character);

    return character < 0x20 || (character >= 0x7f && character < 0xa0) ? 0 : size;
}

bool utf8_is_valid(struct span text)
{
    for (size_t size; text.size; text = span_drop(text, size)) {
        uint32_t character;

        if (text.size >= WORD_SIZE && !(word_load(text.data) & EACH_BYTE(0x80)))
            size = WORD_SIZE;
        else if ((size = utf8_decode(text, &character)) == 0)
            return false;
    }
    return true;
}

void put_utf8(struct buffer *out, uint32_t character)
{
    size_t size = 4;

    while (size > 1 && character < smallest[size])
        size--;
    put_char(out, (char)(lead_marks[size] | character >> 6 * (size - 1)));
    while (--size)
        put_char(out, (char)(0x80 | (character >> 6 * (size - 1) & 0x3f)));
}
