/* The handlers that the tests run, in threads and in children. Their inputs are text. */
#ifndef TEST_PROCESS_HANDLERS_H
#define TEST_PROCESS_HANDLERS_H

#include <precedo/precedo.h>

/* Those that wait set their progress to this once they are under way. */
#define UNDER_WAY 0.25

extern const precedo_handler test_handlers[];

#endif
