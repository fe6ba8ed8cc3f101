// A stage of each kind, in one file. With the arguments FILE.h5 FIRST COUNT, it also writes those tracks as a shard.

#include <trackgen/io/track_file.hpp>
#include <trackgen/plugin.hpp>

#include <iostream>
#include <string>

namespace own_stages {

namespace env = trackgen::env;
namespace ops = trackgen::ops;
using trackgen::Arena;
using trackgen::Draft;
using trackgen::StageKind;
using trackgen::StageSetup;
using trackgen::Vec2;

// Replaces the width: the road swells and narrows a whole number of times in a lap.
class Waves {
 public:
  static constexpr const char* name = "waves";
  static constexpr StageKind kind = StageKind::width;

  struct Params {
    int count = 3;

    void describe(const trackgen::Parameters& p) { p.number("count", count, {1, 32}, "wide places in a lap"); }
  };

  Waves(const StageSetup& /*setup*/, const Params& params) : count_(static_cast<float>(params.count)) {}

  static std::size_t arena_bytes() { return 0; }

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Arena /*arena*/, Draft& draft) const {
    const float step = ops::constants::TWO_PI * count_ / static_cast<float>(draft.outline(team).size);
    draft.set_width(team, [&](int i) {
      const float share = 0.5F + 0.5F * ops::funcs::direction(step * static_cast<float>(i)).x;
      return Vec2{share, share};
    });
  }

 private:
  float count_;
};

// Replaces relaxation: each point moves towards its neighbours, which rounds the corners off.
class Smoothing {
 public:
  static constexpr const char* name = "smoothing";
  static constexpr StageKind kind = StageKind::relax;

  struct Params {
    int passes = 20;

    void describe(const trackgen::Parameters& p) { p.number("passes", passes, {0, 1000}, "more give rounder corners"); }
  };

  Smoothing(const StageSetup& setup, const Params& params)
      : passes_(params.passes), max_points_(setup.max_outline_points()) {}

  std::size_t arena_bytes() const { return env::loop_bytes(max_points_); }

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Arena arena, Draft& draft) const {
    env::Loop now = draft.outline(team);
    env::Loop next = env::take_loop(arena, now.size);
    for (int pass = 0; pass < passes_; ++pass) {
      env::fill_points(team, next, [&](int i) { return 0.5F * now.at(i) + 0.25F * (now.at(i - 1) + now.at(i + 1)); });
      const env::Loop older = now;
      now = next;
      next = older;
    }
    draft.set_outline(team, now);
  }

 private:
  int passes_;
  int max_points_;
};

// Replaces the hills: the road climbs for half of the lap, and comes down again.
class Ridge {
 public:
  static constexpr const char* name = "ridge";
  static constexpr StageKind kind = StageKind::elevation;

  struct Params {
    float height = 0.1F;

    void describe(const trackgen::Parameters& p) { p.number("height", height, {0, 1e4}, "of its top"); }
  };

  Ridge(const StageSetup& /*setup*/, const Params& params) : height_(params.height) {}

  static std::size_t arena_bytes() { return 0; }

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Arena /*arena*/, Draft& draft) const {
    const float per_length = ops::constants::TWO_PI / draft.length();
    draft.set_elevation(
        team, [&](int i) { return -0.5F * height_ * ops::funcs::direction(per_length * draft.arclength(i)).x; });
  }

 private:
  float height_;
};

// Replaces the banking: the road leans into the infield all round, as far as banking.max lets it.
class Oval {
 public:
  static constexpr const char* name = "oval";
  static constexpr StageKind kind = StageKind::banking;

  struct Params {
    static void describe(const trackgen::Parameters& /*p*/) {}
  };

  Oval(const StageSetup& /*setup*/, const Params& /*params*/) {}

  static std::size_t arena_bytes() { return 0; }

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Arena /*arena*/, Draft& draft) const {
    draft.set_banking(team, [&](int /*i*/) { return draft.reversed() ? 2.0F : -2.0F; });
  }
};

