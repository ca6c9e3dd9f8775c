// Walks the parts of /sys and /proc that describe a machine, so that a copy can be made elsewhere.
#pragma once

// For each file or folder that matches the pattern, gives its real path with no target. Before
// that it gives each link on the way there, in a real folder, with the real path of its target.
void each_system_path(const char *pattern, void (*visit)(const char *path, const char *target));
