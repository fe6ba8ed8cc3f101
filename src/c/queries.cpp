#include "query.hpp"

using namespace trackgen;
using namespace trackgen::c;

namespace {

template <class Handle>
int collide_shapes(const char* call, const Handle* handle, std::int32_t cars, std::int32_t kind, const void* shapes,
                   const TrackgenLocation* hints, TrackgenContact* out, const std::int32_t* mask) {
  return query(call, handle, cars, [&](const auto& a, const auto& roads) {
    a.check.between("shape", kind, TRACKGEN_POINTS, TRACKGEN_BOXES);
    const auto with = [&](auto shape) {
      using Shape = decltype(shape);
      ops::collide(a.exec, roads, a.template per_car<Shape>(static_cast<const Shape*>(shapes), "shapes"),
                   a.template per_car<Contact>(out, "out"), a.mask(mask), a.hints(hints));
    };
    kind == TRACKGEN_POINTS ? with(Vec2{}) : kind == TRACKGEN_DISCS ? with(Disc{}) : with(Box{});
  });
}

int scan_cars(const char* call, const TrackgenBatch* batch, std::int32_t cars, const TrackgenPose* poses,
              const TrackgenLocation* hints, Lidar lidar, float* ranges, const std::int32_t* mask) {
  return query(call, batch, cars, [&](const auto& a, const auto& tracks) {
    detail::check_option(a.check, lidar);
    ops::scan(a.exec, tracks, a.template per_car<Pose>(poses, "poses"), lidar,
              a.template per_car<float>(ranges, "ranges", lidar.rays), a.mask(mask), a.hints(hints));
  });
}

}  // namespace

int trackgen_localize(const TrackgenBatch* batch, std::int32_t cars, const TrackgenPose* poses,
                      const TrackgenLocation* hints, TrackgenLocation* out, const std::int32_t* mask) {
  return query("trackgen_localize", batch, cars, [&](const auto& a, const auto& tracks) {
    ops::localize(a.exec, tracks, a.template per_car<Pose>(poses, "poses"), a.template per_car<Location>(out, "out"),
                  a.hints(hints), a.mask(mask));
  });
}

int trackgen_place(const TrackgenBatch* batch, std::int32_t cars, const TrackgenLocation* locations, TrackgenPose* out,
                   const std::int32_t* mask) {
  return query("trackgen_place", batch, cars, [&](const auto& a, const auto& tracks) {
    ops::place(a.exec, tracks, a.template per_car<Location>(locations, "locations"),
               a.template per_car<Pose>(out, "out"), a.mask(mask));
  });
}

int trackgen_channel(const TrackgenBatch* batch, std::int32_t cars, std::int32_t index,
                     const TrackgenLocation* locations, float* out, const std::int32_t* mask) {
  return query("trackgen_channel", batch, cars, [&](const auto& a, const auto& tracks) {
    ops::channel(a.exec, tracks, index, a.template per_car<Location>(locations, "locations"),
                 a.template per_car<float>(out, "out"), a.mask(mask));
  });
}

int trackgen_collide(const TrackgenBatch* batch, std::int32_t cars, std::int32_t shape, const void* shapes,
                     TrackgenContact* out, const std::int32_t* mask) {
  return collide_shapes("trackgen_collide", batch, cars, shape, shapes, nullptr, out, mask);
}

int trackgen_collide_obstacles(const TrackgenBatch* batch, std::int32_t cars, const TrackgenBox* boxes,
                               std::int32_t discs, const TrackgenDisc* obstacles, TrackgenObstacleContact* out,
                               const std::int32_t* mask) {
  return query("trackgen_collide_obstacles", batch, cars, [&](const auto& a, const auto& tracks) {
    a.check.between("discs", discs, 0, INT32_MAX);
    ops::collide_obstacles(a.exec, tracks.num_envs(), a.template per_car<Box>(boxes, "boxes"),
                           a.template array<Disc>(obstacles, "obstacles", a.envs * discs),
                           a.template per_car<ObstacleContact>(out, "out"), a.mask(mask));
  });
}

int trackgen_advance(const TrackgenBatch* batch, std::int32_t cars, const TrackgenLocation* locations, float dt,
                     std::int32_t checkpoints, TrackgenProgress* progress, const std::int32_t* mask) {
  return query("trackgen_advance", batch, cars, [&](const auto& a, const auto& tracks) {
    ops::advance(a.exec, tracks, a.template per_car<Location>(locations, "locations"), dt, checkpoints,
                 a.template per_car<Progress>(progress, "progress"), a.mask(mask));
  });
}

