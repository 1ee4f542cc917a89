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

/* For FUNCTION LOAD and FCALL. The names hold a digest of the text, so releases do not disturb each other. */
extern const char library_text[];
extern const char library_function[];
extern const char library_adding_function[]; /* The same, but refused by a full server. */

/* For EVAL, on a server that has no functions or does not allow them. Each call costs the server more. */
extern const char script_text[];
extern const char script_sha1[];

#endif
