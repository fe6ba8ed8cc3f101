#include <trackgen/io/config.hpp>
#include <trackgen/io/line.hpp>

#include "chunks.hpp"
#include "core/start.hpp"
#include "files.hpp"

#include <iostream>

namespace trackgen::cli {
namespace {

// Its batch and working memory serve one chunk after the other.
class LineFinder {
 public:
  explicit LineFinder(const LineOptions& options) : options_(options) {}

  HostLines find(const HostTrackBatch& chunk) {
    const auto& held = lines_.tracks();
    if (held.num_envs() != chunk.num_envs() || held.stride() != chunk.stride()) {
      lines_ = {};
      lines_ = {exec_, twin_of(exec_, chunk), options_};
    }
    if (held.center().data() != chunk.center().data()) deep_copy(exec_, held, chunk);
    lines_.update(exec_);
    return {exec_, lines_};
  }

 private:
  template <class Exec>
  static TrackBatch<typename Exec::memory_space> twin_of(const Exec& exec, const HostTrackBatch& chunk) {
    if constexpr (std::is_same_v<typename Exec::memory_space, Kokkos::HostSpace>) {
      return chunk;
    } else {
      return {exec, chunk.num_envs(), chunk.stride(), chunk.channels()};
    }
  }

  Kokkos::DefaultExecutionSpace exec_;
  LineOptions options_;
  RacingLines<> lines_;
};

}  // namespace

Settings line_program_settings() { return line_settings(); }

ExitStatus run(const LineCommand& options) {
  Settings settings = line_program_settings();
  for (const std::string& assignment : options.assignments) apply_assignment(settings, assignment);
  require_different(options.output, options.file);
  require_different(options.gallery, options.file);
  require_different(options.output, options.gallery);
  TrackReader reader = detail::open_track_file(options.file);
  const detail::KokkosScope kokkos(options.threads);
  const Stopwatch watch;
  Outputs outputs(options.output, options.gallery, unless_forced(Replace::same_format, options.force), reader);
  outputs.mark_lines(settings);
  LineFinder finder(line_options(settings));
  // Enough for each thread to fill its lanes several times.
  const int most_points = std::min(detail::concurrency_of(Kokkos::DefaultExecutionSpace()), 64) << 17;
  for_each_chunk(reader, most_points, [&](const Chunk& chunk) {
    const HostLines lines = finder.find(chunk.batch);
    for (int env = 0; env < chunk.size(); ++env) {
      TrackRef track = chunk.track(env);
      track.line = lines.of(env);
      outputs.add(track);
    }
  });
  const double drawing = outputs.commit();
  const double seconds = watch.seconds() - drawing;

  const Summary& summary = outputs.summary();
  if (options.json) {
    summary.print_json({{"lines", summary.lines()}, {"seconds", seconds}});
    summary.print_line_causes(std::cerr);
  } else {
    summary.print(std::cout);
    std::cout << "speed     " << std::round(seconds * 1000) / 1000 << " s in all\n";
    outputs.print_paths();
  }
  return summary.lines() == summary.count() ? done : some_invalid;
}

}  // namespace trackgen::cli
