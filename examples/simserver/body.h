/* Reading the numbers that a client sent. A call that returns false has refused the request, naming why. */
#ifndef SIMSERVER_BODY_H
#define SIMSERVER_BODY_H

#include "exchange.h"

enum {
    MAX_BODY = 16 * 1024
};

#define MAX_WORK_MS 3.6e6   /* An hour. */
#define MAX_LIMIT_MS 8.64e7 /* A day. */

/* One number. Lists of these end with an entry that has no name. */
typedef struct parameter {
    const char *name;
    double *value; /* Keeps its default if the client gave none. */
    double least;
    double most;
    bool whole;
    bool required;
} parameter;

/* The body must be a JSON object with these members and no others, whatever its Content-Type says. No body
 * at all counts as an empty object. */
bool body_read(exchange *from, const parameter *members);

/* Reads one parameter from the URL's query, and ignores any others. */
bool body_read_query(exchange *from, const parameter *wanted);

#endif
