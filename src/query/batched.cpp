#include <trackgen/ops/per_env.hpp>
#include <trackgen/query/batched.hpp>
#include <trackgen/query/localize_block.hpp>

namespace trackgen {
namespace detail {
inline namespace TRACKGEN_ISA {

// The items that a mask selects, in blocks.
struct Items {
  const std::int32_t* mask;
  unsigned per_env;
  unsigned size;
  unsigned per_mask;  // items for each element of the mask

  template <int Block, class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void for_each(std::int64_t block, Visit visit) const {
    const auto first = static_cast<unsigned>(block) * Block;
    for (unsigned item = first, end = min(first + Block, size); item < end; ++item) {
      const auto env = static_cast<int>(per_env == 1 ? item : item / per_env);
      if (mask == nullptr || mask[item / per_mask] > 0) visit(env, std::size_t{item});
    }
  }
};

// A query handles one item, as query(env, item). Or it takes a whole block, of a size that it states.
template <class Query, class = void>
inline constexpr int block_of = 1;
template <class Query>
inline constexpr int block_of<Query, std::void_t<decltype(Query::block)>> = Query::block;

template <class Query>
struct EachBlock {
  Query query;
  Items items;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t block) const {
    if constexpr ((block_of<Query>) > 1) {
      query(items, block);
    } else {
      items.for_each<1>(block, query);
    }
  }
};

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

// One op's checks and its launch.
template <class ExecSpace>
class QueryCall {
 public:
  const Check check;

  QueryCall(const char* name, int num_envs, const ArrayInfo& roads, Named cars, const EnvMask& mask)
      : check(Check::on<ExecSpace>(name)), num_envs_(num_envs), mask_(mask) {
    check.between("num_envs", num_envs, 0, INT_MAX);
    check.usable({"the tracks", roads});
    cars_ = per_env(cars);
    if (mask.size != cars.array.size) check.exactly({"mask", mask}, num_envs);
    check.usable({"mask", mask});
  }

  QueryCall(const char* name, const Tracks& tracks, Named cars, const EnvMask& mask)
      : QueryCall(name, tracks.rows.num_envs, tracks.storage, cars, mask) {}

  int cars() const { return cars_; }

  int per_env(Named argument) const {
    check.usable(argument);
    const std::size_t size = argument.array.size;
    if (size > INT_MAX || (size > 0 && (num_envs_ == 0 || size % num_envs_ != 0))) {
      check.fail(std::string(argument.name) + " has " + std::to_string(size) + " elements",
                 "the same number for each of " + std::to_string(num_envs_) + " envs, and under 2^31 in all");
    }
    return static_cast<int>(size / max(num_envs_, 1));
  }

  void per_car(Named argument, int values = 1) const { check.exactly(argument, elements(num_envs_, cars_) * values); }

  template <class Query>
  void launch(const ExecSpace& exec, Named out, std::initializer_list<Named> read, const Query& query,
              int items_per_car = 1) const {
    check.apart({out}, read);
    check.apart({out}, {{"mask", mask_}});
    const std::int64_t items = std::int64_t{num_envs_} * cars_ * items_per_car;
    check.between("the number of pieces of work", items, 0, INT_MAX);
    for_each_element(
        exec, KernelOptions<>(check.call()), (items + block_of<Query> - 1) / block_of<Query>,
        EachBlock<Query>{query,
                         {mask_.data, static_cast<unsigned>(cars_ * items_per_car), static_cast<unsigned>(items),
                          static_cast<unsigned>(items / std::max<std::size_t>(mask_.size, 1))}});
  }

 private:
  int num_envs_;
  int cars_ = 0;
  const EnvMask& mask_;
};

}  // namespace TRACKGEN_ISA

template <class ExecSpace, class Shape>
void collide_each(const ExecSpace& exec, const Indexed& borders, const Array<const Shape>& shapes,
                  const Array<Contact>& out, const EnvMask& mask, const Array<const Location>& hints) {
  const QueryCall<ExecSpace> call("trackgen::ops::collide", borders.rows.tracks.num_envs, borders.storage,
                                  {"shapes", shapes}, mask);
  call.per_car({"out", out});
  call.per_car({"hints", hints});
  call.launch(exec, {"out", out}, {{"shapes", shapes}, {"hints", hints}},
              CollideExactly<Shape>{borders.rows, shapes.data, hints.data, out.data});
}

template <class ExecSpace, class Shape>
void collide_each(const ExecSpace& exec, const Field& field, const Array<const Shape>& shapes,
                  const Array<Contact>& out, const EnvMask& mask, const Array<const Location>& hints) {
  const QueryCall<ExecSpace> call("trackgen::ops::collide", field.layout.count, field.storage, {"shapes", shapes},
                                  mask);
  call.per_car({"out", out});
  call.per_car({"hints", hints});
  call.launch(exec, {"out", out}, {{"shapes", shapes}},
              CollideByField<Shape>{field.layout, field.frames, shapes.data, out.data});
}

}  // namespace detail

