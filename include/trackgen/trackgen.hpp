#pragma once

// Generating tracks. ops.hpp and plugin.hpp have the pieces for your own generators.
// Names in trackgen::detail may change in any release.

#include <trackgen/course/builtin.hpp>
#include <trackgen/pipeline/external.hpp>
#include <trackgen/track/track_batch.hpp>
