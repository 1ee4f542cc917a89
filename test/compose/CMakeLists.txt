precedo_criterion_test(compose
    SOURCES after_test.c callback_test.c completions_test.c group_test.c lending_test.c promise_test.c wait_test.c
    LINK precedo_test_support)
precedo_plain_test(compose_races SOURCES races_test.c LINK precedo_test_support)

pkg_check_modules(precedo_event_loops REQUIRED IMPORTED_TARGET libuv libevent_core)
precedo_plain_test(event_loops SOURCES event_loops_test.c LINK precedo_test_support PkgConfig::precedo_event_loops)
