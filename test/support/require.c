#include "support/require.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "support/probes.h"

void require_failed(const char *file, int line, const char *format, ...) {
    va_list values;
    va_start(values, format);
    fprintf(stderr, "%s:%d: failed: ", file, line);
    vfprintf(stderr, format, values);
    fputc('\n', stderr);
    va_end(values);
    abort();
}

void require_status(const char *file, int line, const char *call, precedo_status actual,
                    precedo_status expected) {
    if (actual != expected) require_failed(file, line, "%s gave status %d, not %d", call, actual, expected);
}

void await_again(const char *file, int line, const char *condition, precedo_duration *waited) {
    if (*waited > PATIENCE) require_failed(file, line, "%s never came true", condition);
    const precedo_duration step = PRECEDO_US(50) + *waited / 8;
    let_pass(step);
    *waited += step;
}
