// Whole files and folders.
#pragma once

#include <stddef.h>

typedef struct {
    char *bytes; // followed by a zero byte; NULL if it could not be read
    size_t length;
} Content;

void append_to(Content *content, const char *bytes, size_t length);
// From the descriptor's place to the end. It is then closed.
Content read_and_close(int fd);
Content read_file(const char *path);
void each_in_folder(const char *folder, void (*visit)(const char *path, const char *name));
// With all that is in it. Says so if some of it stays.
void remove_folder(const char *folder);
