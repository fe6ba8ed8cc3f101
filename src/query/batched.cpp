#include <trackgen/query/batched.hpp>

#include "query/query_kernels.hpp"

namespace trackgen {
namespace detail {

template <class ExecSpace, class Shape>
void collide_each(const ExecSpace& exec, const Indexed& borders, const ViewOf<const Shape>& shapes,
                  const ViewOf<Contact>& out, const EnvMask& mask, const ViewOf<const Location>& hints) {
  const QueryCall<ExecSpace> call(exec, "trackgen::ops::collide", borders.rows.tracks.num_envs, borders.storage,
                                  {"shapes", shapes}, mask);
  call.required({"out", out});
  call.per_car({"hints", hints});
  call.launch(exec, {"out", out}, {{"shapes", shapes}, {"hints", hints}},
              CollideExactly<Shape>{borders.rows, shapes.data, hints.data, out.data});
}

template <class ExecSpace, class Shape>
void collide_each(const ExecSpace& exec, const Field& field, const ViewOf<const Shape>& shapes,
                  const ViewOf<Contact>& out, const EnvMask& mask, const ViewOf<const Location>& hints) {
  const QueryCall<ExecSpace> call(exec, "trackgen::ops::collide", field.rows.layout.count, field.storage,
                                  {"shapes", shapes}, mask);
  call.required({"out", out});
  call.per_car({"hints", hints});
  call.launch(exec, {"out", out}, {{"shapes", shapes}, {"hints", hints}},
              CollideByField<Shape>{field.rows, shapes.data, hints.data, out.data});
}

}  // namespace detail

namespace ops {

using detail::QueryCall;

template <class ExecSpace>
void localize(const ExecSpace& exec, const BatchRef& tracks, const ViewOf<const Pose>& poses,
              const ViewOf<Location>& out, const ViewOf<const Location>& hints, const EnvMask& mask) {
  const QueryCall<ExecSpace> call(exec, "trackgen::ops::localize", tracks, {"poses", poses}, mask);
  call.required({"out", out});
  call.per_car({"hints", hints});
  if (hints.data != out.data) call.check.apart({{"out", out}}, {{"hints", hints}});
  call.launch(exec, {"out", out}, {{"poses", poses}},
              detail::Localize{{tracks.rows, poses.data, hints.data, out.data}});
}

template <class ExecSpace>
void place(const ExecSpace& exec, const BatchRef& tracks, const ViewOf<const Location>& locations,
           const ViewOf<Pose>& out, const EnvMask& mask) {
  const QueryCall<ExecSpace> call(exec, "trackgen::ops::place", tracks, {"locations", locations}, mask);
  call.required({"out", out});
  call.launch(exec, {"out", out}, {{"locations", locations}}, detail::Place{tracks.rows, locations.data, out.data});
}

template <class ExecSpace>
void sweep(const ExecSpace& exec, const BatchRef& tracks, const ViewOf<const Pose>& from,
           const ViewOf<const Box>& boxes, const ViewOf<Contact>& out, const EnvMask& mask,
           const ViewOf<const Location>& hints) {
  const QueryCall<ExecSpace> call(exec, "trackgen::ops::sweep", tracks, {"from", from}, mask);
  call.required({"boxes", boxes});
  call.required({"out", out});
  call.per_car({"hints", hints});
  call.launch(exec, {"out", out}, {{"from", from}, {"boxes", boxes}, {"hints", hints}},
              detail::SweepWalls{tracks.rows, from.data, boxes.data, hints.data, out.data});
}

template <class ExecSpace>
void collide_cars(const ExecSpace& exec, const BatchRef& tracks, const ViewOf<const Box>& boxes,
                  const ViewOf<ObstacleContact>& out, const EnvMask& mask, const ViewOf<const Location>& hints,
                  const ViewOf<const Pose>& from) {
  const QueryCall<ExecSpace> call(exec, "trackgen::ops::collide_cars", tracks, {"boxes", boxes}, mask);
  call.required({"out", out});
  call.per_car({"hints", hints});
  call.per_car({"from", from});
  call.launch(exec, {"out", out}, {{"boxes", boxes}, {"hints", hints}, {"from", from}},
              detail::CollideCars{{tracks.rows, {boxes.data, call.cars()}, hints.data, from.data}, out.data});
}

template <class ExecSpace>
void collide_obstacles(const ExecSpace& exec, int num_envs, const ViewOf<const Box>& boxes,
                       const ViewOf<const Disc>& obstacles, const ViewOf<ObstacleContact>& out, const EnvMask& mask,
                       const ViewOf<const Pose>& from) {
  const QueryCall<ExecSpace> call(exec, "trackgen::ops::collide_obstacles", num_envs, {}, {"boxes", boxes}, mask);
  call.required({"out", out});
  call.per_car({"from", from});
  call.launch(exec, {"out", out}, {{"boxes", boxes}, {"obstacles", obstacles}, {"from", from}},
              detail::CollideObstacles{{{}, {boxes.data, call.cars()}, nullptr, from.data},
                                       {obstacles.data, call.per_env({"obstacles", obstacles})},
                                       out.data});
}

template <class ExecSpace>
void place_obstacles(const ExecSpace& exec, const BatchRef& tracks, ObstacleRules rules, const ViewOf<Disc>& out,
                     const ViewOf<const std::int32_t>& seeds, const EnvMask& mask) {
  detail::ArrayInfo one_each;
  one_each.size = tracks.rows.num_envs;
  const QueryCall<ExecSpace> call(exec, "trackgen::ops::place_obstacles", tracks, {"the envs", one_each}, mask);
  detail::check_option(call.check, rules);
  const int count = call.per_env({"out", out});
  call.check.between("the obstacles for each env", count, 0, detail::max_obstacles);
  call.check.exactly({"seeds", seeds}, tracks.rows.num_envs);
  call.launch(exec, {"out", out}, {{"seeds", seeds}},
              detail::PlaceObstacles{tracks.rows, rules, seeds.data, {out.data, count}});
}

template <class ExecSpace>
void occlude(const ExecSpace& exec, const BatchRef& tracks, const ViewOf<const Box>& boxes,
             const ViewOf<const Disc>& obstacles, Lidar lidar, const ViewOf<float>& ranges, const EnvMask& mask,
             const ViewOf<const Location>& hints) {
  const QueryCall<ExecSpace> call(exec, "trackgen::ops::occlude", tracks, {"boxes", boxes}, mask);
  detail::check_option(call.check, lidar);
  call.required({"ranges", ranges}, lidar.rays);
  call.per_car({"hints", hints});
  call.launch(exec, {"ranges", ranges}, {{"boxes", boxes}, {"obstacles", obstacles}, {"hints", hints}},
              detail::Occlude{{tracks.rows, {boxes.data, call.cars()}, hints.data, nullptr},
                              {obstacles.data, call.per_env({"obstacles", obstacles})},
                              lidar,
                              ranges.data});
}

template <class ExecSpace>
void advance(const ExecSpace& exec, const BatchRef& tracks, const ViewOf<const Location>& locations, float dt,
             int checkpoints, const ViewOf<Progress>& progress, const EnvMask& mask) {
  const QueryCall<ExecSpace> call(exec, "trackgen::ops::advance", tracks, {"locations", locations}, mask);
  call.check.number("dt", dt, 0, 1e9F);
  call.check.between("checkpoints", checkpoints, 1, detail::max_checkpoints);
  call.required({"progress", progress});
  call.launch(exec, {"progress", progress}, {{"locations", locations}},
              detail::Advance{tracks.rows, locations.data, dt, checkpoints, progress.data});
}

template <class ExecSpace>
void scan(const ExecSpace& exec, const BatchRef& tracks, const ViewOf<const Pose>& poses, Lidar lidar,
          const ViewOf<float>& ranges, const EnvMask& mask, const ViewOf<const Location>& hints) {
  const QueryCall<ExecSpace> call(exec, "trackgen::ops::scan", tracks, {"poses", poses}, mask);
  detail::check_option(call.check, lidar);
  call.required({"ranges", ranges}, lidar.rays);
  call.per_car({"hints", hints});
  // A GPU needs more threads than cars.
  const int sectors = detail::runs_on_host<ExecSpace> ? 1 : detail::divide_up(lidar.rays, 36);
  call.launch(exec, {"ranges", ranges}, {{"poses", poses}, {"hints", hints}},
              detail::ScanSector{tracks.rows, poses.data, hints.data, lidar, sectors, ranges.data}, sectors);
}

template <class ExecSpace>
void look_ahead(const ExecSpace& exec, const BatchRef& tracks, const ViewOf<const Pose>& poses,
                const ViewOf<const Location>& locations, LookAhead ahead, const ViewOf<float>& out,
                const EnvMask& mask) {
  const QueryCall<ExecSpace> call(exec, "trackgen::ops::look_ahead", tracks, {"poses", poses}, mask);
  detail::check_option(call.check, ahead);
  call.required({"locations", locations});
  call.required({"out", out}, ahead.size());
  call.launch(exec, {"out", out}, {{"poses", poses}, {"locations", locations}},
              detail::Observe{tracks.rows, poses.data, locations.data, ahead, out.data});
}

template <class ExecSpace>
void channel(const ExecSpace& exec, const BatchRef& tracks, int index, const ViewOf<const Location>& locations,
             const ViewOf<float>& out, const EnvMask& mask) {
  const QueryCall<ExecSpace> call(exec, "trackgen::ops::channel", tracks, {"locations", locations}, mask);
  detail::check_channel_index(call.check, index, tracks.rows.num_channels);
  call.required({"out", out});
  call.launch(exec, {"out", out}, {{"locations", locations}},
              detail::ReadChannel{tracks.rows, index, locations.data, out.data});
}

template <class ExecSpace>
void start_poses(const ExecSpace& exec, const BatchRef& tracks, Start start, const ViewOf<Pose>& out,
                 const ViewOf<const std::int32_t>& seeds, const EnvMask& mask) {
  const QueryCall<ExecSpace> call(exec, "trackgen::ops::start_poses", tracks, {"out", out}, mask);
  detail::check_option(call.check, start);
  call.check.exactly({"seeds", seeds}, tracks.rows.num_envs);
  call.launch(exec, {"out", out}, {{"seeds", seeds}},
              detail::LineUp{tracks.rows, start, seeds.data, call.cars(), out.data});
}

template <class ExecSpace>
void speed_profile(const ExecSpace& exec, const BatchRef& tracks, SpeedLimits limits, const ViewOf<float>& speeds,
                   const ViewOf<float>& lap_times, const EnvMask& mask) {
  const QueryCall<ExecSpace> call(exec, "trackgen::ops::speed_profile", tracks, {"lap_times", lap_times}, mask);
  detail::check_option(call.check, limits);
  call.check.exactly({"lap_times", lap_times}, tracks.rows.num_envs);
  call.required({"speeds", speeds}, tracks.rows.stride);
  call.check.apart({{"lap_times", lap_times}}, {{"mask", mask}});
  call.launch(exec, {"speeds", speeds}, {{"lap_times", lap_times}},
              detail::ProfileSpeed{tracks.rows, limits, {speeds.data, tracks.rows.stride}, lap_times.data});
}

template <class ExecSpace>
void mark_border(const ExecSpace& exec, const BatchRef& tracks, BorderSide side, MarkSpacing spacing,
                 const ViewOf<BorderMark>& marks, const ViewOf<std::int32_t>& counts, const EnvMask& mask) {
  const QueryCall<ExecSpace> call(exec, "trackgen::ops::mark_border", tracks, {"counts", counts}, mask);
  call.check.between("side", static_cast<int>(side), 0, 1);
  detail::check_option(call.check, spacing);
  call.check.exactly({"counts", counts}, tracks.rows.num_envs);
  call.check.apart({{"counts", counts}}, {{"mask", mask}});
  call.launch(
      exec, {"marks", marks}, {{"counts", counts}},
      detail::MarkBorder{tracks.rows, side, spacing, {marks.data, call.per_env({"marks", marks})}, counts.data});
}

template <class ExecSpace>
void shape_statistics(const ExecSpace& exec, const BatchRef& tracks, const ViewOf<ShapeStatistics>& out,
                      const EnvMask& mask) {
  const QueryCall<ExecSpace> call(exec, "trackgen::ops::shape_statistics", tracks, {"out", out}, mask);
  call.check.exactly({"out", out}, tracks.rows.num_envs);
  call.launch(exec, {"out", out}, {}, detail::MeasureShape{tracks.rows, out.data});
}

}  // namespace ops

#define TRACKGEN_INSTANTIATE_SHAPE(Space, Shape)                                                                     \
  template void detail::collide_each(const Space&, const detail::Indexed&, const ViewOf<const Shape>&,               \
                                     const ViewOf<Contact>&, const EnvMask&, const ViewOf<const Location>&);         \
  template void detail::collide_each(const Space&, const Field&, const ViewOf<const Shape>&, const ViewOf<Contact>&, \
                                     const EnvMask&, const ViewOf<const Location>&);

#define TRACKGEN_INSTANTIATE_QUERIES(Space)                                                                           \
  TRACKGEN_INSTANTIATE_SHAPE(Space, Vec2)                                                                             \
  TRACKGEN_INSTANTIATE_SHAPE(Space, Disc)                                                                             \
  TRACKGEN_INSTANTIATE_SHAPE(Space, Box)                                                                              \
  template void ops::localize(const Space&, const BatchRef&, const ViewOf<const Pose>&, const ViewOf<Location>&,      \
                              const ViewOf<const Location>&, const EnvMask&);                                         \
  template void ops::place(const Space&, const BatchRef&, const ViewOf<const Location>&, const ViewOf<Pose>&,         \
                           const EnvMask&);                                                                           \
  template void ops::collide_obstacles(const Space&, int, const ViewOf<const Box>&, const ViewOf<const Disc>&,        \
                                       const ViewOf<ObstacleContact>&, const EnvMask&, const ViewOf<const Pose>&);    \
  template void ops::sweep(const Space&, const BatchRef&, const ViewOf<const Pose>&, const ViewOf<const Box>&,        \
                           const ViewOf<Contact>&, const EnvMask&, const ViewOf<const Location>&);                    \
  template void ops::collide_cars(const Space&, const BatchRef&, const ViewOf<const Box>&,                            \
                                  const ViewOf<ObstacleContact>&, const EnvMask&, const ViewOf<const Location>&,      \
                                  const ViewOf<const Pose>&);                                                         \
  template void ops::place_obstacles(const Space&, const BatchRef&, ObstacleRules, const ViewOf<Disc>&,               \
                                     const ViewOf<const std::int32_t>&, const EnvMask&);                              \
  template void ops::occlude(const Space&, const BatchRef&, const ViewOf<const Box>&, const ViewOf<const Disc>&,      \
                             Lidar, const ViewOf<float>&, const EnvMask&, const ViewOf<const Location>&);             \
  template void ops::advance(const Space&, const BatchRef&, const ViewOf<const Location>&, float, int,                \
                             const ViewOf<Progress>&, const EnvMask&);                                                \
  template void ops::scan(const Space&, const BatchRef&, const ViewOf<const Pose>&, Lidar, const ViewOf<float>&,      \
                          const EnvMask&, const ViewOf<const Location>&);                                             \
  template void ops::look_ahead(const Space&, const BatchRef&, const ViewOf<const Pose>&,                             \
                                const ViewOf<const Location>&, LookAhead, const ViewOf<float>&, const EnvMask&);      \
  template void ops::channel(const Space&, const BatchRef&, int, const ViewOf<const Location>&, const ViewOf<float>&, \
                             const EnvMask&);                                                                         \
  template void ops::start_poses(const Space&, const BatchRef&, Start, const ViewOf<Pose>&,                           \
                                 const ViewOf<const std::int32_t>&, const EnvMask&);                                  \
  template void ops::shape_statistics(const Space&, const BatchRef&, const ViewOf<ShapeStatistics>&, const EnvMask&); \
  template void ops::speed_profile(const Space&, const BatchRef&, SpeedLimits, const ViewOf<float>&,                  \
                                   const ViewOf<float>&, const EnvMask&);                                             \
  template void ops::mark_border(const Space&, const BatchRef&, BorderSide, MarkSpacing, const ViewOf<BorderMark>&,   \
                                 const ViewOf<std::int32_t>&, const EnvMask&);

using namespace detail;
TRACKGEN_FOR_EACH_SPACE(TRACKGEN_INSTANTIATE_QUERIES)

}  // namespace trackgen
