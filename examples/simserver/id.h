/* A job's id is a number, but travels as text, since JSON's readers keep only 53 bits. */
#ifndef SIMSERVER_ID_H
#define SIMSERVER_ID_H

#include <inttypes.h>
#include <stdio.h>

typedef struct id_text {
    char chars[sizeof "18446744073709551615"];
} id_text;

static inline id_text id_format(uint64_t id) {
    id_text text;
    snprintf(text.chars, sizeof text.chars, "%" PRIu64, id);
    return text;
}

#endif
