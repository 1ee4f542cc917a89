#include "empty.h"

bool bench_empty_call(void) {
    return false;
}
