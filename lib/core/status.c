#include <precedo/base.h>

const char *precedo_status_string(precedo_status status) {
    switch (status) {
    case PRECEDO_OK: return "ok";
    case PRECEDO_TIMEOUT: return "timed out";
    case PRECEDO_FAILED: return "failed";
    case PRECEDO_CANCELLED: return "cancelled";
    case PRECEDO_EXPIRED: return "expired before it started";
    case PRECEDO_OVERRAN: return "ran past its limit";
    case PRECEDO_FULL: return "queue full";
    case PRECEDO_SHUTDOWN: return "shutting down";
    case PRECEDO_TOO_LATE: return "already started or ended";
    case PRECEDO_DEADLOCK: return "would wait for itself";
    case PRECEDO_FORKED: return "belongs to the parent process";
    case PRECEDO_INVALID: return "invalid argument";
    case PRECEDO_NO_RESOURCES: return "out of memory, threads or stack";
    case PRECEDO_UNREACHABLE: return "server unreachable";
    case PRECEDO_DENIED: return "access denied";
    case PRECEDO_UNSUPPORTED: return "unsupported";
    case PRECEDO_NOT_FOUND: return "no such job";
    }
    return "unknown status";
}
