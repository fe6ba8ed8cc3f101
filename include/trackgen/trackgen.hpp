#pragma once

// The core library's whole public interface. Names in trackgen::detail may change in any release.

#include <trackgen/course/builtin.hpp>
#include <trackgen/track/track_batch.hpp>
