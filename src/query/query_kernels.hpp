#pragma once

// Each query as the body of a launch.

#include <trackgen/detail/query/traffic.hpp>

#include "query/box_block.hpp"
#include "query/localize_block.hpp"
#include "query/query_call.hpp"

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

// A CPU has cars in its lanes, and overlaps their latencies.
constexpr bool in_blocks = Lanes<HostPack>::count > 1;

KOKKOS_FORCEINLINE_FUNCTION Location hint_of(const Location* hints, std::size_t car) {
  return hints != nullptr ? hints[car] : Location{};
}

struct Localize {
  static constexpr int block = in_blocks ? LocalizeBlock<HostPack>::capacity : 1;
  LocalizeRows rows;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int env, std::size_t car) const {
    rows.out[car] = localize({rows.tracks, env}, rows.poses[car], hint_of(rows.hints, car));
  }

  KOKKOS_FORCEINLINE_FUNCTION void operator()(Items items, std::int64_t index) const {
    LocalizeBlock<HostPack>::run(rows, [&](auto visit) TRACKGEN_INLINE_LAMBDA { items.for_each<block>(index, visit); });
  }
};

struct Place {
  TrackRows rows;
  const Location* at;
  Pose* out;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int env, std::size_t car) const {
    out[car] = place({rows, env}, at[car].arclength, at[car].lateral, at[car].heading_error);
  }
};

template <class Shape>
struct CollideExactly {
  static constexpr int block = in_blocks && std::is_same_v<Shape, Box> ? BoxBlock<HostPack>::capacity : 1;
  IndexRows rows;
  const Shape* shapes;
  const Location* hints;
  Contact* out;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int env, std::size_t car) const {
    out[car] = collide_exactly({rows, env}, shapes[car], hint_of(hints, car));
  }

  KOKKOS_FORCEINLINE_FUNCTION void operator()(Items items, std::int64_t index) const {
    BoxBlock<HostPack>::run({rows, shapes, hints, out},
                            [&](auto visit) TRACKGEN_INLINE_LAMBDA { items.for_each<block>(index, visit); });
  }
};

template <class Shape>
struct CollideByField {
  FieldRows field;
  const Shape* shapes;
  const Location* hints;
  Contact* out;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int env, std::size_t car) const {
    out[car] = collide_baked(field.of(env), shapes[car], hint_of(hints, car));
  }
};

struct SweepWalls {
  TrackRows rows;
  const Pose* from;
  const Box* boxes;
  const Location* hints;
  Contact* out;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int env, std::size_t car) const {
    out[car] = sweep({rows, env}, from[car], boxes[car], hint_of(hints, car));
  }
};

// The cars of all envs.
struct AllTraffic {
  TrackRows rows;
  Rows<const Box> boxes;
  const Location* hints;
  const Pose* from;

  KOKKOS_FORCEINLINE_FUNCTION Traffic of(int env) const {
    const std::size_t first = elements(env, boxes.stride);
    return {{rows, env},
            boxes.stride,
            boxes.of(env),
            hints != nullptr ? hints + first : nullptr,
            from != nullptr ? from + first : nullptr,
            1};
  }
  KOKKOS_FORCEINLINE_FUNCTION int in_env(std::size_t car) const { return static_cast<int>(car % boxes.stride); }
};

struct CollideObstacles {
  AllTraffic traffic;
  Rows<const Disc> obstacles;
  ObstacleContact* out;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int env, std::size_t car) const {
    out[car] = traffic.of(env).against_obstacles(traffic.in_env(car), obstacles.of(env), obstacles.stride);
  }
};

struct CollideCars {
  AllTraffic traffic;
  ObstacleContact* out;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int env, std::size_t car) const {
    out[car] = traffic.of(env).against_cars(traffic.in_env(car));
  }
};

