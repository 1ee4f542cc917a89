/* The real operations. Each use tells the machine where it is, so that test/weak can weaken it. */
#ifndef PRECEDO_TEST_SEAM_ATOMIC_H
#define PRECEDO_TEST_SEAM_ATOMIC_H

#include "lib/os/atomic.h"

#define HERE(operation, word, order) ((ordering)machine_ordering(__FILE__, __func__, operation, word, order))

#define u32_load(word, order) u32_load(word, HERE("load", #word, order))
#define u32_store(word, value, order) u32_store(word, value, HERE("store", #word, order))
#define u32_swap(word, value, order) u32_swap(word, value, HERE("swap", #word, order))
#define u32_add(word, value, order) u32_add(word, value, HERE("add", #word, order))
#define u32_cas(word, expected, value, order) u32_cas(word, expected, value, HERE("cas", #word, order))

#define u64_load(word, order) u64_load(word, HERE("load", #word, order))
#define u64_store(word, value, order) u64_store(word, value, HERE("store", #word, order))
#define u64_swap(word, value, order) u64_swap(word, value, HERE("swap", #word, order))
#define u64_add(word, value, order) u64_add(word, value, HERE("add", #word, order))
#define u64_cas(word, expected, value, order) u64_cas(word, expected, value, HERE("cas", #word, order))

#define ptr_load(word, order) ptr_load(word, HERE("load", #word, order))
#define ptr_store(word, value, order) ptr_store(word, value, HERE("store", #word, order))
#define ptr_swap(word, value, order) ptr_swap(word, value, HERE("swap", #word, order))
#define ptr_cas(word, expected, value, order) ptr_cas(word, expected, value, HERE("cas", #word, order))

#endif
