#include "table.h"

#include "verdict.h"

#include <stdlib.h>

/* Around the contenders' columns. */
enum {
    LEADING_COLUMNS = 2,
    TRAILING_COLUMNS = 3,
};

/* Row 0 is the heading. */
typedef struct grid {
    text *entries;
    size_t rows;
    size_t columns;
} grid;

static text *grid_add_row(grid *self) {
    self->entries = resize(self->entries, ++self->rows * self->columns, sizeof *self->entries);
    return &self->entries[(self->rows - 1) * self->columns];
}

/* Counts characters, not the bytes of their UTF-8. */
static int printed_width(const text *entry) {
    int width = 0;
    for (const char *byte = entry->chars; *byte; byte++) width += ((unsigned char)*byte & 0xC0U) != 0x80U;
    return width;
}

/* Zero for a column with nothing under its heading. */
static int column_width(const grid *self, size_t column) {
    int widest = 0;
    for (size_t row = self->rows; row-- > 0 && (row > 0 || widest > 0);) {
        const int width = printed_width(&self->entries[row * self->columns + column]);
        if (width > widest) widest = width;
    }
    return widest;
}

static bool holds_numbers(const grid *self, size_t column) {
    return column >= LEADING_COLUMNS && column <= self->columns - TRAILING_COLUMNS;
}

static void write_row(FILE *out, const grid *self, size_t row) {
    for (size_t column = 0; column < self->columns; column++) {
        const int width = column_width(self, column);
        if (width == 0) continue;
        const text *entry = &self->entries[row * self->columns + column];
        const int padding = width - printed_width(entry);
        const int before = holds_numbers(self, column) ? padding : 0;
        put(out, "| %*s%s%*s ", before, "", entry->chars, padding - before, "");
    }
    put(out, "|\n");
}

static void write_rule(FILE *out, const grid *self) {
    for (size_t column = 0; column < self->columns; column++) {
        const int width = column_width(self, column);
        if (width == 0) continue;
        put(out, "| ");
        for (int i = 1; i < width; i++) put(out, "-");
        put(out, "%c ", holds_numbers(self, column) ? ':' : '-');
    }
    put(out, "|\n");
}

static text describe_cell(const cell *entry) {
    if (entry->outcome != MEASURED) return text_of("%s", outcome_name(entry->outcome));
    const text median = text_of_number(cell_median(entry));
    return entry->rounds > 1 ? text_of("%s ±%.0f%%", median.chars, 100 * cell_spread(entry)) : median;
}

static void add_heading(grid *self, const line *any) {
    text *entry = grid_add_row(self);
    *entry++ = text_of("row");
    *entry++ = text_of("unit");
    for (size_t i = 0; i < any->width; i++) *entry++ = text_of("%s", any->cells[i].contender->title);
    *entry++ = text_of("ratio");
    *entry++ = text_of("target");
    *entry = text_of("result");
}

static void add_line(grid *self, const results *all, const line *shown, table_style style) {
    const bench_row *row = shown->row;
    const verdict judged = judge(all, shown);
    text *entry = grid_add_row(self);
    *entry++ = style == TABLE_TITLES ? text_of("%s (`%s`)", row->title, row->name) : text_of("%s", row->name);
    *entry++ = text_of("%s", row_unit(row));
    for (size_t i = 0; i < shown->width; i++) *entry++ = describe_cell(&shown->cells[i]);
    *entry++ = judged.speedup > 0 ? text_of("%sx", text_of_number(judged.speedup).chars) : (text){{0}};
    *entry++ = judged.target;
    *entry = judged.finding;
}

void table_write(FILE *out, const results *all, const results *suite, table_style style) {
    grid table = {.columns = LEADING_COLUMNS + suite->lines[0].width + TRAILING_COLUMNS};
    add_heading(&table, &suite->lines[0]);
    for (size_t i = 0; i < suite->count; i++)
        if (line_was_run(&suite->lines[i])) add_line(&table, all, &suite->lines[i], style);
    if (table.rows > 1) {
        put(out, "### %s\n\n", suite->lines[0].suite->title);
        write_row(out, &table, 0);
        write_rule(out, &table);
        for (size_t row = 1; row < table.rows; row++) write_row(out, &table, row);
        put(out, "\n");
    }
    free(table.entries);
}
