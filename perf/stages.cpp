// Each stage alone on one thread, at the defaults. After generation, the inputs are bezier's.

#include "generators/builtin.hpp"

#include "benchmarks.hpp"

#include <vector>

namespace trackgen::perf {
namespace {

using namespace detail;

constexpr ThreadTeam<HostPack> team;

class Memory {
 public:
  explicit Memory(std::size_t bytes) : bytes_("trackgen::perf", bytes) {}
  Arena arena() const { return {bytes_.data(), bytes_.size()}; }

 private:
  Kokkos::View<char*, Kokkos::HostSpace> bytes_;
};

template <class Generator>
struct AtDefaults : MakeTrack<GeneratorSource<Generator>> {
  AtDefaults()
      : MakeTrack<GeneratorSource<Generator>>(GeneratorSource<Generator>(default_settings()), default_settings()) {}

  RoadPlan plan = this->planner.largest_plan();
};

// What each stage starts from.
struct Track {
  Loop raw;
  Loop coarse;
  float coarse_edge;
  Loop relaxed;
  Road road;
};

Loop copy_of(Arena& arena, Loop loop) {
  const Loop copy = take_loop(arena, loop.size);
  fill_packs(team, copy, [&](int i) { return loop.at<HostPack>(i); });
  return copy;
}

Loop relaxed_copy(Arena& arena, const RoadPlan& plan, const Track& track) {
  return relax(team, arena, copy_of(arena, track.coarse), plan.design_radius, track.coarse_edge, plan.relax_iters);
}

std::vector<Track> prepare(Arena arena, const AtDefaults<Bezier>& make) {
  std::vector<Track> tracks(tracks_per_batch);
  std::uint32_t seed = 0;
  for (Track& track : tracks) {
    track.raw = take_loop(arena, make.source.raw_size);
    make.source.generator(team, arena, ++seed, track.raw);
    const float length = arc_lengths(team, arena, track.raw).perimeter;
    track.coarse = take_loop(arena, points_for(length, relaxation::spacing * make.plan.design_radius));
    resample(team, arena, track.raw, track.coarse);
    track.coarse_edge = length / static_cast<float>(track.coarse.size);
    track.relaxed = relaxed_copy(arena, make.plan, track);
    track.road = build_road(team, arena, make.plan, seed, {TrackStatus::valid, track.raw});
  }
  return tracks;
}

template <class Stage>
void add_stage(const std::string& name, Stage stage) {
  add("stage/" + name, [=](benchmark::State& state) {
    AtDefaults<Bezier> make;
    const std::size_t bytes = make.arena_bytes<HostPack>();
    const Memory inputs(tracks_per_batch * bytes);
    const Memory working(bytes);
    const HostTrackBatch row(Kokkos::DefaultHostExecutionSpace(), 1, make.plan.capacity);
    Kokkos::fence();
    make.job.rows = TrackRows(row);
    const std::vector<Track> tracks = prepare(inputs.arena(), make);
    while (state.KeepRunning()) {
      for (const Track& track : tracks) {
        stage(working.arena(), make, track);
        benchmark::ClobberMemory();
      }
    }
    count_items(state, tracks_per_batch);
  });
}

template <class Generator>
void time_generator(benchmark::State& state) {
  const AtDefaults<Generator> make;
  const Memory working(make.template arena_bytes<HostPack>());
  Arena arena = working.arena();
  const Loop raw = take_loop(arena, make.source.raw_size);
  const int count = tracks_for(Generator::name);
  std::uint32_t seed = 0;
  while (state.KeepRunning()) {
    for (int i = 0; i < count; ++i) {
      if constexpr (gives_spiral_chain<Generator>) {
        Arena rest = arena;
        benchmark::DoNotOptimize(make.source.generator(team, rest, ++seed, 1, make.plan.design_radius));
      } else {
        make.source.generator(team, arena, ++seed, raw);
      }
    }
    benchmark::ClobberMemory();
  }
  count_items(state, count);
}

}  // namespace

void add_stages() {
  using Make = const AtDefaults<Bezier>&;
  for_each_builtin_generator([](auto tag) {
    using Generator = typename decltype(tag)::type;
    add(std::string("stage/generate/") + Generator::name, &time_generator<Generator>);
  });
  add_stage("resample", [](Arena arena, Make /*make*/, const Track& track) {
    const Loop out = take_loop(arena, track.coarse.size);
    resample(team, arena, track.raw, out);
  });
  add_stage("relax", [](Arena arena, Make make, const Track& track) { relaxed_copy(arena, make.plan, track); });
  add_stage("smooth", [](Arena arena, Make /*make*/, const Track& track) {
    const SmoothCurve curve = smooth_curve(team, arena, track.relaxed);
    const Loop out = take_loop(arena, track.road.center.size);
    resample(team, arena, curve, out);
  });
  add_stage("inflate", [](Arena arena, Make make, const Track& track) {
    const int size = track.road.center.size;
    inflate(team, track.road.center, make.plan.half_width, {take_loop(arena, size), take_loop(arena, size)});
  });
  add_stage("check", [](Arena arena, Make make, const Track& track) {
    const Road& road = track.road;
    benchmark::DoNotOptimize(whole_turns(team, road.center) != 0 &&
                             thick_enough(team, arena, road.center, road.arc.perimeter, make.plan.half_width, {}) &&
                             !borders_fold(team, road.borders) && !borders_touch(team, arena, road.borders));
  });
  add_stage("store",
            [](Arena arena, Make make, const Track& track) { store_road(team, arena, track.road, make.job.rows, 0); });
}

}  // namespace trackgen::perf
