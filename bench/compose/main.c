#include "workloads.h"

#include "harness/harness.h"

int main(int argc, char **argv) {
    static const bench_workload workloads[] = {
        {"timers", schedule_and_cancel}, {"lateness", lateness}, {"chain", chain}, {"fan-in", fan_in}};
    return bench_main(argc, argv, workloads, sizeof workloads / sizeof *workloads);
}
