add_library(pages_spy STATIC pages_spy.c)
target_link_libraries(pages_spy PUBLIC precedo_checked)
target_link_options(pages_spy INTERFACE LINKER:--wrap=pages_map,--wrap=pages_unmap)

precedo_criterion_test(os SOURCES atomic_test.c clock_test.c cpus_test.c pages_test.c LINK precedo_test_support)
