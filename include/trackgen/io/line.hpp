#pragma once

// Racing lines in settings and in files.

#include <trackgen/io/track.hpp>
#include <trackgen/line/racing_lines.hpp>
#include <trackgen/pipeline/settings.hpp>

namespace trackgen {

/// The keys of `trackgen line`, at their defaults, and the options that they give.
Settings line_settings();
LineOptions line_options(const Settings& settings);

/// A copy of some lines in host memory, for a TrackRef.
class HostLines {
 public:
  /// It waits for the instance.
  template <class ExecSpace>
  HostLines(const ExecSpace& exec, const RacingLines<ExecSpace>& lines) : stride_(lines.tracks().stride()) {
    const auto copy = [&](auto& to, const auto& from) {
      to.resize(from.size());
      detail::copy_bytes<Kokkos::HostSpace, typename ExecSpace::memory_space>(exec, to.data(), from.data(),
                                                                              to.size() * sizeof to[0]);
    };
    copy(points_, lines.points());
    copy(speeds_, lines.speeds());
    copy(results_, lines.results());
    exec.fence();
  }

  /// It lasts as long as this copy. An env that there is not throws std::out_of_range.
  LineRef of(int env) const;

 private:
  std::size_t stride_;
  std::vector<Vec2> points_;
  std::vector<float> speeds_;
  std::vector<LineResult> results_;
};

}  // namespace trackgen
