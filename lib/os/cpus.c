#include "os/cpus.h"

#include <limits.h>
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NO_QUOTA UINT_MAX

/* The parts of a line of mountinfo that matter here. */
struct mount {
    char *root; /* The cgroup that appears at the mount point. */
    char *point;
    bool is_v2;
};

static unsigned lesser(unsigned a, unsigned b) {
    return a < b ? a : b;
}

static bool lists_cpu(const char *commas) {
    for (const char *at = commas; (at = strstr(at, "cpu")); at++)
        if ((at == commas || at[-1] == ',') && (at[3] == ',' || at[3] == '\0')) return true;
    return false;
}

/* The first (0) or second (1) number in a file; 0 for "max", garbage or no file. */
static long long read_number(const char *folder, const char *name, int which) {
    char path[PATH_MAX];
    if (snprintf(path, sizeof path, "%s/%s", folder, name) >= (int)sizeof path) return 0;
    FILE *const file = fopen(path, "re");
    if (!file) return 0;
    char text[64] = "";
    char *rest = fgets(text, sizeof text, file);
    fclose(file);

    long long number = 0;
    for (int i = 0; rest && i <= which; i++) number = strtoll(rest, &rest, 10);
    return rest && strchr(" \n", *rest) ? number : 0;
}

static unsigned quota_of_folder(const char *folder, bool is_v2) {
    const long long quota = read_number(folder, is_v2 ? "cpu.max" : "cpu.cfs_quota_us", 0);
    const long long period = read_number(folder, is_v2 ? "cpu.max" : "cpu.cfs_period_us", is_v2);
    if (quota <= 0 || period <= 0) return NO_QUOTA;
    const long long cpus = (quota - 1) / period + 1;
    return cpus < NO_QUOTA ? (unsigned)cpus : NO_QUOTA;
}

static unsigned quota_of_cgroup(const struct mount *mount, const char *cgroup) {
    const size_t hidden = strcmp(mount->root, "/") == 0 ? 0 : strlen(mount->root);
    if (strncmp(cgroup, mount->root, hidden) != 0 || (cgroup[hidden] && cgroup[hidden] != '/'))
        return NO_QUOTA;
    char folder[PATH_MAX];
    if (snprintf(folder, sizeof folder, "%s%s", mount->point, cgroup + hidden) >= (int)sizeof folder)
        return NO_QUOTA;

    unsigned quota = NO_QUOTA;
    for (;;) {
        quota = lesser(quota, quota_of_folder(folder, mount->is_v2));
        char *const last_slash = strrchr(folder + strlen(mount->point), '/');
        if (!last_slash) return quota;
        *last_slash = '\0';
    }
}

/* Lines read "ID:CONTROLLERS:PATH", with no controllers for v2. */
static unsigned quota_under_mount(const struct mount *mount, const char *cgroup_file) {
    FILE *const file = fopen(cgroup_file, "re");
    if (!file) return NO_QUOTA;
    unsigned quota = NO_QUOTA;
    char line[PATH_MAX];
    while (fgets(line, sizeof line, file)) {
        char *rest = line;
        strsep(&rest, ":");
        const char *const controllers = strsep(&rest, ":");
        const char *const cgroup = strsep(&rest, "\n");
        if (cgroup && (mount->is_v2 ? !*controllers : lists_cpu(controllers)))
            quota = lesser(quota, quota_of_cgroup(mount, cgroup));
    }
    fclose(file);
    return quota;
}

/* The kernel writes blanks and backslashes in paths as a backslash and three octal digits. */
static char *unescape(char *path) {
    char *to = path;
    for (const char *from = path; *from; from++) {
        const bool escaped = *from == '\\' && strspn(from + 1, "01234567") >= 3;
        *to++ = (char)(escaped ? (from[1] - '0') * 64 + (from[2] - '0') * 8 + (from[3] - '0') : *from);
        if (escaped) from += 3;
    }
    *to = '\0';
    return path;
}

/* Lines read "ID PARENT DEVICE ROOT POINT ... - TYPE SOURCE OPTIONS". */
static bool parse_cpu_mount(char *line, struct mount *mount) {
    char *tail = strstr(line, " - ");
    if (!tail) return false;
    *tail = '\0';
    tail += strlen(" - ");
    const char *const type = strsep(&tail, " ");
    strsep(&tail, " ");
    const char *const options = strsep(&tail, " \n");

    for (int skipped = 0; skipped < 3; skipped++) strsep(&line, " ");
    char *const root = strsep(&line, " ");
    char *const point = strsep(&line, " ");
    if (!point || !options) return false;
    *mount = (struct mount){unescape(root), unescape(point), .is_v2 = strcmp(type, "cgroup2") == 0};
    return mount->is_v2 || (strcmp(type, "cgroup") == 0 && lists_cpu(options));
}

unsigned cpus_in_quota(const char *cgroup_file, const char *mountinfo_file) {
    FILE *const file = fopen(mountinfo_file, "re");
    if (!file) return NO_QUOTA;
    unsigned quota = NO_QUOTA;
    char line[PATH_MAX];
    struct mount mount;
    while (fgets(line, sizeof line, file))
        if (parse_cpu_mount(line, &mount)) quota = lesser(quota, quota_under_mount(&mount, cgroup_file));
    fclose(file);
    return quota;
}

unsigned cpus_in_affinity(void) {
    cpu_set_t allowed[8192 / CPU_SETSIZE]; /* The most that Linux can be built for. */
    if (sched_getaffinity(0, sizeof allowed, allowed) != 0) return 1;
    return (unsigned)CPU_COUNT_S(sizeof allowed, allowed);
}

unsigned cpus_available(void) {
    return lesser(cpus_in_affinity(), cpus_in_quota("/proc/self/cgroup", "/proc/self/mountinfo"));
}
