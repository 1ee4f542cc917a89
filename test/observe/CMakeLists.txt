pkg_check_modules(jansson REQUIRED IMPORTED_TARGET jansson)

precedo_criterion_test(observe SOURCES export_test.c histogram_test.c stats_test.c timing_test.c
                       LINK precedo_test_support PkgConfig::jansson)
