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

// Commits the outputs and prints the result.
ExitStatus finish(const GenerateOptions& options, Outputs& outputs, const Stopwatch& watch);

}  // namespace trackgen::cli
