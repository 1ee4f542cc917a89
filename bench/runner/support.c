#include "support.h"

#include <err.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum {
    EXIT_TROUBLE = 2
};

void die(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    verrx(EXIT_TROUBLE, format, arguments);
}

text text_of(const char *format, ...) {
    text result;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(result.chars, sizeof result.chars, format, arguments);
    va_end(arguments);
    return result;
}

void put(FILE *file, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)vfprintf(file, format, arguments);
    va_end(arguments);
}

text text_of_number(double value) {
    if (value < 9.995) return text_of("%.2f", value);
    if (value < 99.95) return text_of("%.1f", value);
    const text digits = text_of("%.0f", value);
    text grouped = {{0}};
    char *out = grouped.chars;
    for (const char *digit = digits.chars; *digit && out < grouped.chars + sizeof grouped.chars - 2;
         digit++) {
        if (digit != digits.chars && strlen(digit) % 3 == 0) *out++ = ',';
        *out++ = *digit;
    }
    return grouped;
}

bool list_has(const char *list, const char *word) {
    for (list += strspn(list, " ,"); *list; list += strspn(list, " ,")) {
        const size_t length = strcspn(list, " ,");
        if (length == strlen(word) && strncmp(list, word, length) == 0) return true;
        list += length;
    }
    return false;
}

void *resize(void *array, size_t count, size_t size) {
    void *resized = reallocarray(array, count > 0 ? count : 1, size);
    if (!resized) die("out of memory");
    return resized;
}

FILE *open_file(const char *path, const char *mode) {
    FILE *file = fopen(path, mode);
    if (!file) err(EXIT_TROUBLE, "%s", path);
    return file;
}

void close_file(FILE *file, const char *path) {
    const bool failed = ferror(file) != 0;
    if (fclose(file) != 0 || failed) err(EXIT_TROUBLE, "%s", path);
}
