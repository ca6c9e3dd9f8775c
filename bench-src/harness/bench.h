// What an experiment needs from the harness and the platform.
#pragma once

#include "harness/experiment.h"
#include "harness/outcome.h"
#include "harness/pauses.h"
#include "harness/process.h"
#include "harness/random.h"
#include "harness/sample.h"
#include "harness/series.h"
#include "harness/shared_state.h"
#include "harness/timing.h"
#include "harness/tool.h"
#include "platform/affinity.h"
#include "platform/barrier.h"
#include "platform/system.h"
#include "platform/usage.h"
