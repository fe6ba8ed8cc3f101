#pragma once

// Generating tracks. ops.hpp and plugin.hpp have the pieces for your own generators.
// Names in trackgen::detail may change in any release.

#include <trackgen/pipeline/builtin.hpp>
#include <trackgen/track/track_batch.hpp>
