/* Writing responses. Each of these answers the request, which is then gone. */
#ifndef SIMSERVER_REPLY_H
#define SIMSERVER_REPLY_H

#include <event2/http.h>
#include <jansson.h>

typedef enum http_status {
    STATUS_OK = 200,
    STATUS_ACCEPTED = 202,
    STATUS_BAD_REQUEST = 400,
    STATUS_NOT_FOUND = 404,
    STATUS_WRONG_METHOD = 405,
    STATUS_CONFLICT = 409,
    STATUS_TOO_LARGE = 413,
    STATUS_FAULT = 500,
    STATUS_UNAVAILABLE = 503, /* Sent with Retry-After. */
} http_status;

void reply_header(struct evhttp_request *request, const char *name, const char *value);

/* Takes `body`, which is from malloc, or NULL if memory ran out. */
void reply_bytes(struct evhttp_request *request, http_status status, const char *type, char *body,
                 size_t size);

/* Takes `body`, which is NULL if memory ran out. */
void reply_json(struct evhttp_request *request, http_status status, json_t *body);

/* A JSON string of any text, even if it is not UTF-8. */
json_t *reply_text(const char *text);

#endif
