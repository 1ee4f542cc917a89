/* Thread-local variables lie together in one section, whose contents are swapped as threads take turns. */
#ifndef PRECEDO_TEST_SEAM_THREAD_LOCAL_H
#define PRECEDO_TEST_SEAM_THREAD_LOCAL_H

#define THREAD_LOCAL __attribute__((section("thread_locals")))

#endif
