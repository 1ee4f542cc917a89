#include "body.h"

#include <event2/buffer.h>
#include <event2/keyvalq_struct.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool refuse_value(exchange *from, const parameter *wanted, const char *given) {
    exchange_refuse(from, STATUS_BAD_REQUEST, "%s must be a %snumber from %.15g to %.15g, not %.40s",
                    wanted->name, wanted->whole ? "whole " : "", wanted->least, wanted->most, given);
    return false;
}

static bool accept_number(exchange *from, const parameter *wanted, double number) {
    if (number >= wanted->least && number <= wanted->most && (!wanted->whole || number == floor(number))) {
        *wanted->value = number;
        return true;
    }
    char given[32];
    snprintf(given, sizeof given, "%.15g", number);
    return refuse_value(from, wanted, given);
}

static const char *type_of(const json_t *value) {
    switch (json_typeof(value)) {
    case JSON_OBJECT: return "an object";
    case JSON_ARRAY: return "an array";
    case JSON_STRING: return "a string";
    case JSON_TRUE:
    case JSON_FALSE: return "a boolean";
    case JSON_NULL: return "null";
    default: return "a number";
    }
}

static bool refuse_unknown(exchange *from, const parameter *members, const char *name) {
    char known[128] = "";
    for (const parameter *member = members; member->name; member++) {
        const size_t used = strlen(known);
        snprintf(known + used, sizeof known - used, "%s%s", used ? ", " : "", member->name);
    }
    exchange_refuse(from, STATUS_BAD_REQUEST, "unknown member '%.40s'; this request takes %s", name, known);
    return false;
}

static bool read_member(exchange *from, const parameter *members, const char *name, const json_t *value) {
    const parameter *wanted = members;
    while (wanted->name && strcmp(wanted->name, name) != 0) wanted++;
    if (!wanted->name) return refuse_unknown(from, members, name);
    if (!json_is_number(value)) return refuse_value(from, wanted, type_of(value));
    return accept_number(from, wanted, json_number_value(value));
}

static bool read_object(exchange *from, const parameter *members, json_t *object) {
    if (!json_is_object(object)) {
        exchange_refuse(from, STATUS_BAD_REQUEST, "the body must be a JSON object, not %s", type_of(object));
        return false;
    }
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at))
        if (!read_member(from, members, json_object_iter_key(at), json_object_iter_value(at))) return false;
    for (const parameter *member = members; member->name; member++) {
        if (!member->required || json_object_get(object, member->name)) continue;
        exchange_refuse(from, STATUS_BAD_REQUEST, "%s is missing", member->name);
        return false;
    }
    return true;
}

static json_t *parse(exchange *from, const char *text, size_t size) {
    static const char byte_order_mark[] = {'\xEF', '\xBB', '\xBF'}; /* Windows editors write one. */
    if (size >= sizeof byte_order_mark && memcmp(text, byte_order_mark, sizeof byte_order_mark) == 0) {
        text += sizeof byte_order_mark;
        size -= sizeof byte_order_mark;
    }
    json_error_t error;
    json_t *value = json_loadb(size ? text : "{}", size ? size : 2,
                               JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL | JSON_REJECT_DUPLICATES, &error);
    if (!value)
        exchange_refuse(from, STATUS_BAD_REQUEST, "the body is not JSON in UTF-8: %s (line %d, column %d)",
                        error.text, error.line, error.column);
    return value;
}

bool body_read(exchange *from, const parameter *members) {
    struct evbuffer *body = evhttp_request_get_input_buffer(from->request);
    const size_t size = evbuffer_get_length(body);
    if (size > MAX_BODY) {
        exchange_refuse(from, STATUS_TOO_LARGE, "the body is too large: %zu bytes, and the limit is %d", size,
                        MAX_BODY);
        return false;
    }
    char text[MAX_BODY];
    evbuffer_remove(body, text, size);
    json_t *object = parse(from, text, size);
    const bool accepted = object && read_object(from, members, object);
    json_decref(object);
    return accepted;
}

static bool accept_text(exchange *from, const parameter *wanted, const char *text) {
    char *end;
    const double number = strtod(text, &end);
    if (end == text || *end) return refuse_value(from, wanted, *text ? text : "nothing");
    return accept_number(from, wanted, number);
}

bool body_read_query(exchange *from, const parameter *wanted) {
    const char *query = evhttp_uri_get_query(evhttp_request_get_evhttp_uri(from->request));
    if (!query) return true;
    struct evkeyvalq pairs;
    if (evhttp_parse_query_str(query, &pairs) != 0) {
        exchange_refuse(from, STATUS_BAD_REQUEST, "the query must have the form ?%s=N", wanted->name);
        return false;
    }
    const char *text = evhttp_find_header(&pairs, wanted->name);
    const bool accepted = !text || accept_text(from, wanted, text);
    evhttp_clear_headers(&pairs);
    return accepted;
}
