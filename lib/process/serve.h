/* What a process knows of its own part: host, child, or a child that missed its turning. */
#ifndef PRECEDO_PROCESS_SERVE_H
#define PRECEDO_PROCESS_SERVE_H

#include <stdbool.h>

bool child_main_was_called(void);

/* Whether this process was started as a child and is running on without serving. Were it to start children,
 * so would each of those. */
bool is_stray_child(void);

#endif
