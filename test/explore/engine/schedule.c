#include "engine/schedule.h"

#include <stdlib.h>
#include <string.h>

void schedule_print(const struct schedule_taken *schedule, FILE *file) {
    if (!schedule->count) fputc('-', file);
    for (unsigned i = 0; i < schedule->count; i++) {
        const struct departure *const departure = &schedule->departures[i];
        fprintf(file, "%s%u%c%u", i ? "." : "", departure->point, departure->move.kind,
                departure->move.thread);
    }
}

bool schedule_parse(struct schedule_taken *schedule, const char *text) {
    schedule->count = 0;
    if (strcmp(text, "-") == 0) return true;
    for (unsigned long earliest = 0;;) {
        char *rest = NULL;
        const unsigned long point = strtoul(text, &rest, 10);
        if (rest == text || point < earliest || point >= MAX_POINTS || !rest[0] ||
            !strchr("rtcsw", rest[0]) || rest[1] < '0' || rest[1] >= '0' + MAX_THREADS)
            return false;
        schedule->departures[schedule->count++] = (struct departure){
            (unsigned)point, {.kind = (uint8_t)rest[0], .thread = (uint8_t)(rest[1] - '0')}};
        if (rest[2] != '.') return rest[2] == '\0';
        text = rest + 3;
        earliest = point + 1;
    }
}
