/* Checksums every file under some folders, in parallel and with a progress bar, and prints what `cksum`
 * would. A file that cannot be read is reported, and does not stop the others.
 *
 *     checksum FOLDER...
 */
#include <precedo/precedo.h>

#include <errno.h>
#include <fts.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "check.h"

struct file {
    char *path;
    uint32_t crc;
    uint64_t size;
};

struct files {
    struct file *all;
    size_t count, room;
};

/* The checksum */

static uint32_t crc_of_byte[256];

static void prepare_crc(void) {
    for (uint32_t byte = 0; byte < 256; byte++) {
        uint32_t crc = byte << 24;
        for (int bit = 0; bit < 8; bit++) crc = crc << 1 ^ (crc >> 31 ? 0x04c11db7 : 0);
        crc_of_byte[byte] = crc;
    }
}

static uint32_t crc_add(uint32_t crc, unsigned char byte) {
    return crc << 8 ^ crc_of_byte[crc >> 24 ^ byte];
}

static int fail_with_errno(void) {
    return precedo_fail(errno, "%s", strerror(errno));
}

/* The body of the map. Each item has a file of its own, so it needs no lock. */
static int checksum(void *context, precedo_item *item) {
    (void)context;
    struct file *file = item->input;
    FILE *stream = fopen(file->path, "rbe");
    if (!stream) return fail_with_errno();

    unsigned char block[1 << 16];
    uint32_t crc = 0;
    for (size_t length = 0; (length = fread(block, 1, sizeof block, stream)) > 0; file->size += length)
        for (size_t i = 0; i < length; i++) crc = crc_add(crc, block[i]);
    for (uint64_t size = file->size; size > 0; size >>= 8) crc = crc_add(crc, (unsigned char)size);
    file->crc = ~crc;

    const int code = ferror(stream) ? fail_with_errno() : 0;
    fclose(stream);
    return code;
}

/* Finding the files */

static void *allocated(void *memory) {
    check(memory ? PRECEDO_OK : PRECEDO_NO_RESOURCES, "listing the files");
    return memory;
}

static void add_file(struct files *files, const char *path) {
    if (files->count == files->room) {
        files->room = 2 * files->room + 64;
        files->all = allocated(reallocarray(files->all, files->room, sizeof *files->all));
    }
    files->all[files->count++] = (struct file){.path = allocated(strdup(path))};
}

static int by_name(const FTSENT **a, const FTSENT **b) {
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

/* Returns whether every folder could be read. */
static bool find_files(char **folders, struct files *files) {
    FTS *walk = fts_open(folders, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, by_name);
    if (!walk) {
        perror("checksum");
        return false;
    }
    bool complete = true;
    for (const FTSENT *entry = NULL; (entry = fts_read(walk));) {
        if (entry->fts_info == FTS_F) add_file(files, entry->fts_path);
        if (entry->fts_info != FTS_DNR && entry->fts_info != FTS_ERR && entry->fts_info != FTS_NS) continue;
        fprintf(stderr, "%s: %s\n", entry->fts_path, strerror(entry->fts_errno));
        complete = false;
    }
    fts_close(walk);
    return complete;
}

/* Failures come in the order of their indexes, so one pass sorts the two kinds of line. */
static void print(const struct files *files, const precedo_map_results *results) {
    size_t failed = 0;
    for (size_t i = 0; i < files->count; i++) {
        const struct file *file = &files->all[i];
        if (failed < results->failure_count && results->failures[failed].index == i)
            fprintf(stderr, "%s: %s\n", file->path, results->failures[failed++].message);
        else
            printf("%" PRIu32 " %" PRIu64 " %s\n", file->crc, file->size, file->path);
    }
}

int main(int argc, char **argv) {
    if (argc < 2) {
        fputs("usage: checksum FOLDER...\n", stderr);
        return 2;
    }
    struct files files = {0};
    const bool found_all = find_files(argv + 1, &files);
    prepare_crc();

    const precedo_map_options options = {
        .run = checksum,
        .inputs = files.all,
        .input_size = sizeof *files.all,
        .count = files.count,
        .keep_going = true,
        .progress_bar = "Checksumming",
    };
    precedo_map_results *results = NULL;
    const precedo_status status = precedo_map(NULL, &options, &results);
    if (results && results->succeeded + results->failure_count == files.count)
        print(&files, results);
    else
        check(status, "checksumming");

    precedo_map_results_free(results);
    for (size_t i = 0; i < files.count; i++) free(files.all[i].path);
    free(files.all);
    return found_all && status == PRECEDO_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
