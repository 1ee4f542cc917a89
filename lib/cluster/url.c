#include "cluster/url.h"

#include <ctype.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/un.h>

#include "cluster/error.h"

#define DEFAULT_PORT 6379
#define SPACES " \t\r\n"
#define DIGITS "0123456789"
#define HOST_CHARACTERS DIGITS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.-_"

/* Each step below returns NULL, or what is wrong. */
typedef const char *complaint;

static const struct scheme {
    const char *prefix;
    bool tls;
    bool local;
} schemes[] = {
    {"redis://", false, false},  {"rediss://", true, false}, {"valkey://", false, false},
    {"valkeys://", true, false}, {"unix://", false, true},   {"redis+unix://", false, true},
    {"unix:", false, true},
};

/* Ends `text` at the first `separator`, and returns what followed that, or NULL. */
static char *split(char *text, char separator) {
    char *const found = strchr(text, separator);
    if (!found) return NULL;
    *found = '\0';
    return found + 1;
}

static complaint unescape(char *text) {
    char *end = text;
    for (; *text; text++, end++) {
        *end = *text;
        if (*text != '%') continue;
        if (!isxdigit((unsigned char)text[1]) || !isxdigit((unsigned char)text[2]))
            return "has a % without two hex digits after it; write a % itself as %25";
        *end = (char)strtol((const char[]){text[1], text[2], '\0'}, NULL, 16);
        if (*end == '\0') return "has a %00, which no name or password may hold";
        text += 2;
    }
    *end = '\0';
    return NULL;
}

static bool read_number(const char *text, int least, int most, int *number) {
    if (*text == '\0' || text[strspn(text, DIGITS)] != '\0') return false;
    const long long value = strtoll(text, NULL, 10);
    if (value < least || value > most) return false;
    *number = (int)value;
    return true;
}

static complaint read_database(struct url *url, const char *text) {
    return read_number(text, 0, INT_MAX, &url->database) ? NULL : "has a database that is not a number";
}

/* Ignoring an option such as ssl=true would send the password in the clear. */
static complaint read_query(struct url *url, const char *query) {
    if (!query || *query == '\0') return NULL;
    if (strncmp(query, "db=", 3) != 0 || strchr(query, '&')) return "has an option other than ?db=NUMBER";
    return read_database(url, query + 3);
}

/* A lone word is a password, as it is for redis-cli. */
static complaint read_login(struct url *url, char *login) {
    if (strchr(login, '?')) return "has a ? before its @; write one in a password as %3F";
    char *const after_colon = split(login, ':');
    complaint wrong = unescape(login);
    if (!wrong && after_colon) wrong = unescape(after_colon);

    const char *const password = after_colon ? after_colon : login;
    if (after_colon && *login) url->user = login;
    if (url->user || *password) url->password = password;
    return wrong;
}

static complaint read_ipv6_host(struct url *url, char *text, char **port) {
    char *const rest = split(text, ']');
    if (!rest || (*rest != '\0' && *rest != ':'))
        return "has an IPv6 address that is not of the form [::1]:PORT";
    char *const zone = strstr(text, "%25");
    if (zone) memmove(zone + 1, zone + 3, strlen(zone + 3) + 1);
    if (!strchr(text, ':') || text[strspn(text, HOST_CHARACTERS ":%")] != '\0')
        return "has something other than an IPv6 address in its brackets";
    url->host = text;
    *port = *rest ? rest + 1 : NULL;
    return NULL;
}

static complaint read_named_host(struct url *url, char *text, char **port) {
    if (strchr(text, ':') != strrchr(text, ':'))
        return "has too many colons; an IPv6 address goes in brackets";
    *port = split(text, ':');
    if (*text == '\0') return "names no host";
    if (text[strspn(text, HOST_CHARACTERS)] != '\0')
        return "has a space or another stray character in its host";
    url->host = text;
    return NULL;
}

static complaint read_tcp_address(struct url *url, char *text) {
    char *const database = split(text, '/');
    char *port = NULL;
    const complaint wrong =
        *text == '[' ? read_ipv6_host(url, text + 1, &port) : read_named_host(url, text, &port);
    if (wrong) return wrong;

    url->port = DEFAULT_PORT;
    if (port && *port && !read_number(port, 1, 65535, &url->port))
        return "has a port that is not a number from 1 to 65535; a password goes before an @ and the host";
    snprintf(url->place, sizeof url->place, *text == '[' ? "[%.100s]:%d" : "%.100s:%d", url->host, url->port);

    if (!database) return NULL;
    size_t length = strlen(database);
    while (length > 0 && database[length - 1] == '/') database[--length] = '\0';
    return length > 0 ? read_database(url, database) : NULL;
}

static complaint read_socket_path(struct url *url, char *path) {
    if (*path != '/') return "needs the socket's full path, as in unix:///run/redis.sock";
    if (strlen(path) >= sizeof((struct sockaddr_un){0}).sun_path)
        return "has a path too long for a Unix socket";
    url->path = path;
    snprintf(url->place, sizeof url->place, "%s", path);
    return NULL;
}

/* The last @ counts, so a password may hold an @, a / or a # as it is. */
static char *end_of_login(char *text, bool local) {
    if (!local) return strrchr(text, '@');
    char *last = NULL;
    if (*text != '/')
        for (char *found = strstr(text, "@/"); found; found = strstr(found + 1, "@/")) last = found;
    return last;
}

static complaint read_after_scheme(struct url *url, char *text, bool local) {
    char *const at = end_of_login(text, local);
    complaint wrong = NULL;
    if (at) {
        *at = '\0';
        wrong = read_login(url, text);
        text = at + 1;
    }
    const char *const query = split(text, '?');
    if (!wrong && local) wrong = unescape(text);
    if (!wrong) wrong = local ? read_socket_path(url, text) : read_tcp_address(url, text);
    return wrong ? wrong : read_query(url, query);
}

static complaint read_url(struct url *url, char *text) {
    size_t length = strlen(text);
    while (length > 0 && strchr(SPACES, text[length - 1])) text[--length] = '\0';
    if (length == 0) return "is empty";
    if (*text == '/') return read_socket_path(url, text);

    for (const struct scheme *scheme = schemes; scheme < schemes + sizeof schemes / sizeof *schemes;
         scheme++) {
        if (strncasecmp(text, scheme->prefix, strlen(scheme->prefix)) != 0) continue;
        url->tls = scheme->tls;
        return read_after_scheme(url, text + strlen(scheme->prefix), scheme->local);
    }
    return "does not start with redis://, rediss:// or unix://";
}

precedo_status url_parse(struct url *url, const char *text, char *error) {
    *url = (struct url){.storage = strdup(text ? text + strspn(text, SPACES) : "")};
    if (!url->storage) return out_of_memory(error);
    const complaint wrong = read_url(url, url->storage);
    if (!wrong) return PRECEDO_OK;
    url_clear(url);
    return explain(error, PRECEDO_INVALID, "the URL %s", wrong);
}

void url_clear(struct url *url) {
    free(url->storage);
    *url = (struct url){0};
}
