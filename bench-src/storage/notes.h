// One-line notes in the data folder. Unlike memos, they last from one pass to the next.
#pragma once

void note_write(const char *name, const char *line);
const char *note_read(const char *name); // NULL if there is none
