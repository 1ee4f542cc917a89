#include "verdict.h"

static const cell *if_measured(const cell *entry) {
    return entry && entry->outcome == MEASURED ? entry : NULL;
}

static const cell *subject_of(const line *self) {
    for (size_t i = 0; self && i < self->width; i++)
        if (self->cells[i].contender->role == BENCH_SUBJECT && self->cells[i].outcome != NOT_RUN)
            return &self->cells[i];
    return NULL;
}

static const cell *fastest_peer_of(const line *self) {
    const cell *fastest = NULL;
    for (const cell *entry = self->cells; entry < self->cells + self->width; entry++) {
        if (entry->contender->role != BENCH_PEER || entry->outcome != MEASURED) continue;
        if (!fastest || cell_median(entry) < cell_median(fastest)) fastest = entry;
    }
    return fastest;
}

static const cell *baseline_of(const results *all, const line *judged) {
    const bench_target *target = &judged->row->target;
    if (target->of_row) return if_measured(subject_of(results_find(all, target->of_row)));
    if (target->of_contender) return if_measured(line_find(judged, target->of_contender));
    return fastest_peer_of(judged);
}

static text describe(const line *judged) {
    const bench_target *target = &judged->row->target;
    const cell *named = target->of_contender ? line_find(judged, target->of_contender) : NULL;
    const char *baseline = named ? named->contender->title : target->of_row;
    if (target->at_most > 0) return text_of("at most %g %s", target->at_most, row_unit(judged->row));
    if (target->within > 0)
        return text_of("within %gx of %s", target->within, baseline ? baseline : "the best");
    if (target->speedup <= 0) return (text){{0}};
    return baseline ? text_of("%gx %s", target->speedup, baseline) : text_of("%gx", target->speedup);
}

static void conclude(verdict *self, bool met, text evidence) {
    self->standing = met ? MET : MISSED;
    self->finding = text_of("%s%s", met ? "met" : "MISSED", evidence.chars);
}

static void compare(verdict *self, const bench_target *target, const cell *baseline) {
    const double figure = cell_median(self->subject);
    if (target->at_most > 0) {
        conclude(self, figure <= target->at_most, (text){{0}});
    } else if (baseline && target->within > 0) {
        const double share = figure / cell_median(baseline);
        conclude(self, share <= target->within, text_of(" (%.3fx)", share));
    } else if (baseline && target->speedup > 0) {
        const double speedup = cell_median(baseline) / figure;
        conclude(self, speedup >= target->speedup,
                 baseline == self->fastest_peer ? (text){{0}} : text_of(" (%.2fx)", speedup));
    }
}

verdict judge(const results *all, const line *judged) {
    const cell *subject = subject_of(judged);
    verdict self = {
        .subject = if_measured(subject), .fastest_peer = fastest_peer_of(judged), .target = describe(judged)};
    if (self.subject && self.fastest_peer && cell_median(subject) > 0)
        self.speedup = cell_median(self.fastest_peer) / cell_median(subject);
    if (self.subject) {
        compare(&self, &judged->row->target, baseline_of(all, judged));
    } else if (subject && subject->outcome >= CUT_OFF) {
        conclude(&self, false, (text){{0}});
    }
    return self;
}
