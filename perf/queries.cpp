// The per-step queries, for one car on each track, on the default execution space.

#include <trackgen/racing.hpp>

#include "benchmarks.hpp"

namespace trackgen::perf {
namespace {

using Space = Kokkos::DefaultExecutionSpace;

constexpr int traffic_envs = detail::runs_on_host<Space> ? tracks_per_batch : 65536;

// Cars that weave along their roads, a fifth of a half-width in each frame. About one box in ten touches a border.
struct Traffic {
  static constexpr int frames = 32;
  TrackBatch<> tracks;
  BorderIndex<> index;
  Kokkos::View<Pose*> poses{"poses", std::size_t{traffic_envs} * frames};
  Kokkos::View<Box*> boxes{"boxes", std::size_t{traffic_envs} * frames};
  Kokkos::View<Location*> path{"path", std::size_t{traffic_envs} * frames};
  Kokkos::View<Location*> locations{"locations", traffic_envs};
  int tick = 0;

  explicit Traffic(int density) {
    const Space exec;
    auto pipeline = make_pipeline(
        exec, default_settings().set("spacing", 0.06 / density).set("friction.range", Interval{0.5, 1}), traffic_envs);
    tracks = pipeline.make_batch(exec);
    pipeline.generate(exec, tracks, SeedRange{});
    index = {exec, tracks};
    int k = 0;
    const auto wanted = random_view(path.size(), [&](auto /*random*/) {
      const int frame = k / traffic_envs;
      const auto phase = static_cast<float>(detail::hash32(k++ % traffic_envs) % 10000) * 0.01F;
      const auto along = static_cast<float>(frame);
      return Location{phase + 0.02F * along, 0.08F * std::sin(phase + 0.1F * along) * std::cos(7 * phase),
                      0.2F * std::cos(phase + 0.1F * along)};
    });
    for (int frame = 0; frame < frames; ++frame) {
      ops::place(exec, tracks, at(wanted, frame), at(poses, frame));
      ops::localize(exec, tracks, at(poses, frame), at(path, frame));
    }
    const auto host_poses = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), poses);
    k = 0;
    boxes = random_view(poses.size(), [&](auto /*random*/) { return Box{host_poses(k++), 0.07F, 0.035F}; });
    ops::localize(exec, tracks, at(poses, 0), locations);
  }

  template <class T>
  static Kokkos::View<T*> at(const Kokkos::View<T*>& view, int frame) {
    return Kokkos::View<T*>(view.data() + frame * traffic_envs, traffic_envs);
  }

  // To and fro, so that no car leaps.
  int next_frame() {
    tick = (tick + 1) % (2 * frames - 2);
    return tick < frames ? tick : 2 * frames - 2 - tick;
  }
};

// Times query(exec, traffic, frame, out), where `out` has `values` elements for each car.
template <class Out, class Query>
void add_query(const std::string& name, int density, int values, Query query) {
  add("query/" + name + "/points:x" + std::to_string(density), [=](benchmark::State& state) {
    Traffic traffic(density);
    const Kokkos::View<Out*> out("out", static_cast<std::size_t>(traffic_envs) * values);
    time_call(state, traffic_envs, [&](const Space& exec) { query(exec, traffic, traffic.next_frame(), out); });
  });
}

template <class Out, class Query>
void add_at_two_densities(const std::string& name, int values, Query query) {
  for (const int density : {1, 10}) add_query<Out>(name, density, values, query);
  compare("query/" + name + "/points:x1", "query/" + name + "/points:x10");
}

// The baseline: each ray against every segment.
struct PlainRay {
  detail::TrackRows rows;
  const Pose* poses;
  Lidar lidar;
  float* ranges;

