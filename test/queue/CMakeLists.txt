precedo_criterion_test(queue SOURCES model_test.c queue_test.c LINK precedo_test_support pages_spy)
