#include "cluster/error.h"

#include <stdarg.h>
#include <stdio.h>

void error_write(char *error, const char *format, ...) {
    if (!error) return;
    va_list values;
    va_start(values, format);
    vsnprintf(error, PRECEDO_ERROR_SIZE, format, values);
    va_end(values);
}
