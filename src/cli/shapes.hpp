#pragma once

#include <trackgen/io/track.hpp>

#include <array>
#include <cstdint>
#include <iosfwd>
#include <string>
#include <vector>

namespace trackgen::cli {

// The spread of a file's shape statistics and lap times, over the tracks that can be driven.
class ShapeSummary {
 public:
  // Of a larger file, an even sample is measured, which bounds the time and the memory.
  static constexpr std::int64_t most_measured = 10000;

  explicit ShapeSummary(std::int64_t tracks) : stride_((tracks + most_measured - 1) / most_measured) {}

  // Each of the file's tracks, in order.
  void add(const TrackRef& track);

  void print(std::ostream& out) const;
  // An object, or null if no track was measured.
  std::string to_json() const;

 private:
  std::int64_t stride_;
  std::int64_t seen_ = 0;
  std::int64_t due_ = 0;
  std::array<std::vector<float>, 9> values_;
};

}  // namespace trackgen::cli
