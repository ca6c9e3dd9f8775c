// A kit's command line, and its run from start to end.
#include "kit/kit.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "harness/bench.h"
#include "kit/network.h"
#include "kit/results.h"
#include "kit/steps.h"
#include "kit/table.h"
#include "platform/signals.h"
#include "platform/system.h"

enum { EXIT_STOPPED = 130 };
#define DEFAULT_PORT "5310"

static const char USAGE[] =
    "%s\n"
    "It measures this machine, changes no setting, and writes one file for `osmeter import`.\n\n"
    "  --out FILE        The results. Default: osmeter-TIME-HOST.jsonl, here\n"
    "  --data-dir DIR    A folder on the disk to measure. Default: that of the results\n"
    "  --remote-dir DIR  A folder on a mounted share, to measure that too\n"
    "  --peer ADDRESS    Measure the network to the kit that serves at this address\n"
    "  --serve ADDRESS   Measure nothing, and serve the kit at this address until Ctrl-C\n"
    "  --port NUMBER     The server's first port, of two. Default: " DEFAULT_PORT "\n"
    "  --cpus LIST       The CPUs to measure on, such as 2,4-7. Default: all that it may use\n"
    "  --seed NUMBER     Fixes the order of the series\n"
    "  --plan            Print the plan as it is fitted to this machine, and stop\n";

static Series read_options(int argc, char **argv) {
    Series options = {0};
    for (int i = 1; i < argc; i++) {
        const char *equals = strchr(argv[i], '=');
        char *name = formatted("%.*s", (int)strcspn(argv[i], "="), argv[i]);
        Series option = {0};
        series_add(&option, formatted("option=%s", strcmp(name, "-h") ? name : "--help"));
        bool is_flag =
            SERIES_CHOICE(&option, "option", "--help", "--plan", "--out", "--data-dir",
                          "--remote-dir", "--peer", "--serve", "--port", "--cpus", "--seed") < 2;
        bool has_next = i + 1 < argc && strncmp(argv[i + 1], "--", 2) != 0;
        const char *value = is_flag ? "1" : equals ? equals + 1 : has_next ? argv[++i] : "";
        if (!*value && (strcmp(name, "--serve") == 0 || strcmp(name, "--peer") == 0))
            bad_usage("%s needs the other machine's address, such as 192.0.2.7", name);
        if (!*value || strpbrk(value, "\r\n"))
            bad_usage("%s needs a value, on one line", name);
        series_add(&options, formatted("%s=%s", series_text(&option, "option"), value));
    }
    return options;
}

static const char *port_of(const Series *options) {
    if (series_text_or(options, "--port", NULL))
        series_number_in(options, "--port", 1, UINT16_MAX - 1);
    return series_text_or(options, "--port", DEFAULT_PORT);
}

static void set(const char *key, const char *value) {
    series_add(settings(), formatted("%s=%s", key, value));
}

static const char *default_results(const Machine *machine) {
    char now[32], *host = formatted("%.40s", machine->hostname ? machine->hostname : "kit");
    strftime(now, sizeof now, "%Y%m%dT%H%M%SZ", gmtime(&(time_t){time(NULL)}));
    for (char *c = host; *c; c++)
        *c = isalnum((unsigned char)*c) ? *c : '-';
    return formatted("osmeter-%s-%s.jsonl", now, host);
}

static const char *folder_of(const char *path) {
    const char *separators = strcmp(SYSTEM_NAME, "windows") == 0 ? "/\\" : "/";
    size_t length = strlen(path);
    while (length && !strchr(separators, path[length - 1]))
        length--;
    return length ? formatted("%.*s", (int)length, path) : ".";
}

// In full, since an experiment may change its working folder.
static const char *usable_folder(const char *option, const char *folder) {
    struct stat status;
    const char *whole = realpath(folder, NULL);
    if (!whole || stat(whole, &status) < 0 || !S_ISDIR(status.st_mode) || access(whole, W_OK) < 0)
        bad_usage("%s is not a folder that you may write in. Name one with %s", folder, option);
    return whole;
}

static void refuse_to_replace(const char *path) {
    struct stat status;
    if (stat(path, &status) < 0 || !S_ISREG(status.st_mode) || status.st_size == 0)
        return;
    Content content = status.st_size < 1 << 28 ? read_file(path) : (Content){0};
    if (!content.bytes || strncmp(content.bytes, "{\"type\":\"kit\"", 13) != 0)
        bad_usage("%s is there already, and is not a kit's results. Give --out another name", path);
}

