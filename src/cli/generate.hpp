#pragma once

// What `trackgen generate` and `trackgen-mpi generate` share.

#include <trackgen/pipeline/pipeline.hpp>

#include "commands.hpp"
#include "files.hpp"

namespace trackgen::cli {

struct Request {
  Settings settings;
  SeedRange seeds;
  std::int64_t count = 0;
};

// Throws std::invalid_argument for bad settings or paths.
Request make_request(const GenerateOptions& options);

// Warns of settings that have no effect. Throws std::invalid_argument, with the commonest cause, if a trial
// finds no sound track.
void review(const Settings& settings);

// Commits the outputs and prints the result.
ExitStatus finish(const GenerateOptions& options, Outputs& outputs, const Stopwatch& watch);

}  // namespace trackgen::cli