// Adds a channel of labels: 1 in a left corner, -1 in a right one, and 0 on a straight.
class Zone {
 public:
  static constexpr const char* name = "zone";
  static constexpr StageKind kind = StageKind::channel;
  static constexpr trackgen::Interpolation interpolation = trackgen::Interpolation::hold;

  struct Params {
    float radius = 12;

    void describe(const trackgen::Parameters& p) {
      p.number("radius", radius, {1, 1000}, "a corner is tighter than this many half-widths");
    }
  };

  Zone(const StageSetup& /*setup*/, const Params& params) : radius_(params.radius) {}

  static std::size_t arena_bytes() { return 0; }

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Arena /*arena*/, Draft& draft) const {
    draft.set_channel(team, [&](int i) {
      const float bend = draft.curvature(i) * radius_ * draft.half_width();
      return bend > 1 ? 1.0F : bend < -1 ? -1.0F : 0.0F;
    });
  }

 private:
  float radius_;
};

// Adds a check: a track with too little straight is refused, and its env tries the next seed.
class EnoughStraight {
 public:
  static constexpr const char* name = "straights";
  static constexpr StageKind kind = StageKind::check;

  struct Params {
    float share = 0.4F;

    void describe(const trackgen::Parameters& p) { p.number("share", share, {0, 1}, "least share of the lap"); }
  };

  EnoughStraight(const StageSetup& setup, const Params& params)
      : zone_(setup.channel_index("zone")), share_(params.share) {}

  static std::size_t arena_bytes() { return 0; }

  template <class Team>
  KOKKOS_FUNCTION bool operator()(const Team& team, Arena /*arena*/, Draft& draft) const {
    const int straight =
        team.reduce(trackgen::Sum{}, draft.count(), [&](int i) { return draft.channel(zone_, i) == 0 ? 1 : 0; });
    return static_cast<float>(straight) >= share_ * static_cast<float>(draft.count());
  }

 private:
  int zone_;
  float share_;
};

inline trackgen::Registry<> make_registry() {
  auto registry = trackgen::builtin_generators();
  registry.add_stage<Waves>().add_stage<Smoothing>().add_stage<Ridge>().add_stage<Oval>();
  registry.add_stage<Zone>().add_stage<EnoughStraight>();
  return registry;
}

inline trackgen::Settings make_settings(const trackgen::Registry<>& registry) {
  auto settings = registry.default_settings();
  settings.set("generator", "voronoi").set("half_width", 0.04);
  settings.set("width.left", trackgen::Interval{0.7, 1.3}).set("width.right", trackgen::Interval{0.7, 1.3});
  settings.set("width.profile", "waves").set("relax.method", "smoothing");
  settings.set("elevation.profile", "ridge").set("banking.profile", "oval").set("banking.max", 0.1);
  settings.set("zone.enable", true).set("straights.enable", true);
  return settings;
}

}  // namespace own_stages

int main(int argc, char** argv) try {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Kokkos::DefaultExecutionSpace exec;
  const auto registry = own_stages::make_registry();
  const auto settings = own_stages::make_settings(registry);

  const trackgen::StageReport report = trackgen::check_stage(exec, registry, settings);
  std::cout << report.problems << report.valid << " of " << report.tracks << " tracks are sound, and the runners "
            << (report.runners_agree ? "agree\n" : "differ\n");

  if (argc == 4) {
    const trackgen::SeedRange seeds{/*base=*/7, /*first=*/static_cast<std::uint32_t>(std::stoul(argv[2]))};
    auto pipeline = registry.make_pipeline(exec, settings, std::stoi(argv[3]));
    const auto tracks = pipeline.make_batch(exec);
    pipeline.generate(exec, tracks, seeds);

    const trackgen::HostTrackBatch copy(Kokkos::DefaultHostExecutionSpace(), tracks.num_envs(), tracks.stride(),
                                        tracks.channels());
    Kokkos::fence();
    trackgen::deep_copy(exec, copy, tracks);
    exec.fence();
    trackgen::TrackWriter writer(argv[1], trackgen::shard_settings(settings, seeds, copy.num_envs()));
    writer.append(copy);
    writer.commit();
  }
  return report.passed() ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