static bool make_folder(const char *path) {
    if (mkdir(path, 0755) == 0)
        return true;
    fprintf(stderr, "cannot make %s: %s. Name another folder\n", path, strerror(errno));
    return false;
}

static void remove_own_folders(void) {
    remove_folder(series_text(settings(), "data_dir"));
    if (series_text_or(settings(), "remote_dir", NULL))
        remove_folder(series_text(settings(), "remote_dir"));
}

static void clean_up_after(const char *problem) {
    send_problems_by(NULL);
    fputs(problem, stderr);
    remove_own_folders();
}

static int conclude(const Kit *kit, const Fitted *series, Measured measured, const char *path) {
    if (measured.records.bytes)
        print_table(kit, series, measured.records.bytes);
    if (measured.write_error) {
        fprintf(stderr, "%s is not whole: %s. Name another place with --out\n", path,
                strerror(measured.write_error));
        return EXIT_FAILED;
    }
    if (stop_request())
        printf("Stopped. The steps that were finished are kept.\n");
    else if (measured.failed)
        printf("Some of it failed. The import says what, and keeps the rest.\n");
    printf("Results: %s\nNext, where osmeter is installed: osmeter import \"%s\"\n", path, path);
    return stop_request() ? EXIT_STOPPED : measured.failed ? EXIT_FAILED : 0;
}

static int measure(const Kit *kit, const Series *options, const Machine *machine) {
    const Fitted *series = fit_to(kit, machine);
    const char *path = series_text_or(options, "--out", default_results(machine));
    const char *data = series_text_or(options, "--data-dir", NULL);
    const char *remote = series_text_or(options, "--remote-dir", NULL);
    data = data ? usable_folder("--data-dir", data) : usable_folder("--out", folder_of(path));
    remote = remote ? usable_folder("--remote-dir", remote) : NULL;
    refuse_to_replace(path);
    results_open(path);
    catch_stop_requests();
    results_begin(kit, machine, series, data);

    // Other machines may have the same share, and the same process id.
    char *name = formatted("osmeter-kit-%" PRIx64, monotonic_ns());
    char *own_data = formatted("%s/%s-data", data, name), *tools = formatted("%s/tools", own_data);
    char *own_remote = remote ? formatted("%s/%s-remote", remote, name) : NULL;
    set("data_dir", own_data);
    set("remote_dir", remote ? own_remote : "");
    set("nfs_problem", "there is no share to read. Name a mounted one with --remote-dir");
    set("peer_problem",
        "there is no server. Run a second kit with --serve, and give this one --peer");
    fprintf(stderr, "%s\nTest files go in %s\n", kit->title, own_data);

    send_problems_by(clean_up_after);
    bool is_ready =
        make_folder(own_data) && make_folder(tools) && (!remote || make_folder(own_remote));
    Measured measured = is_ready ? take_steps(kit, series, tools) : (Measured){0};
    send_problems_by(NULL);
    remove_own_folders();
    return is_ready ? conclude(kit, series, measured, path) : EXIT_USAGE;
}

int run_kit(const Kit *kit, int argc, char **argv) {
    if (argc == 1)
        keep_window_open();
    Series options = read_options(argc, argv);
    if (series_is(&options, "--help", "1"))
        return printf(USAGE, kit->title) < 0;
    const char *client = series_text_or(&options, "--serve", NULL);
    const char *server = series_text_or(&options, "--peer", NULL);
    if (client && server)
        bad_usage("give one kit --serve, and the other --peer");
    set("cpus", series_text_or(&options, "--cpus", ""));
    if (client)
        return serve(client, port_of(&options));
    uint64_t seed = random_next(&(Random){monotonic_ns()}) % INT32_MAX;
    if (series_text_or(&options, "--seed", NULL))
        seed = series_number_in(&options, "--seed", 0, INT32_MAX);
    set("seed", formatted("%" PRIu64, seed));
    if (server)
        use_peer(server, port_of(&options));

    Machine machine =
        describe_machine(measuring_cpu(0), series_text_or(settings(), "local_address", NULL));
    if (!series_is(&options, "--plan", "1"))
        return measure(kit, &options, &machine);
    const Fitted *series = fit_to(kit, &machine);
    for (const Step *step = kit->steps; step->title; step++)
        write_plans(STDOUT_FILENO, step, series);
    return 0;
}
