#pragma once

#include "io/table/file_kind.hpp"

#include <cstdint>
#include <iosfwd>
#include <limits>
#include <map>
#include <string>
#include <utility>
#include <variant>
#include <vector>

namespace trackgen::cli {

// Running totals over tracks or courses. Lengths are those of the valid ones.
class Summary {
 public:
  explicit Summary(const detail::FileKind& kind = detail::track_file) : kind_(&kind) {}

  void add(const TrackRef& track);
  void add(const GatesRef& course);

  const detail::FileKind& kind() const { return *kind_; }
  std::int64_t count() const { return count_; }
  std::int64_t valid() const { return valid_; }
  std::int64_t lines() const { return lines_; }

  // How many tracks are invalid for each cause, a line each.
  void print_causes(std::ostream& out) const;
  // The same for the tracks whose line was not found.
  void print_line_causes(std::ostream& out) const;
  void print(std::ostream& out) const;
  struct Json {
    std::string text;
  };
  using Field = std::pair<const char*, std::variant<std::int64_t, double, std::string, Json>>;
  // One object on one line of standard output, with these fields last. Text that is not UTF-8 is mended.
  void print_json(const std::vector<Field>& more) const;

 private:
  // Returns whether it is valid.
  template <class Ref>
  bool add_entry(const Ref& entry, int points);
  template <class Height>
  void add_rise(int count, Height height);
  bool has_gates() const { return kind_ == &detail::gate_file; }
  double mean_length() const { return total_length_ / static_cast<double>(valid_); }
  double mean_rise() const { return total_rise_ / static_cast<double>(valid_); }

  const detail::FileKind* kind_;
  std::int64_t count_ = 0;
  std::int64_t gates_ = 0;
  std::int64_t valid_ = 0;
  std::int64_t first_try_valid_ = 0;
  std::int64_t retries_ = 0;
  std::int64_t points_ = 0;
  float min_length_ = std::numeric_limits<float>::max();
  float max_length_ = 0;
  double total_length_ = 0;
  bool has_heights_ = false;
  float max_rise_ = 0;
  double total_rise_ = 0;
  std::int64_t bridges_ = 0;
  Channels channels_;
  std::map<std::string, std::pair<float, float>, std::less<>> parameters_;  // the least and the greatest value of each
  std::int64_t lines_ = 0;
  std::int64_t timed_lines_ = 0;
  double total_line_time_ = 0;
  struct Failures {
    std::int64_t count;
    std::int64_t first_track;
  };
  std::map<LineStatus, Failures> without_line_;
  std::map<TrackStatus, std::int64_t> invalid_;
};

}  // namespace trackgen::cli
