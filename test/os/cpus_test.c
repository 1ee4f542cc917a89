#include <criterion/criterion.h>
#include <ftw.h>
#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "os/cpus.h"
#include "support/support.h"

#define NO_QUOTA UINT_MAX
#define V2_MOUNT "30 24 0:26 / v2 rw,nosuid shared:4 - cgroup2 cgroup2 rw,nsdelegate\n"
#define V1_MOUNT "35 25 0:30 / v1 rw,relatime shared:15 - cgroup cgroup rw,cpu,cpuacct\n"

/* Each test builds a file system of its own in here, with relative mount points. */
static char sandbox[] = "/tmp/precedo-cpus-XXXXXX";

static void enter_sandbox(void) {
    REQUIRE(mkdtemp(sandbox) && chdir(sandbox) == 0);
}

static int remove_entry(const char *path, const struct stat *info, int type, struct FTW *place) {
    (void)info;
    (void)type;
    (void)place;
    return remove(path);
}

static void leave_sandbox(void) {
    REQUIRE(nftw(sandbox, remove_entry, 8, FTW_DEPTH | FTW_PHYS) == 0);
}

TestSuite(cpus, .init = enter_sandbox, .fini = leave_sandbox);

static void write_file(const char *path, const char *text) {
    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        char folder[PATH_MAX];
        snprintf(folder, sizeof folder, "%.*s", (int)(slash - path), path);
        mkdir(folder, 0700);
    }
    FILE *const file = fopen(path, "w");
    REQUIRE(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

static unsigned quota_given(const char *cgroup, const char *mountinfo) {
    write_file("cgroup", cgroup);
    write_file("mountinfo", mountinfo);
    return cpus_in_quota("cgroup", "mountinfo");
}

struct quota_case {
    const char *text;
    unsigned cpus;
};

Test(cpus, v2_quotas_round_up) {
    static const struct quota_case cases[] = {
        {"50000 100000\n", 1},
        {"150000 100000\n", 2},
        {"200000 100000\n", 2},
        {"200001 100000", 3},
        {"max 100000\n", NO_QUOTA},
        {"garbage\n", NO_QUOTA},
        {"", NO_QUOTA},
        {"150000\n", NO_QUOTA},
        {"150000 0\n", NO_QUOTA},
        {"15x 100000\n", NO_QUOTA},
        {"150000 10x\n", NO_QUOTA},
        {"99999999999999999999999 1\n", NO_QUOTA},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_file("v2/app/cpu.max", cases[i].text);
        cr_expect_eq(quota_given("0::/app\n", V2_MOUNT), cases[i].cpus, "for '%s'", cases[i].text);
    }
}

Test(cpus, v1_quotas_round_up) {
    static const struct quota_case cases[] = {
        {"50000\n", 1}, {"150000\n", 2}, {"-1\n", NO_QUOTA}, {"garbage\n", NO_QUOTA}, {"15x\n", NO_QUOTA}};
    write_file("v1/app/cpu.cfs_period_us", "100000\n");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_file("v1/app/cpu.cfs_quota_us", cases[i].text);
        cr_expect_eq(quota_given("5:memory:/other\n4:cpu,cpuacct:/app\n", V1_MOUNT), cases[i].cpus,
                     "for '%s'", cases[i].text);
    }
}

Test(cpus, the_tightest_ancestor_counts) {
    write_file("v2/a/b/c/cpu.max", "800000 100000\n");
    write_file("v2/a/b/cpu.max", "max 100000\n");
    write_file("v2/a/cpu.max", "300000 100000\n");
    write_file("v2/a/sibling/cpu.max", "100000 100000\n");
    cr_assert_eq(quota_given("0::/a/b/c\n", V2_MOUNT), 3);
}

Test(cpus, a_container_sees_its_own_cgroup_at_the_mount_point) {
    write_file("v2/cpu.max", "400000 100000\n");
    cr_assert_eq(quota_given("0::/\n", V2_MOUNT), 4);

    const char *const bound = "30 24 0:26 /docker/ab v2 ro - cgroup2 cgroup2 rw\n";
    cr_assert_eq(quota_given("0::/docker/ab\n", bound), 4);
    cr_assert_eq(quota_given("0::/docker/ab/inner\n", bound), 4);
    cr_assert_eq(quota_given("0::/docker/abc\n", bound), NO_QUOTA);
    cr_assert_eq(quota_given("0::/elsewhere\n", bound), NO_QUOTA);
}

Test(cpus, other_controllers_are_not_taken_for_cpu) {
    write_file("v1/app/cpu.cfs_period_us", "100000\n");
    write_file("v1/app/cpu.cfs_quota_us", "100000\n");
    cr_assert_eq(quota_given("4:cpuacct,cpu:/app\n", V1_MOUNT), 1);
    cr_assert_eq(quota_given("4:cpuset:/app\n3:name=vcpu:/app\n0::/app\n", V1_MOUNT), NO_QUOTA);
    cr_assert_eq(quota_given("4:cpu:/app\n", "35 25 0:30 / v1 rw - cgroup cgroup rw,cpuset\n"), NO_QUOTA);
    cr_assert_eq(quota_given("4:cpu:/app\n", "35 25 0:30 / v1 rw - tmpfs tmpfs rw,cpu\n"), NO_QUOTA);
}

Test(cpus, a_hybrid_system_takes_the_lesser) {
    write_file("v1/cpu.cfs_period_us", "100000\n");
    write_file("v1/cpu.cfs_quota_us", "200000\n");
    write_file("v2/cpu.max", "500000 100000\n");
    cr_assert_eq(quota_given("4:cpu:/\n0::/\n", V1_MOUNT V2_MOUNT), 2);
}

Test(cpus, paths_may_hold_blanks_and_colons) {
    write_file("my mount/a:b c/cpu.max", "200000 100000\n");
    cr_assert_eq(quota_given("0::/a:b c\n", "30 24 0:26 / my\\040mount rw - cgroup2 none rw\n"), 2);
}

Test(cpus, missing_and_malformed_files_mean_no_quota) {
    write_file("v2/cpu.max", "100000 100000\n");
    cr_assert_eq(quota_given("0::/\n", "\nnonsense\n - \n1 2 - cgroup2\n"), NO_QUOTA);
    cr_assert_eq(quota_given("\nnonsense\n0:\n", V2_MOUNT), NO_QUOTA);
    cr_assert_eq(cpus_in_quota("absent", "mountinfo"), NO_QUOTA);
    cr_assert_eq(cpus_in_quota("cgroup", "absent"), NO_QUOTA);
}

Test(cpus, affinity_bounds_the_count) {
    cpu_set_t allowed;
    cr_assert_eq(sched_getaffinity(0, sizeof allowed, &allowed), 0);
    const unsigned quota = cpus_in_quota("/proc/self/cgroup", "/proc/self/mountinfo");
    const unsigned affine = (unsigned)CPU_COUNT(&allowed);
    cr_assert_eq(cpus_available(), quota < affine ? quota : affine);

    confine_to_one_cpu();
    cr_assert_eq(cpus_available(), 1);
}