int trackgen_scan(const TrackgenBatch* batch, std::int32_t cars, const TrackgenPose* poses, std::int32_t rays,
                  float field_of_view, float range, float* ranges, const std::int32_t* mask) {
  return scan_cars("trackgen_scan", batch, cars, poses, nullptr, {rays, field_of_view, range}, ranges, mask);
}

int trackgen_scan_from(const TrackgenBatch* batch, std::int32_t cars, const TrackgenPose* poses,
                       const TrackgenLocation* hints, std::int32_t rays, float field_of_view, float range,
                       float* ranges, const std::int32_t* mask) {
  return scan_cars("trackgen_scan_from", batch, cars, poses, hints, {rays, field_of_view, range}, ranges, mask);
}

int trackgen_sweep(const TrackgenBatch* batch, std::int32_t cars, const TrackgenPose* from, const TrackgenBox* boxes,
                   const TrackgenLocation* hints, TrackgenContact* out, const std::int32_t* mask) {
  return query("trackgen_sweep", batch, cars, [&](const auto& a, const auto& tracks) {
    ops::sweep(a.exec, tracks, a.template per_car<Pose>(from, "from"), a.template per_car<Box>(boxes, "boxes"),
               a.template per_car<Contact>(out, "out"), a.mask(mask), a.hints(hints));
  });
}

int trackgen_collide_cars(const TrackgenBatch* batch, std::int32_t cars, const TrackgenBox* boxes,
                          const TrackgenLocation* hints, const TrackgenPose* from, TrackgenObstacleContact* out,
                          const std::int32_t* mask) {
  return query("trackgen_collide_cars", batch, cars, [&](const auto& a, const auto& tracks) {
    ops::collide_cars(a.exec, tracks, a.template per_car<Box>(boxes, "boxes"),
                      a.template per_car<ObstacleContact>(out, "out"), a.mask(mask), a.hints(hints),
                      a.template optional<Pose>(from, "from", a.cars));
  });
}

int trackgen_occlude(const TrackgenBatch* batch, std::int32_t cars, const TrackgenBox* boxes,
                     const TrackgenLocation* hints, std::int32_t discs, const TrackgenDisc* obstacles,
                     std::int32_t rays, float field_of_view, float range, float* ranges, const std::int32_t* mask) {
  return query("trackgen_occlude", batch, cars, [&](const auto& a, const auto& tracks) {
    const Lidar lidar{rays, field_of_view, range};
    detail::check_option(a.check, lidar);
    a.check.between("discs", discs, 0, INT32_MAX);
    ops::occlude(a.exec, tracks, a.template per_car<Box>(boxes, "boxes"),
                 a.template array<Disc>(obstacles, "obstacles", a.envs * discs), lidar,
                 a.template per_car<float>(ranges, "ranges", rays), a.mask(mask), a.hints(hints));
  });
}

int trackgen_place_obstacles(const TrackgenBatch* batch, std::int32_t discs, const TrackgenObstacleRules* rules,
                             const std::int32_t* seeds, TrackgenDisc* out, const std::int32_t* mask) {
  return query("trackgen_place_obstacles", batch, 1, [&](const auto& a, const auto& tracks) {
    a.check.between("discs", discs, 0, detail::max_obstacles);
    ops::place_obstacles(a.exec, tracks, rules != nullptr ? same_as<ObstacleRules>(*rules) : ObstacleRules{},
                         a.template per_car<Disc>(out, "out", discs),
                         a.template optional<std::int32_t>(seeds, "seeds", a.envs), a.mask(mask));
  });
}

int trackgen_look_ahead(const TrackgenBatch* batch, std::int32_t cars, const TrackgenPose* poses,
                        const TrackgenLocation* locations, std::int32_t points, float spacing, float* out,
                        const std::int32_t* mask) {
  return query("trackgen_look_ahead", batch, cars, [&](const auto& a, const auto& tracks) {
    const LookAhead ahead{points, spacing};
    detail::check_option(a.check, ahead);
    ops::look_ahead(a.exec, tracks, a.template per_car<Pose>(poses, "poses"),
                    a.template per_car<Location>(locations, "locations"), ahead,
                    a.template per_car<float>(out, "out", ahead.size()), a.mask(mask));
  });
}

