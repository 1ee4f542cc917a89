#include "scenario.h"

const struct scenario *const scenario_lists[] = {core_scenarios,    compose_scenarios, loop_scenarios,
                                                 observe_scenarios, process_scenarios, NULL};
