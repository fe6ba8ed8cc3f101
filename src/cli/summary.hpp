#pragma once

#include <trackgen/io/track.hpp>

#include <nlohmann/json_fwd.hpp>

#include <cstdint>
#include <iosfwd>
#include <limits>
#include <map>

namespace trackgen::cli {

// Running totals over tracks. Lengths are those of the valid ones.
class Summary {
 public:
  void add(const TrackRef& track);

  std::int64_t count() const { return count_; }
  std::int64_t valid() const { return valid_; }

  // How many tracks are invalid for each cause, a line each.
  void print_causes(std::ostream& out) const;
  void print(std::ostream& out) const;
  nlohmann::ordered_json json() const;

 private:
  double mean_length() const { return total_length_ / static_cast<double>(valid_); }

  std::int64_t count_ = 0;
  std::int64_t valid_ = 0;
  std::int64_t first_try_valid_ = 0;
  std::int64_t retries_ = 0;
  std::int64_t points_ = 0;
  float min_length_ = std::numeric_limits<float>::max();
  float max_length_ = 0;
  double total_length_ = 0;
  std::map<TrackStatus, std::int64_t> invalid_;
};

// On one line of standard output. Text that is not UTF-8 is mended.
void print_json(const nlohmann::ordered_json& object);

}  // namespace trackgen::cli
