#include "observe/output.h"

#include "base/text.h"

#define REPLACEMENT_CHARACTER "\xef\xbf\xbd"

static void write_ascii(FILE *out, char character, enum dialect dialect) {
    if (character == '"' || character == '\\')
        fprintf(out, "\\%c", character);
    else if (character == '\n')
        fputs("\\n", out);
    else if (character >= ' ')
        fputc(character, out);
    else if (dialect == DIALECT_JSON)
        fprintf(out, "\\u%04x", (unsigned)character);
    else
        fputs(REPLACEMENT_CHARACTER, out);
}

void output_text(FILE *out, const char *text, enum dialect dialect) {
    fputc('"', out);
    while (*text) {
        const size_t size = text_character_size(text);
        if (size == 0)
            fputs(REPLACEMENT_CHARACTER, out);
        else if (size == 1)
            write_ascii(out, *text, dialect);
        else
            fwrite(text, 1, size, out);
        text += size ? size : 1;
    }
    fputc('"', out);
}

void output_time(FILE *out, double nanoseconds, int digits) {
    char figures[48];
    const int length = snprintf(figures, sizeof figures, "%0*.0f", digits + 1, nanoseconds);
    fprintf(out, "%.*s.%s", length - digits, figures, figures + length - digits);
}

precedo_status output_finish(FILE *out) {
    return fflush(out) == 0 && !ferror(out) ? PRECEDO_OK : PRECEDO_FAILED;
}
