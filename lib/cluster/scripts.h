/* The server's half of the library: the files in scripts/, which the build joins and embeds. */
#ifndef PRECEDO_CLUSTER_SCRIPTS_H
#define PRECEDO_CLUSTER_SCRIPTS_H

enum script {
    SCRIPT_CENSUS,
    SCRIPT_SUBMIT,
    SCRIPT_WATCH,
    SCRIPT_STEER,
    SCRIPT_TICK,
    SCRIPT_EXCHANGE
};

struct script_source {
    const char *sha1;
    const char *text;
};

extern const struct script_source script_sources[];

#endif
