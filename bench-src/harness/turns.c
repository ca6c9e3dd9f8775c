#include "harness/tool.h"

#include "harness/sample.h"

void measure_by_turns(const Series *series, Measure *ours, const char *tool, Measure *theirs) {
    if (!series_text_or(series, "tool", NULL)) {
        ours(series);
        return;
    }
    SERIES_CHOICE(series, "tool", tool);
    for (uint64_t pairs = series_number_or(series, "pairs", 1); pairs > 0; pairs--) {
        theirs(series);
        ours(series);
        sample_emit();
    }
}
