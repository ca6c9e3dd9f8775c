// Independent tools for cross-checks. A tool's series is shuffled in among our own, and is run
// by the same experiment, so it meets the same CPU, files and addresses.
// They are run on Linux only. Elsewhere, to require one skips the series.
#pragma once

#include "harness/series.h"

// The program's path, or NULL if it is not installed.
char *tool_find(const char *program);
// The program's path. If it is missing, skips the series and says how to install the package.
char *tool_require(const char *program, const char *package);
// Their packages have another name in each distribution.
char *tool_require_perf(void);
char *tool_require_ping(void);
char *tool_require_rt_test(const char *program);
// The quickest pace that ping allows this user; 0 for no limit.
uint64_t tool_ping_interval_ns(void);

// Runs the tool on the caller's CPUs, in the C locale. All that it prints goes untouched into a
// new file. The sample gets that file's name as `output`, its `exit_status` and `tool_switches`.
// A tool that hangs or prints without end is stopped, and its series are skipped.
#define TOOL_RUN(...) tool_run((const char *const[]){__VA_ARGS__, NULL})
void tool_run(const char *const *argv);
// The same with the caller's time limit, but returns why the tool was stopped, or NULL.
#define TOOL_TRY(limit_s, ...) tool_try(limit_s, (const char *const[]){__VA_ARGS__, NULL})
char *tool_try(uint64_t limit_s, const char *const *argv);

// Measures a series with `ours`. If the series names the tool, it gives `pairs` samples instead,
// each holding the tool's measurement and ours, so that a swing of the machine meets both. The tool
// goes first: it is slow to start and quick to end, so the two timed spans are then closest.
typedef void Measure(const Series *series);
void measure_by_turns(const Series *series, Measure *ours, const char *tool, Measure *theirs);
