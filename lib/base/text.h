/* Users' text, which ought to be UTF-8 and may be any bytes. */
#ifndef PRECEDO_BASE_TEXT_H
#define PRECEDO_BASE_TEXT_H

#include <stddef.h>

/* Copies as much as fits without cutting a character in two. NULL counts as empty. */
void text_copy(char *buffer, size_t size, const char *text);

/* The bytes in the character that `text` starts with, or 0 if that is not valid UTF-8. */
size_t text_character_size(const char *text);

#endif
