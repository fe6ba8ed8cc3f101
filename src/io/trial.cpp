#include "io/trial.hpp"

#include "io/track_stream.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace trackgen::detail {
namespace {

// Work is estimated, in about nanoseconds of one core, since a clock would make the verdict depend on the machine.
class TrialWork {
 public:
  explicit TrialWork(const Settings& settings) : settings_(settings), drawing_(drawing()) {}

  // An attempt that kept no points counts as the largest so far.
  double of(const TrackRef& track) {
    const double relaxed_spacing = 0.6 * number("half_width_range", number("half_width"));
    const double points = track.count > 0 ? std::fmax(track.count, track.length / relaxed_spacing) : most_points_;
    most_points_ = std::max(most_points_, points);
    const bool relaxes = settings_.get<bool>("relax.enable") && settings_.get<std::string>("generator") != "circuit";
    return drawing_ + points * (100 + (relaxes ? 15 * number("relax.iters") : 0));
  }

  double of(const GatesRef& /*course*/) const { return drawing_ + 2e4 * number("gates.count"); }

 private:
  // Of a range, its upper end.
  double number(const char* key, double if_auto = 0) const {
    const Value& value = settings_.at(key).value;
    if (const auto* whole = std::get_if<std::int64_t>(&value)) return static_cast<double>(*whole);
    if (const auto* ends = std::get_if<Interval>(&value)) return (*ends)[1];
    return std::holds_alternative<double>(value) ? std::get<double>(value) : if_auto;
  }

  double drawing() const {
    const auto& generator = settings_.get<std::string>("generator");
    if (generator == "circuit") return 500 * std::pow(number("circuit.corners"), 2);
    if (generator == "checkpoint") return 100 * number("checkpoint.best_of_k") * number("num_points");
    if (generator == "repulsive") {
      const double growing = std::log(number("repulsive.grow_mult_max")) / number("repulsive.ratchet_rate", 0.012);
      return std::pow(number("repulsive.flow_points", 192), 2) * (growing + number("repulsive.settle_iters"));
    }
    const double matching = generator == "voronoi" ? number("voronoi.num_sites") * number("voronoi.control_points") : 0;
    return matching + 100 * number("num_points") + 3000 * number("num_points_per_segment");
  }

  const Settings& settings_;
  double drawing_;
  double most_points_ = 0;
};

// `judge` gives an attempt's status under the real settings.
template <class Source, class Judge>
void run_trial(Settings one_try, const std::string& entry, Judge judge) {
  constexpr int fewest_attempts = 4;
  constexpr int most_attempts = 4096;
  constexpr double most_work = 3e9;
  one_try.set("max_attempts", 1);

  TrialWork estimate(one_try);
  std::map<TrackStatus, int> causes;
  int attempts = 0;
  double work = 0;
  const auto goes_on = [&] {
    return causes.count(TrackStatus::valid) == 0 && attempts < most_attempts &&
           (attempts < fewest_attempts || work < most_work);
  };
  const auto attempt = [&](Source& stream, int count) {
    const auto batch = stream.generate({0, static_cast<std::uint32_t>(attempts)}, count);
    for (int env = 0; env < count && goes_on(); ++env) {
      const auto made = entry_of(batch, env);
      ++causes[judge(made)];
      ++attempts;
      work += estimate.of(made);
    }
  };
  // Usually the first attempt settles it.
  Source single(one_try, 1);
  attempt(single, 1);
  if (goes_on()) {
    Source stream(one_try, 64);
    while (goes_on()) {
      // No more than are likely to be looked at.
      const double affordable = std::max<double>((most_work / work - 1) * attempts + 1, fewest_attempts - attempts);
      attempt(stream, static_cast<int>(std::min<double>(affordable, std::min(attempts, stream.chunk_size()))));
    }
  }
  if (causes.count(TrackStatus::valid) > 0) return;
  const auto commonest =
      std::max_element(causes.begin(), causes.end(), [](const auto& a, const auto& b) { return a.second < b.second; });
  throw std::invalid_argument("no " + entry + " meets these settings: all " + std::to_string(attempts) +
                              " trial attempts failed, most because " + explain(commonest->first));
}

}  // namespace

void require_feasible(const Settings& settings) {
  if (has_gate_settings(settings))
    return run_trial<GateStream>(settings, "course", [](const GatesRef& course) { return course.status; });
  const auto* capacity = std::get_if<std::int64_t>(&settings.at("capacity").value);
  run_trial<TrackStream>(Settings(settings).set("capacity", "auto"), "track", [&](const TrackRef& track) {
    return capacity != nullptr && track.count > *capacity ? TrackStatus::over_capacity : track.status;
  });
}

}  // namespace trackgen::detail