  KOKKOS_FUNCTION void operator()(int k) const {
    const Pose pose = poses[k / lidar.rays];
    const TrackView track(rows, k / lidar.rays);
    const Vec2 ray = detail::direction(pose.heading + lidar.angle(static_cast<float>(k % lidar.rays)));
    float nearest = lidar.range;
    for (int side = 0; side < 2; ++side) {
      const auto border = (side == 0 ? track.left() : track.right()).points;
      Vec2 a = border[track.count() - 1] - pose.position;
      for (int i = 0; i < track.count(); ++i) {
        const Vec2 b = border[i] - pose.position;
        if (cross(ray, a) * cross(ray, b) <= 0) {
          const float distance = cross(a, b) / cross(ray, b - a);
          if (distance >= 0 && distance < nearest) nearest = distance;
        }
        a = b;
      }
    }
    ranges[k] = nearest;
  }
};

}  // namespace

void add_queries() {
  add_query<Location>("localize", 1, 1, [](const Space& exec, Traffic& t, int frame, const auto& out) {
    ops::localize(exec, t.tracks, t.at(t.poses, frame), out);
  });
  add_at_two_densities<Location>("localize_hinted", 1,
                                 [](const Space& exec, Traffic& t, int frame, const auto& /*out*/) {
                                   ops::localize(exec, t.tracks, t.at(t.poses, frame), t.locations, t.locations);
                                 });
  add_at_two_densities<float>("channel", 1, [](const Space& exec, Traffic& t, int frame, const auto& out) {
    ops::channel(exec, t.tracks, 0, t.at(t.path, frame), out);
  });
  add_at_two_densities<Progress>("progress", 1, [](const Space& exec, Traffic& t, int frame, const auto& out) {
    ops::advance(exec, t.tracks, t.at(t.path, frame), 0.01F, 8, out);
  });
  add_at_two_densities<float>("look_ahead", LookAhead().size(),
                              [](const Space& exec, Traffic& t, int frame, const auto& out) {
                                ops::look_ahead(exec, t.tracks, t.at(t.poses, frame), t.at(t.path, frame), {}, out);
                              });
  add_at_two_densities<Contact>("box", 1, [](const Space& exec, Traffic& t, int frame, const auto& out) {
    ops::collide(exec, t.index, t.at(t.boxes, frame), out);
  });
  add_at_two_densities<Contact>("box_hinted", 1, [](const Space& exec, Traffic& t, int frame, const auto& out) {
    ops::collide(exec, t.index, t.at(t.boxes, frame), out, {}, t.at(t.path, frame));
  });
  add_query<Contact>("sweep", 1, 1, [](const Space& exec, Traffic& t, int frame, const auto& out) {
    const int before = std::max(frame - 1, 0);
    ops::sweep(exec, t.tracks, t.at(t.poses, before), t.at(t.boxes, frame), out, {}, t.at(t.path, before));
  });
  add_query<Contact>("box_without_index", 1, 1, [](const Space& exec, Traffic& t, int frame, const auto& out) {
    ops::collide(exec, t.tracks, t.at(t.boxes, frame), out);
  });
  add("query/box_by_field", [](benchmark::State& state) {
    Traffic t(1);
    const DistanceField<> field(Space(), traffic_envs, 64, 64);
    field.bake(Space(), t.tracks);
    const Kokkos::View<Contact*> out("out", traffic_envs);
    time_call(state, traffic_envs,
              [&](const Space& exec) { ops::collide(exec, field, Traffic::at(t.boxes, t.next_frame()), out); });
  });
  add_query<float>("lidar", 1, Lidar().rays, [](const Space& exec, Traffic& t, int frame, const auto& out) {
    ops::scan(exec, t.tracks, t.at(t.poses, frame), {}, out, {}, t.at(t.path, frame));
  });
  add_query<float>("lidar_plain", 1, Lidar().rays, [](const Space& exec, Traffic& t, int frame, const auto& out) {
    Kokkos::parallel_for(Kokkos::RangePolicy<Space>(exec, 0, out.size()),
                         PlainRay{detail::TrackRows(t.tracks), t.at(t.poses, frame).data(), {}, out.data()});
  });
  compare("query/lidar/points:x1", "query/lidar_plain/points:x1");
  add("drive/one_lap", [](benchmark::State& state) {
    const Traffic t(1);
    time_call(state, traffic_envs, [&](const Space& exec) { benchmark::DoNotOptimize(drive(exec, t.tracks)); });
  });
}

}  // namespace trackgen::perf
