#ifndef PRECEDO_OS_THREAD_LOCAL_H
#define PRECEDO_OS_THREAD_LOCAL_H

/* Initial-exec spares each access a call. It draws on glibc's small reserve under dlopen: keep these few. */
#define THREAD_LOCAL _Thread_local __attribute__((tls_model("initial-exec")))

#endif
