/* Memory, text and files for a program that may simply stop when they fail. */
#ifndef BENCH_SUPPORT_H
#define BENCH_SUPPORT_H

#include <stdbool.h>
#include <stdio.h>

/* A short string, passed by value. */
typedef struct text {
    char chars[128];
} text;

__attribute__((format(printf, 1, 2))) _Noreturn void die(const char *format, ...);
__attribute__((format(printf, 1, 2))) text text_of(const char *format, ...);
/* Errors surface in close_file. */
__attribute__((format(printf, 2, 3))) void put(FILE *file, const char *format, ...);

/* Three significant digits, or all the whole ones, with commas between thousands. */
text text_of_number(double value);
/* Whether `word` is in a list with spaces or commas between its words. */
bool list_has(const char *list, const char *word);

void *resize(void *array, size_t count, size_t size);
FILE *open_file(const char *path, const char *mode);
void close_file(FILE *file, const char *path);

#endif
