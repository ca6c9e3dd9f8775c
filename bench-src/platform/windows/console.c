#include "platform/windows/win32.h"

#include <conio.h>

#include "platform/signals.h"

// A console closes with its last process, and takes the table or the error with it. So a copy of
// this program does the work, however it ends, and we stay.
void keep_window_open(void) {
    HANDLE keys = GetStdHandle(STD_INPUT_HANDLE);
    DWORD sharers[2], mode;
    if (!GetConsoleMode(keys, &mode) || GetConsoleProcessList(sharers, 2) != 1)
        return;
    SetConsoleOutputCP(CP_UTF8);
    catch_stop_requests(); // the copy hears Ctrl-C too
    int status = wait_for(start_program(self_command((const char *[]){NULL}), -1, -1));
    FlushConsoleInputBuffer(keys);
    fputs("Press a key to close this window.\n", stderr);
    _getch();
    _exit(status);
}
