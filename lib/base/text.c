#include "base/text.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

static bool continues_character(char byte) {
    return ((unsigned char)byte & 0xc0) == 0x80;
}

void text_copy(char *buffer, size_t size, const char *text) {
    size_t length = text ? strnlen(text, size - 1) : 0;
    for (int dropped = 0; dropped < 3 && length > 0 && continues_character(text[length]); dropped++) length--;
    if (length) memcpy(buffer, text, length);
    buffer[length] = '\0';
}

/* libc's decoders follow the host's locale, which need not be UTF-8. */
size_t text_character_size(const char *text) {
    static const uint32_t least_of_size[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    const uint32_t lead = (unsigned char)text[0];
    if (lead < 0x80) return 1;
    const size_t size = (size_t)__builtin_clz(~(lead << 24));
    if (size < 2 || size > 4) return 0;

    uint32_t code = lead & (0x7fU >> size);
    for (size_t i = 1; i < size; i++) {
        if (!continues_character(text[i])) return 0;
        code = code << 6 | ((unsigned char)text[i] & 0x3fU);
    }
    const bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
    return code >= least_of_size[size] && code <= 0x10ffff && !is_surrogate ? size : 0;
}
