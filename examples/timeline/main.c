/* timeline <trace.json >picture.svg: draws a short trace. */
#include <stdlib.h>

#include "draw.h"

int main(void) {
    static trace drawn;
    trace_read(&drawn, stdin);
    draw_timeline(&drawn);
    return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
