precedo_criterion_test(base SOURCES lock_test.c pool_test.c ring_test.c sized_test.c text_test.c
    LINK precedo_test_support pages_spy)