int trackgen_start_poses(const TrackgenBatch* batch, std::int32_t cars, const TrackgenStart* start,
                         const std::int32_t* seeds, TrackgenPose* out, const std::int32_t* mask) {
  return query("trackgen_start_poses", batch, cars, [&](const auto& a, const auto& tracks) {
    const Start how = start != nullptr
                          ? Start{static_cast<StartKind>(start->kind), start->gap, start->lateral, start->heading}
                          : Start{};
    ops::start_poses(a.exec, tracks, how, a.template per_car<Pose>(out, "out"),
                     a.template optional<std::int32_t>(seeds, "seeds", a.envs), a.mask(mask));
  });
}

int trackgen_speed_profile(const TrackgenBatch* batch, const TrackgenSpeedLimits* limits, float* speeds,
                           float* lap_times, const std::int32_t* mask) {
  return query("trackgen_speed_profile", batch, 1, [&](const auto& a, const auto& tracks) {
    const TrackgenSpeedLimits& given = required(limits, "limits");
    ops::speed_profile(a.exec, tracks, {given.lateral, given.acceleration, given.braking, given.top_speed},
                       a.template per_car<float>(speeds, "speeds", tracks.stride()),
                       a.template per_car<float>(lap_times, "lap_times"), a.mask(mask));
  });
}

int trackgen_index_create(const TrackgenBatch* batch, TrackgenIndex** index) {
  return create(index, "index", [&] {
    using Any = decltype(TrackgenIndex::any);
    const AnyBatch& any = required(batch, "batch").any;
    Any made = any.index() == TRACKGEN_HOST
                   ? Any(std::in_place_index<TRACKGEN_HOST>, Host(), std::get<TRACKGEN_HOST>(any))
                   : Any(std::in_place_index<TRACKGEN_DEVICE>, Device(), std::get<TRACKGEN_DEVICE>(any));
    Kokkos::fence();
    return made;
  });
}

void trackgen_index_destroy(TrackgenIndex* index) { destroy(index); }

int trackgen_index_update(TrackgenIndex* index, const std::int32_t* mask) {
  return query("trackgen_index_update", index, 1,
               [&](const auto& a, const auto& own) { own.update(a.exec, a.mask(mask)); });
}

int trackgen_index_collide(const TrackgenIndex* index, std::int32_t cars, std::int32_t shape, const void* shapes,
                           TrackgenContact* out, const std::int32_t* mask) {
  return collide_shapes("trackgen_index_collide", index, cars, shape, shapes, nullptr, out, mask);
}

int trackgen_field_create(const TrackgenBatch* batch, std::int32_t width, std::int32_t height, TrackgenField** field) {
  return create(field, "field",
                [&] { return field_for<DistanceField>("trackgen_field_create", batch, width, height); });
}

void trackgen_field_destroy(TrackgenField* field) { destroy(field); }

int trackgen_field_bake(TrackgenField* field, const TrackgenBatch* batch, const std::int32_t* mask) {
  return bake_field("trackgen_field_bake", field, batch, mask);
}

int trackgen_field_collide(const TrackgenField* field, std::int32_t cars, std::int32_t shape, const void* shapes,
                           TrackgenContact* out, const std::int32_t* mask) {
  return collide_shapes("trackgen_field_collide", field, cars, shape, shapes, nullptr, out, mask);
}

int trackgen_collide_from(const TrackgenBatch* batch, std::int32_t cars, std::int32_t shape, const void* shapes,
                          const TrackgenLocation* hints, TrackgenContact* out, const std::int32_t* mask) {
  return collide_shapes("trackgen_collide_from", batch, cars, shape, shapes, hints, out, mask);
}

int trackgen_index_collide_from(const TrackgenIndex* index, std::int32_t cars, std::int32_t shape, const void* shapes,
                                const TrackgenLocation* hints, TrackgenContact* out, const std::int32_t* mask) {
  return collide_shapes("trackgen_index_collide_from", index, cars, shape, shapes, hints, out, mask);
}

int trackgen_field_collide_from(const TrackgenField* field, std::int32_t cars, std::int32_t shape, const void* shapes,
                                const TrackgenLocation* hints, TrackgenContact* out, const std::int32_t* mask) {
  return collide_shapes("trackgen_field_collide_from", field, cars, shape, shapes, hints, out, mask);
}
