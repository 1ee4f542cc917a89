/* Where a server is, and how to log in to it. */
#ifndef PRECEDO_CLUSTER_URL_H
#define PRECEDO_CLUSTER_URL_H

#include <precedo/base.h>

struct url {
    const char *host;     /* NULL for a Unix socket. */
    const char *path;     /* NULL for TCP. */
    const char *user;     /* NULL if not given. */
    const char *password; /* NULL if not given. */
    int port;
    int database;
    bool tls;
    char place[128]; /* The host and port, or the path: all that a message may show. */
    char *storage;
};

/* A mistake can put the password in any part, so no message quotes the text. */
precedo_status url_parse(struct url *url, const char *text, char *error);
void url_clear(struct url *url);

#endif