struct Occlude {
  AllTraffic traffic;
  Rows<const Disc> obstacles;
  Lidar lidar;
  float* ranges;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int env, std::size_t car) const {
    const Pose pose = traffic.boxes.data[car].pose;
    float* const own = ranges + car * lidar.rays;
    if (!is_usable(pose) || !is_finite(own[0])) return;
    const Fan<HostPack> fan(BoxFrame(Box{pose, 0, 0}), lidar, 0, lidar.rays, own);
    traffic.of(env).occlude(fan, traffic.in_env(car), pose, hint_of(traffic.hints, car), obstacles.of(env),
                            obstacles.stride);
  }
};

// An imported track's seed is 0, which would give all envs the same draws.
KOKKOS_FORCEINLINE_FUNCTION std::uint32_t seed_for(const TrackRows& rows, const std::int32_t* seeds, int env) {
  return seeds != nullptr ? seeds[env] : rows.seed[env] != 0 ? rows.seed[env] : env;
}

struct PlaceObstacles {
  TrackRows rows;
  ObstacleRules rules;
  const std::int32_t* seeds;
  Rows<Disc> out;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int env, std::size_t /*env_again*/) const {
    place_obstacles({rows, env}, rules, seed_for(rows, seeds, env), out.of(env), out.stride);
  }
};

struct Advance {
  TrackRows rows;
  const Location* at;
  float dt;
  int checkpoints;
  Progress* progress;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int env, std::size_t car) const {
    advance({rows, env}, at[car], dt, checkpoints, progress[car]);
  }
};

// An item is a sector of one car's rays.
struct ScanSector {
  TrackRows rows;
  const Pose* poses;
  const Location* hints;
  Lidar lidar;
  int sectors;
  float* ranges;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int env, std::size_t item) const {
    const std::size_t car = item / sectors;
    const int each = divide_up(lidar.rays, sectors);
    const int first = min(static_cast<int>(item % sectors) * each, lidar.rays);
    cast_rays({rows, env}, poses[car], lidar, first, min(first + each, lidar.rays), ranges + car * lidar.rays + first,
              hint_of(hints, car));
  }
};

struct Observe {
  TrackRows rows;
  const Pose* poses;
  const Location* at;
  LookAhead ahead;
  float* out;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int env, std::size_t car) const {
    look_ahead({rows, env}, poses[car], at[car], ahead, out + car * ahead.size());
  }
};

struct ReadChannel {
  TrackRows rows;
  int index;
  const Location* at;
  float* out;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int env, std::size_t car) const {
    out[car] = channel({rows, env}, index, at[car]);
  }
};

struct LineUp {
  TrackRows rows;
  Start start;
  const std::int32_t* seeds;
  int cars;
  Pose* out;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int env, std::size_t car) const {
    out[car] = start_pose({rows, env}, start, static_cast<int>(car % cars), cars, seed_for(rows, seeds, env));
  }
};

struct ProfileSpeed {
  TrackRows rows;
  SpeedLimits limits;
  Rows<float> speeds;
  float* lap_times;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int env, std::size_t /*env_again*/) const {
    const TrackView track(rows, env);
    lap_times[env] = speed_profile(track, limits, speeds.of(env));
    for (int i = track.count(); i < speeds.stride; ++i) speeds.of(env)[i] = NAN;
  }
};

struct MarkBorder {
  TrackRows rows;
  BorderSide side;
  MarkSpacing spacing;
  Rows<BorderMark> marks;
  std::int32_t* counts;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int env, std::size_t /*env_again*/) const {
    counts[env] = mark_border({rows, env}, side, spacing, marks.of(env), marks.stride);
    for (int k = counts[env]; k < marks.stride; ++k) marks.of(env)[k] = {{NAN, NAN}, NAN, NAN, NAN};
  }
};

struct MeasureShape {
  TrackRows rows;
  ShapeStatistics* out;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int env, std::size_t /*env_again*/) const {
    out[env] = shape_statistics({rows, env});
  }
};

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
