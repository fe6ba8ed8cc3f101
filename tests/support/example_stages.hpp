#pragma once

// The stages of examples/own_stages.cpp, without its program.

#include <trackgen/io/track_file.hpp>
#include <trackgen/plugin.hpp>

#include <iostream>

#define main static inline own_stages_main  // NOLINT(readability-identifier-naming)
#include "own_stages.cpp"                   // NOLINT(bugprone-suspicious-include)
#undef main