namespace ops {

using detail::Array;
using detail::EnvMask;
using detail::QueryCall;
using detail::Tracks;

template <class ExecSpace>
void localize(const ExecSpace& exec, const Tracks& tracks, const Array<const Pose>& poses, const Array<Location>& out,
              const Array<const Location>& hints, const EnvMask& mask) {
  const QueryCall<ExecSpace> call("trackgen::ops::localize", tracks, {"poses", poses}, mask);
  call.per_car({"out", out});
  call.per_car({"hints", hints});
  if (hints.data != out.data) call.check.apart({{"out", out}}, {{"hints", hints}});
  call.launch(exec, {"out", out}, {{"poses", poses}}, detail::Localize{tracks.rows, poses.data, hints.data, out.data});
}

template <class ExecSpace>
void place(const ExecSpace& exec, const Tracks& tracks, const Array<const Location>& locations, const Array<Pose>& out,
           const EnvMask& mask) {
  const QueryCall<ExecSpace> call("trackgen::ops::place", tracks, {"locations", locations}, mask);
  call.per_car({"out", out});
  call.launch(exec, {"out", out}, {{"locations", locations}}, detail::Place{tracks.rows, locations.data, out.data});
}

template <class ExecSpace>
void collide_obstacles(const ExecSpace& exec, int num_envs, const Array<const Box>& boxes,
                       const Array<const Disc>& obstacles, const Array<ObstacleContact>& out, const EnvMask& mask) {
  const QueryCall<ExecSpace> call("trackgen::ops::collide_obstacles", num_envs, {}, {"boxes", boxes}, mask);
  call.per_car({"out", out});
  call.launch(exec, {"out", out}, {{"boxes", boxes}, {"obstacles", obstacles}},
              detail::CollideObstacles{boxes.data, {obstacles.data, call.per_env({"obstacles", obstacles})}, out.data});
}

template <class ExecSpace>
void advance(const ExecSpace& exec, const Tracks& tracks, const Array<const Location>& locations, float dt,
             int checkpoints, const Array<Progress>& progress, const EnvMask& mask) {
  const QueryCall<ExecSpace> call("trackgen::ops::advance", tracks, {"locations", locations}, mask);
  call.check.number("dt", dt, 0, 1e9F);
  call.check.between("checkpoints", checkpoints, 1, detail::max_checkpoints);
  call.per_car({"progress", progress});
  call.launch(exec, {"progress", progress}, {{"locations", locations}},
              detail::Advance{tracks.rows, locations.data, dt, checkpoints, progress.data});
}

template <class ExecSpace>
void scan(const ExecSpace& exec, const Tracks& tracks, const Array<const Pose>& poses, Lidar lidar,
          const Array<float>& ranges, const EnvMask& mask, const Array<const Location>& hints) {
  const QueryCall<ExecSpace> call("trackgen::ops::scan", tracks, {"poses", poses}, mask);
  detail::check_option(call.check, lidar);
  call.per_car({"ranges", ranges}, lidar.rays);
  call.per_car({"hints", hints});
  // A GPU needs more threads than cars.
  const int sectors = detail::runs_on_host<ExecSpace> ? 1 : detail::divide_up(lidar.rays, 36);
  call.launch(exec, {"ranges", ranges}, {{"poses", poses}, {"hints", hints}},
              detail::ScanSector{tracks.rows, poses.data, hints.data, lidar, sectors, ranges.data}, sectors);
}

template <class ExecSpace>
void look_ahead(const ExecSpace& exec, const Tracks& tracks, const Array<const Pose>& poses,
                const Array<const Location>& locations, LookAhead ahead, const Array<float>& out, const EnvMask& mask) {
  const QueryCall<ExecSpace> call("trackgen::ops::look_ahead", tracks, {"poses", poses}, mask);
  detail::check_option(call.check, ahead);
  call.per_car({"locations", locations});
  call.per_car({"out", out}, ahead.size());
  call.launch(exec, {"out", out}, {{"poses", poses}, {"locations", locations}},
              detail::Observe{tracks.rows, poses.data, locations.data, ahead, out.data});
}

template <class ExecSpace>
void start_poses(const ExecSpace& exec, const Tracks& tracks, Start start, const Array<Pose>& out,
                 const Array<const std::int32_t>& seeds, const EnvMask& mask) {
  const QueryCall<ExecSpace> call("trackgen::ops::start_poses", tracks, {"out", out}, mask);
  detail::check_option(call.check, start);
  call.check.exactly({"seeds", seeds}, tracks.rows.num_envs);
  call.launch(exec, {"out", out}, {{"seeds", seeds}},
              detail::LineUp{tracks.rows, start, seeds.given ? seeds.data : tracks.rows.seed, call.cars(), out.data});
}

template <class ExecSpace>
void speed_profile(const ExecSpace& exec, const Tracks& tracks, SpeedLimits limits, const Array<float>& speeds,
                   const Array<float>& lap_times, const EnvMask& mask) {
  const QueryCall<ExecSpace> call("trackgen::ops::speed_profile", tracks, {"lap_times", lap_times}, mask);
  detail::check_option(call.check, limits);
  call.check.exactly({"lap_times", lap_times}, tracks.rows.num_envs);
  call.per_car({"speeds", speeds}, tracks.rows.stride);
  call.check.apart({{"lap_times", lap_times}}, {{"mask", mask}});
  call.launch(exec, {"speeds", speeds}, {{"lap_times", lap_times}},
              detail::ProfileSpeed{tracks.rows, limits, {speeds.data, tracks.rows.stride}, lap_times.data});
}

template <class ExecSpace>
void mark_border(const ExecSpace& exec, const Tracks& tracks, BorderSide side, MarkSpacing spacing,
                 const Array<BorderMark>& marks, const Array<std::int32_t>& counts, const EnvMask& mask) {
  const QueryCall<ExecSpace> call("trackgen::ops::mark_border", tracks, {"counts", counts}, mask);
  call.check.between("side", static_cast<int>(side), 0, 1);
  detail::check_option(call.check, spacing);
  call.check.exactly({"counts", counts}, tracks.rows.num_envs);
  call.check.apart({{"counts", counts}}, {{"mask", mask}});
  call.launch(
      exec, {"marks", marks}, {{"counts", counts}},
      detail::MarkBorder{tracks.rows, side, spacing, {marks.data, call.per_env({"marks", marks})}, counts.data});
}

template <class ExecSpace>
void shape_statistics(const ExecSpace& exec, const Tracks& tracks, const Array<ShapeStatistics>& out,
                      const EnvMask& mask) {
  const QueryCall<ExecSpace> call("trackgen::ops::shape_statistics", tracks, {"out", out}, mask);
  call.check.exactly({"out", out}, tracks.rows.num_envs);
  call.launch(exec, {"out", out}, {}, detail::MeasureShape{tracks.rows, out.data});
}

}  // namespace ops

