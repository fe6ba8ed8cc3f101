#include <trackgen/course/drive.hpp>

#include "chunks.hpp"
#include "core/start.hpp"
#include "files.hpp"
#include "signals.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <iomanip>
#include <iostream>
#include <numeric>

namespace trackgen::cli {
namespace {

using Space = Kokkos::DefaultExecutionSpace;

constexpr std::array outcome_names{"finished", "crashed", "timed_out", "skipped"};

class Tally {
 public:
  void add(const DriveResult& result) {
    Kind& kind = kinds_.at(static_cast<int>(result.outcome));
    if (kind.count++ < most_listed) kind.first_tracks.push_back(count());
    lap_times_.push_back(result.best_lap_time);
    pars_.push_back(result.par);
    over_par_.push_back(result.par > 0 ? result.best_lap_time / result.par : 0);
    steps_ += result.steps;
  }

  std::int64_t count() const { return static_cast<std::int64_t>(lap_times_.size()); }

  void print(double seconds) const {
    std::cout << "count     " << count() << " tracks\n";
    for (std::size_t k = 0; k < kinds_.size(); ++k) {
      std::cout << std::left << std::setw(10) << outcome_names[k] << kinds_[k].count;
      const char* separator = kinds_[k].count > 1 ? ": tracks " : ": track ";
      for (const std::int64_t track : k > 0 ? kinds_[k].first_tracks : std::vector<std::int64_t>{})
        std::cout << std::exchange(separator, ", ") << track;
      std::cout << (k > 0 && kinds_[k].count > most_listed ? ", ...\n" : "\n");
    }
    if (const auto times = statistics(lap_times_); !times.is_null()) {
      std::cout << "best lap  min " << times["min"].get<float>() << " s, mean " << times["mean"].get<float>()
                << " s, max " << times["max"].get<float>() << " s\n";
    }
    if (const auto ratios = statistics(over_par_); !ratios.is_null()) {
      std::cout << "over par  min " << ratios["min"].get<float>() << ", mean " << ratios["mean"].get<float>()
                << ", max " << ratios["max"].get<float>() << " times the lap on the racing line\n";
    }
    std::cout << "speed     " << steps_ << " steps in " << std::round(seconds * 1000) / 1000 << " s\n";
  }

  void print_json(int laps, double seconds) const {
    nlohmann::ordered_json object{{"count", count()}};
    for (std::size_t k = 0; k < kinds_.size(); ++k) object[outcome_names[k]] = kinds_[k].count;
    object.update({{"laps", laps}, {"steps", steps_}, {"seconds", seconds}, {"lap_time", statistics(lap_times_)}});
    object.update({{"lap_times", listed(lap_times_)}, {"pars", listed(pars_)}, {"over_par", statistics(over_par_)}});
    std::cout << object << '\n';
  }

 private:
  static constexpr int most_listed = 10;

  struct Kind {
    std::int64_t count = 0;
    std::vector<std::int64_t> first_tracks;
  };

  static double rounded(double seconds) { return std::round(seconds * 1000) / 1000; }

  // A 0 stands for none.
  static nlohmann::ordered_json listed(const std::vector<float>& all) {
    auto times = nlohmann::ordered_json::array();
    for (const float time : all)
      times.push_back(time > 0 ? nlohmann::ordered_json(rounded(time)) : nlohmann::ordered_json());
    return times;
  }

  static nlohmann::ordered_json statistics(const std::vector<float>& all) {
    std::vector<float> times;
    std::copy_if(all.begin(), all.end(), std::back_inserter(times), [](float time) { return time > 0; });
    if (times.empty()) return nullptr;
    const auto [least, greatest] = std::minmax_element(times.begin(), times.end());
    const double mean = std::accumulate(times.begin(), times.end(), 0.0) / static_cast<double>(times.size());
    return {{"min", rounded(*least)}, {"mean", rounded(mean)}, {"max", rounded(*greatest)}};
  }

  std::array<Kind, outcome_names.size()> kinds_;
  std::vector<float> lap_times_;
  std::vector<float> pars_;
  std::vector<float> over_par_;
  std::int64_t steps_ = 0;
};

}  // namespace

ExitStatus run(const DriveCommand& options) {
  require_different(options.gallery, options.file);
  TrackReader reader = detail::open_track_file(options.file);
  const detail::KokkosScope kokkos(options.threads);
  std::optional<Gallery> gallery =
      open_output<Gallery>(options.gallery, unless_forced(Replace::same_format, options.force));
  Progress progress(reader.num_tracks());
  const Stopwatch watch;
  Tally tally;
  for_each_chunk(reader, detail::runs_on_host<Space> ? 1 << 19 : 1 << 24, [&](const Chunk& chunk) {
    const auto paths = static_cast<int>(gallery ? std::max<std::int64_t>(Gallery::most_tracks - tally.count(), 0) : 0);
    const DriveOptions race =
        DriveOptions().laps(options.laps).max_steps(options.max_steps).paths(paths).follow_line(options.follows_line);
    const auto results = drive(Space(), chunk.batch, race);
    for (int env = 0; env < chunk.size(); ++env) {
      tally.add(results[env]);
      if (gallery) gallery->add(chunk.track(env), results[env]);
    }
    progress.show(tally.count());
  });
  const double seconds = watch.seconds();
  if (gallery) gallery->draw();
  ignore_interrupts();
  if (gallery) gallery->commit();
  progress.clear();

  options.json ? tally.print_json(options.laps, seconds) : tally.print(seconds);
  if (gallery && !options.json) std::cout << "gallery   " << *options.gallery << '\n';
  return done;
}

}  // namespace trackgen::cli
