#include "reply.h"

#include <event2/buffer.h>
#include <stdlib.h>
#include <string.h>

void reply_header(struct evhttp_request *request, const char *name, const char *value) {
    evhttp_add_header(evhttp_request_get_output_headers(request), name, value);
}

void reply_bytes(struct evhttp_request *request, http_status status, const char *type, char *body,
                 size_t size) {
    /* libevent would send a body even in answer to HEAD. */
    if (evhttp_request_get_command(request) == EVHTTP_REQ_HEAD) size = 0;
    if (body && evbuffer_add(evhttp_request_get_output_buffer(request), body, size) == 0)
        reply_header(request, "Content-Type", type);
    else
        status = STATUS_FAULT;
    free(body);
    if (status == STATUS_UNAVAILABLE) reply_header(request, "Retry-After", "1");
    evhttp_send_reply(request, (int)status, NULL, NULL);
}

void reply_json(struct evhttp_request *request, http_status status, json_t *body) {
    char *text = json_dumps(body, JSON_REAL_PRECISION(12));
    json_decref(body);
    size_t size = text ? strlen(text) : 0;
    if (text) text[size++] = '\n';
    reply_bytes(request, status, "application/json", text, size);
}

json_t *reply_text(const char *text) {
    json_t *string = json_string(text);
    if (string) return string;

    char *plain = strdup(text);
    for (char *at = plain; at && *at; at++)
        if ((unsigned char)*at > 127) *at = '?';
    string = json_string(plain);
    free(plain);
    return string;
}