#define TRACKGEN_INSTANTIATE_SHAPE(Space, Shape)                                                                   \
  template void detail::collide_each(const Space&, const detail::Indexed&, const Array<const Shape>&,              \
                                     const Array<Contact>&, const EnvMask&, const Array<const Location>&);         \
  template void detail::collide_each(const Space&, const Field&, const Array<const Shape>&, const Array<Contact>&, \
                                     const EnvMask&, const Array<const Location>&);

#define TRACKGEN_INSTANTIATE(Space)                                                                                    \
  TRACKGEN_INSTANTIATE_SHAPE(Space, Vec2)                                                                              \
  TRACKGEN_INSTANTIATE_SHAPE(Space, Disc)                                                                              \
  TRACKGEN_INSTANTIATE_SHAPE(Space, Box)                                                                               \
  template void ops::localize(const Space&, const Tracks&, const Array<const Pose>&, const Array<Location>&,           \
                              const Array<const Location>&, const EnvMask&);                                           \
  template void ops::place(const Space&, const Tracks&, const Array<const Location>&, const Array<Pose>&,              \
                           const EnvMask&);                                                                            \
  template void ops::collide_obstacles(const Space&, int, const Array<const Box>&, const Array<const Disc>&,           \
                                       const Array<ObstacleContact>&, const EnvMask&);                                 \
  template void ops::advance(const Space&, const Tracks&, const Array<const Location>&, float, int,                    \
                             const Array<Progress>&, const EnvMask&);                                                  \
  template void ops::scan(const Space&, const Tracks&, const Array<const Pose>&, Lidar, const Array<float>&,           \
                          const EnvMask&, const Array<const Location>&);                                               \
  template void ops::look_ahead(const Space&, const Tracks&, const Array<const Pose>&, const Array<const Location>&,   \
                                LookAhead, const Array<float>&, const EnvMask&);                                       \
  template void ops::start_poses(const Space&, const Tracks&, Start, const Array<Pose>&, const EnvMask&,               \
                                 const EnvMask&);                                                                      \
  template void ops::shape_statistics(const Space&, const Tracks&, const Array<ShapeStatistics>&, const EnvMask&);     \
  template void ops::speed_profile(const Space&, const Tracks&, SpeedLimits, const Array<float>&, const Array<float>&, \
                                   const EnvMask&);                                                                    \
  template void ops::mark_border(const Space&, const Tracks&, BorderSide, MarkSpacing, const Array<BorderMark>&,       \
                                 const Array<std::int32_t>&, const EnvMask&);

using namespace detail;
TRACKGEN_FOR_EACH_SPACE(TRACKGEN_INSTANTIATE)

}  // namespace trackgen
