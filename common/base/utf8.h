/* UTF-8, whatever the locale. */
#ifndef BASE_UTF8_H
#define BASE_UTF8_H

#include "base/buffer.h"

#include <stdint.h>

/* Decodes the first character. Returns its size, or 0 if `text` is empty or invalid there. */
size_t utf8_decode(struct span text, uint32_t *character);

/* The size of the first character, or 0 if it is invalid or a control character (C0, DEL, C1). */
size_t utf8_printable(struct span text);

bool utf8_is_valid(struct span text);

/* `character` must be at most U+10FFFF. */
void put_utf8(struct buffer *out, uint32_t character);

#endif
