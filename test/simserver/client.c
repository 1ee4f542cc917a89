#include "client.h"

#include <arpa/inet.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int connect_to(const program *target) {
    const int fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    const struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons(target->port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    const struct timeval patience = {.tv_sec = PATIENCE / PRECEDO_SECONDS(1)};
    REQUIRE(setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience) == 0);
    REQUIRE(connect(fd, (const struct sockaddr *)&address, sizeof address) == 0);
    return fd;
}

void send_text(int socket, const char *text) {
    REQUIRE(write(socket, text, strlen(text)) == (ssize_t)strlen(text));
}

void send_request(int socket, const char *method, const char *path, const char *body) {
    char *text;
    const int length = body ? asprintf(&text, "%s %s HTTP/1.1\r\nHost: test\r\nContent-Length: %zu\r\n\r\n%s",
                                       method, path, strlen(body), body)
                            : asprintf(&text, "%s %s HTTP/1.1\r\nHost: test\r\n\r\n", method, path);
    REQUIRE(length > 0);
    send_text(socket, text);
    free(text);
}

/* A byte at a time, to leave the next response on the socket. */
static void receive_headers(int socket, char *headers, size_t capacity) {
    size_t size = 0;
    while (size < 4 || memcmp(headers + size - 4, "\r\n\r\n", 4) != 0)
        REQUIRE(size + 1 < capacity && read(socket, &headers[size++], 1) == 1);
    headers[size] = '\0';
}

response receive(int socket) {
    static char headers[1024];
    static char body[1 << 20];
    static json_t *json;
    receive_headers(socket, headers, sizeof headers);
    const char *length = strstr(headers, "Content-Length:");
    const size_t size = length ? strtoul(length + strlen("Content-Length:"), NULL, 10) : 0;
    REQUIRE(size < sizeof body && (size == 0 || recv(socket, body, size, MSG_WAITALL) == (ssize_t)size));
    body[size] = '\0';
    json_decref(json);
    json = json_loads(body, 0, NULL);
    return (response){(int)strtol(headers + strlen("HTTP/1.1"), NULL, 10), headers, body, json};
}

response ask_of(const program *target, const char *method, const char *path, const char *body) {
    const int socket = connect_to(target);
    send_request(socket, method, path, body);
    const response answer = receive(socket);
    close(socket);
    return answer;
}

response ask(const char *method, const char *path, const char *body) {
    return ask_of(&server, method, path, body);
}

const char *text_in(response answer, const char *name) {
    const char *text = json_string_value(json_object_get(answer.json, name));
    if (!text) require_failed(__FILE__, __LINE__, "no text '%s' in %d %s", name, answer.status, answer.body);
    return text;
}

double number_in(response answer, const char *name) {
    const json_t *number = json_object_get(answer.json, name);
    if (!json_is_number(number))
        require_failed(__FILE__, __LINE__, "no number '%s' in %d %s", name, answer.status, answer.body);
    return json_number_value(number);
}

void require_refusal(response answer, int status, const char *words) {
    if (answer.status != status || !strstr(text_in(answer, "error"), words))
        require_failed(__FILE__, __LINE__, "wanted %d with '%s', got %d %s", status, words, answer.status,
                       answer.body);
    REQUIRE((status == 503) == (strstr(answer.headers, "Retry-After: 1\r\n") != NULL));
}

job_path post_job(const char *body) {
    const response answer = ask("POST", "/jobs", body);
    job_path job;
    snprintf(job.text, sizeof job.text, "/jobs/%s", text_in(answer, "id"));
    REQUIRE(answer.status == 202 && strstr(answer.headers, job.text));
    return job;
}

job_path hold_worker(void) {
    const job_path job = post_job(ENDLESS);
    AWAIT(is_in_state(job, "running"));
    return job;
}

bool is_in_state(job_path job, const char *state) {
    return strcmp(text_in(ask("GET", job.text, NULL), "state"), state) == 0;
}

job_path waiting_for(job_path job) {
    job_path path;
    snprintf(path.text, sizeof path.text, "%.40s?wait_ms=3600000", job.text);
    return path;
}

response await_end(job_path job) {
    const job_path path = waiting_for(job);
    return ask("GET", path.text, NULL);
}

double metric_of(const program *target, const char *name) {
    char start[256];
    snprintf(start, sizeof start, "\n%s ", name);
    const response answer = ask_of(target, "GET", "/metrics", NULL);
    const char *found = strstr(answer.body, start);
    if (!found) require_failed(__FILE__, __LINE__, "no metric %s in %s", name, answer.body);
    return strtod(found + strlen(start), NULL);
}

int running_jobs(void) {
    return (int)metric_of(node.pid ? &node : &server, "precedo_jobs{executor=\"jobs\",state=\"running\"}");
}
