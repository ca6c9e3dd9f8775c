// A new folder in the data folder, which is the working folder for one series. So a file's name is
// one word, and no figure depends on how deep the data folder lies.
#pragma once

#include <stdint.h>

#include "harness/tool.h"

#define WORK_FILE "file"

void work_folder_enter(void);
// Makes WORK_FILE, in writes of step_bytes that each begin with their own offset, and leaves it
// open. Skips the series if the disk has no room.
int make_work_file(uint64_t size_bytes, uint64_t step_bytes);
uint64_t work_folder_count_files(void);
// Removes the folder and its files.
void work_folder_leave(void);
// For an experiment's clean_up: does so after a series that failed or was stopped.
void work_folder_remove(void);

// One job of fio there. Another, which makes no calls, shows what fio's timing adds to each.
#define WORK_FOLDER_FIO(...)                                                                       \
    TOOL_RUN(tool_require("fio", "fio"), "--output-format=json", "--thread", "--disk_util=0",      \
             "--clocksource=clock_gettime", "--percentile_list=50", "--invalidate=0",              \
             "--name=baseline", "--ioengine=null", "--size=4m", "--name=osmeter", __VA_ARGS__)
