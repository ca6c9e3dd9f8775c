#include "kit/results.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "harness/bench.h"
#include "kit/sha256.h"
#include "platform/mounts.h"
#include "platform/system.h"

static FILE *file;

// Each byte becomes the character of its number, so that any content makes valid JSON.
static void put_bytes(const char *bytes, size_t length) {
    fputc('"', file);
    for (size_t i = 0; i < length; i++) {
        unsigned char byte = (unsigned char)bytes[i];
        if (byte == '"' || byte == '\\' || byte == '\n')
            fprintf(file, "\\%c", byte == '\n' ? 'n' : byte);
        else if (byte < ' ' || byte > '~')
            fprintf(file, "\\u%04x", byte);
        else
            fputc(byte, file);
    }
    fputc('"', file);
}

static void begin(const char *type) {
    fprintf(file, "{\"type\":\"%s\"", type);
}

static void add_content(const char *key, Content content) {
    fprintf(file, ",\"%s\":", key);
    put_bytes(content.bytes, content.length);
    free(content.bytes);
}

static void add_text(const char *key, const char *text) {
    if (text)
        add_content(key, (Content){formatted("%s", text), strlen(text)});
}

static void add_count(const char *key, uint64_t count) {
    if (count)
        fprintf(file, ",\"%s\":%" PRIu64, key, count);
}

static void end(void) {
    fputs("}\n", file);
}

void results_open(const char *path) {
    if (!(file = fopen(path, "w")))
        bad_usage("cannot write %s: %s. Name another file with --out", path, strerror(errno));
}

static void add_machine(const Machine *machine) {
    add_text("hostname", machine->hostname);
    add_text("os", machine->os);
    add_text("kernel", machine->kernel);
    add_text("system", machine->system);
    add_text("cpu_model", machine->cpu_model);
    add_text("virtualization", machine->virtualization);
    add_text("interface", machine->interface);
    add_count("logical_cpus", machine->logical_cpus);
    add_count("cores", machine->cores);
    add_count("sockets", machine->sockets);
    add_count("nodes", machine->nodes);
    add_count("total_bytes", machine->total_bytes);
    add_count("available_bytes", machine->available_bytes);
    add_count("limit_bytes", machine->limit_bytes);
    add_count("page_bytes", machine->page_bytes);
    fputs(",\"caches\":[", file);
    for (size_t i = 0; i < machine->cache_count; i++) {
        const Cache *cache = &machine->caches[i];
        fprintf(file, "%s{\"level\":%" PRIu64, i ? "," : "", cache->level);
        add_text("kind", cache->kind);
        add_count("size_bytes", cache->size_bytes);
        add_count("line_bytes", cache->line_bytes);
        add_count("cpu_count", cache->cpu_count);
        fputc('}', file);
    }
    fputs("],\"cpus\":[", file);
    for (size_t i = 0; i < measuring_cpu_count(); i++)
        fprintf(file, "%s%d", i ? "," : "", measuring_cpu(i));
    fputc(']', file);
}

static void write_series(const Fitted *series) {
    while (series->experiment) {
        const char *experiment = series->experiment, *separator = "";
        begin("series");
        add_text("experiment", experiment);
        fputs(",\"series\":[", file);
        for (; series->experiment && strcmp(series->experiment, experiment) == 0; series++) {
            fputs(separator, file);
            put_bytes(series->pairs, strlen(series->pairs));
            separator = ",";
        }
        fputc(']', file);
        end();
    }
}

static void note_path(const char *path, const char *target) {
    static const char *last_link = "";
    if (target && strcmp(path, last_link) == 0)
        return;
    last_link = target ? formatted("%s", path) : last_link;
    begin("path");
    add_text("path", path);
    add_text("target", target);
    end();
}

static void copy_path(const char *path, const char *target) {
    if (target) {
        note_path(path, target);
        return;
    }
    Content content = read_file(path);
    if (!content.bytes)
        return;
    begin("path");
    add_text("path", path);
    add_content("content", content);
    end();
}

void results_begin(const Kit *kit, const Machine *machine, const Fitted *series,
                   const char *data_folder) {
    fprintf(file, "%s\n", kit->header);
    begin("start");
    add_count("unix_s", (uint64_t)time(NULL));
    add_count("seed", series_number(settings(), "seed"));
    Content program = read_file(own_path());
    add_text("sha256", program.bytes ? sha256_of(program) : NULL);
    free(program.bytes);
    add_text("local_address", series_text_or(settings(), "local_address", NULL));
    add_text("data_dir", data_folder);
    add_text("filesystem", filesystem_type(data_folder));
    add_count("free_bytes", free_bytes(data_folder));
    add_machine(machine);
    end();
    write_series(series);
    for (const char *const *pattern = kit->copied; *pattern; pattern++)
        kit->each_path(*pattern, copy_path);
    for (const char *const *pattern = kit->noted; *pattern; pattern++)
        kit->each_path(*pattern, note_path);
    begin("described");
    end();
}

static void move_output(const char *path, const char *name) {
    Content content = read_file(path);
    if (content.bytes) {
        begin("output");
        add_text("name", name);
        add_content("content", content);
        end();
    }
    unlink(path);
}

void results_add_step(const char *tools_folder, Content records) {
    each_in_folder(tools_folder, move_output);
    fwrite(records.bytes, 1, records.length, file);
}

void results_add_problem(const char *text) {
    begin("problem");
    add_text("text", text);
    end();
}

void results_end(void) {
    begin("finish");
    add_count("unix_s", (uint64_t)time(NULL));
    end();
}

bool results_flush(void) {
    return fflush(file) == 0 && !ferror(file);
}
