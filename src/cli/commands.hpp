#pragma once

#include <trackgen/pipeline/settings.hpp>

#include <optional>
#include <string>
#include <vector>

namespace trackgen::cli {

enum ExitStatus : int { done = 0, failed = 1, bad_input = 2, some_invalid = 3 };

inline constexpr int max_threads = 512;  // Kokkos 3 crashes on more

struct GenerateOptions {
  std::optional<std::string> preset;
  std::optional<std::string> config;
  std::vector<std::string> assignments;  // from --generator, --count, --seed and --first, then --set
  std::optional<std::string> output;
  std::optional<std::string> gallery;
  int threads = 0;
  bool json = false;
};

struct InfoOptions {
  std::string file;
  std::optional<std::string> gallery;
  bool json = false;
};

// The library's settings, and count, seed and first. A file's config needs those to make it again.
Settings program_settings();

// Throws std::invalid_argument if both paths lead to one file.
void require_different(const std::optional<std::string>& output, const std::optional<std::string>& other);

ExitStatus generate(const GenerateOptions& options);
ExitStatus info(const InfoOptions& options);

}  // namespace trackgen::cli
