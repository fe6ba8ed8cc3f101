#pragma once

// Each query as the body of a launch.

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
  TrackRows rows;
  const Pose* poses;
  const Location* hints;
  Location* out;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int env, std::size_t car) const {
    out[car] = localize({rows, env}, poses[car], hint_of(hints, car));
  }

  KOKKOS_FORCEINLINE_FUNCTION void operator()(Items items, std::int64_t index) const {
    const Localize own = *this;  // which no store can change
    LocalizeBlock<HostPack> cars;
    items.for_each<block>(index, [&](int env, std::size_t car) TRACKGEN_INLINE_LAMBDA {
      cars.add(own.rows, env, own.poses[car], own.hints != nullptr ? own.hints + car : nullptr, own.out[car]);
    });
    cars.finish(own.rows);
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
  static constexpr int block = in_blocks && std::is_same_v<Shape, Box> ? 32 : 1;
  IndexRows rows;
  const Shape* shapes;
  const Location* hints;
  Contact* out;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int env, std::size_t car) const {
    out[car] = collide_exactly({rows, env}, shapes[car], hint_of(hints, car));
  }

  // Each step for all boxes in turn, since each is a long chain of dependent operations.
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Items items, std::int64_t index) const {
    BoxQuery<HostPack> queries[block];
    Contact* results[block];
    int count = 0;
    items.for_each<block>(index, [&](int env, std::size_t car) TRACKGEN_INLINE_LAMBDA {
      const BorderSearch borders(rows, env);
      out[car] = {};
      if (!borders.track.ok() || !is_usable(shapes[car])) return;
      if (borders.track.crosses()) out[car] = contact_on_branch(borders.track, shapes[car], hint_of(hints, car));
      if (out[car].ok()) return;
      queries[count].prepare(borders, shapes[car]);
      results[count++] = out + car;
    });
    for (int k = 0; k < count; ++k) queries[k].prefetch();
    for (int k = 0; k < count; ++k) queries[k].search();
    for (int k = 0; k < count; ++k) *results[k] = queries[k].contact();
  }
};

template <class Shape>
struct CollideByField {
  TextureLayout layout;
  const FieldFrame* frames;
  const Shape* shapes;
  Contact* out;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int env, std::size_t car) const {
    out[car] = collide_field({layout, env, frames[env]}, shapes[car]);
  }
};

struct CollideObstacles {
  const Box* boxes;
  Rows<const Disc> obstacles;
  ObstacleContact* out;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int env, std::size_t car) const {
    out[car] = collide(boxes[car], obstacles.of(env), obstacles.stride);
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
    cast_rays<HostPack>({rows, env}, poses[car], lidar, first, min(first + each, lidar.rays),
                        ranges + car * lidar.rays + first, hint_of(hints, car));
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
    out[car] = start_pose({rows, env}, start, static_cast<int>(car % cars), cars, seeds[env]);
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
    for (int k = counts[env]; k < marks.stride; ++k) marks.of(env)[k] = {{NAN, NAN}, NAN, NAN};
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
