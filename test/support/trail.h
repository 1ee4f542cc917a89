/* The order in which things happened, as a string with a letter for each. A process has one trail. */
#ifndef PRECEDO_TEST_TRAIL_H
#define PRECEDO_TEST_TRAIL_H

/* Any thread may append. */
void trail_add(const char *text);

/* All that was appended since the last call. No thread may be appending. */
const char *trail_take(void);

/* A string literal as a job's argument. */
#define MARK(text) ((void *)(text))

/* trail_add as a callback, and as a job. */
void mark_call(void *text);
int job_mark(void *text, void **result);

#endif
