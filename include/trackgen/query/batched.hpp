#pragma once

// The queries as ops. Each env has an equal run of the cars. A mask has an element for each env or for each car,
// and they skip those that it does not select. They do not allocate or fence, and a bad argument throws
// std::invalid_argument. See docs/queries.md.

#include <trackgen/query/border_marks.hpp>
#include <trackgen/query/channel.hpp>
#include <trackgen/query/collision.hpp>
#include <trackgen/query/field_collision.hpp>
#include <trackgen/query/height_field.hpp>
#include <trackgen/query/lidar.hpp>
#include <trackgen/query/look_ahead.hpp>
#include <trackgen/query/obstacles.hpp>
#include <trackgen/query/place_obstacles.hpp>
#include <trackgen/query/progress.hpp>
#include <trackgen/query/shape_statistics.hpp>
#include <trackgen/query/speed_profile.hpp>
#include <trackgen/query/start.hpp>
#include <trackgen/query/sweep.hpp>

namespace trackgen {
namespace detail {

// A DistanceField in any memory, as an op's argument.
struct Field {
  FieldRows rows;
  ArrayInfo storage;

  template <class MemorySpace>
  Field(const DistanceField<MemorySpace>& field) : rows(Access::inner(field)), storage(Access::storage(field)) {}
};

template <class ExecSpace>
void read_terrain(const ExecSpace& exec, const FieldRows& field, const ArrayInfo& storage,
                  const ViewOf<const Vec2>& points, const ViewOf<float>& out, const EnvMask& mask);

void check_option(const Check& check, const Lidar& lidar);
void check_option(const Check& check, const LookAhead& ahead);
void check_option(const Check& check, const Start& start);
void check_option(const Check& check, const SpeedLimits& limits);
void check_option(const Check& check, const MarkSpacing& spacing);
void check_option(const Check& check, const ObstacleRules& rules);

// Compiled in the library for each execution space, and for the shapes Vec2, Disc and Box.
template <class ExecSpace, class Shape>
void collide_each(const ExecSpace& exec, const Indexed& borders, const ViewOf<const Shape>& shapes,
                  const ViewOf<Contact>& out, const EnvMask& mask, const ViewOf<const Location>& hints);
template <class ExecSpace, class Shape>
void collide_each(const ExecSpace& exec, const Field& field, const ViewOf<const Shape>& shapes,
                  const ViewOf<Contact>& out, const EnvMask& mask, const ViewOf<const Location>& hints);

template <class ExecSpace, class Shape>
void collide_each(const ExecSpace& exec, const BatchRef& tracks, const ViewOf<const Shape>& shapes,
                  const ViewOf<Contact>& out, const EnvMask& mask, const ViewOf<const Location>& hints) {
  collide_each(exec, Indexed{{tracks.rows}, tracks.storage}, shapes, out, mask, hints);
}

template <class ExecSpace, class Shape, class MemorySpace>
void collide_each(const ExecSpace& exec, const BorderIndex<MemorySpace>& index, const ViewOf<const Shape>& shapes,
                  const ViewOf<Contact>& out, const EnvMask& mask, const ViewOf<const Location>& hints) {
  collide_each(exec, indexed(index), shapes, out, mask, hints);
}

}  // namespace detail

namespace ops {

/// `hints` is optional, and may be `out` itself.
template <class ExecSpace>
void localize(const ExecSpace& exec, const BatchRef& tracks, const ViewOf<const Pose>& poses,
              const ViewOf<Location>& out, const ViewOf<const Location>& hints = {}, const EnvMask& mask = {});

/// The same with each car's z, which chooses the level where a road passes over itself.
template <class ExecSpace>
void localize_at_height(const ExecSpace& exec, const BatchRef& tracks, const ViewOf<const Pose>& poses,
                        const ViewOf<const float>& z, const ViewOf<Location>& out,
                        const ViewOf<const Location>& hints = {}, const EnvMask& mask = {});

/// The road at each point. `hints` is optional, and has a location for each point, or for each equal run of them, such
/// as a car's four wheels.
template <class ExecSpace>
void surface(const ExecSpace& exec, const BatchRef& tracks, const ViewOf<const Vec2>& points,
             const ViewOf<Surface>& out, const ViewOf<const Location>& hints = {}, const EnvMask& mask = {});

/// The height of the ground at each point.
template <class ExecSpace, class MemorySpace>
void terrain_height(const ExecSpace& exec, const HeightField<MemorySpace>& field, const ViewOf<const Vec2>& points,
                    const ViewOf<float>& out, const EnvMask& mask = {}) {
  detail::read_terrain(exec, detail::Access::inner(field), detail::Access::storage(field), points, out, mask);
}

/// The inverse of localize. It reads each location's arc length, lateral offset and heading error.
template <class ExecSpace>
void place(const ExecSpace& exec, const BatchRef& tracks, const ViewOf<const Location>& locations,
           const ViewOf<Pose>& out, const EnvMask& mask = {});

/// `roads` is a TrackBatch, a BorderIndex or a DistanceField. `shapes` is a View of Vec2, Disc or Box.
/// The cars' locations as `hints` make boxes faster, and keep each car to its branch where a road passes over itself.
template <class ExecSpace, class Roads, class Shapes>
void collide(const ExecSpace& exec, const Roads& roads, const Shapes& shapes, const ViewOf<Contact>& out,
             const EnvMask& mask = {}, const ViewOf<const Location>& hints = {}) {
  using Shape = typename Shapes::non_const_value_type;
  static_assert(detail::is_one_of<Shape, Vec2, Disc, Box>,
                "trackgen::ops::collide: a shape is a Vec2, a Disc or a Box");
  detail::collide_each<ExecSpace, Shape>(exec, roads, shapes, out, mask, hints);
}

/// What each box met of the borders on its way from a pose, whose location is its hint.
template <class ExecSpace>
void sweep(const ExecSpace& exec, const BatchRef& tracks, const ViewOf<const Pose>& from,
           const ViewOf<const Box>& boxes, const ViewOf<Contact>& out, const EnvMask& mask = {},
           const ViewOf<const Location>& hints = {});

/// Each box against the others of its env. Those that are NaN are not there. `hints` keep a bridge's two levels apart.
/// With `from`, a box that has come from there through another is not clear.
template <class ExecSpace>
void collide_cars(const ExecSpace& exec, const BatchRef& tracks, const ViewOf<const Box>& boxes,
                  const ViewOf<ObstacleContact>& out, const EnvMask& mask = {},
                  const ViewOf<const Location>& hints = {}, const ViewOf<const Pose>& from = {});

/// Each of the envs also has an equal run of the obstacles. `from` is as for collide_cars.
template <class ExecSpace>
void collide_obstacles(const ExecSpace& exec, int num_envs, const ViewOf<const Box>& boxes,
                       const ViewOf<const Disc>& obstacles, const ViewOf<ObstacleContact>& out,
                       const EnvMask& mask = {}, const ViewOf<const Pose>& from = {});

/// Draws each env's equal run of `out`, clear of the start line. `seeds` is as for start_poses.
template <class ExecSpace>
void place_obstacles(const ExecSpace& exec, const BatchRef& tracks, ObstacleRules rules, const ViewOf<Disc>& out,
                     const ViewOf<const std::int32_t>& seeds = {}, const EnvMask& mask = {});

template <class ExecSpace>
void advance(const ExecSpace& exec, const BatchRef& tracks, const ViewOf<const Location>& locations, float dt,
             int checkpoints, const ViewOf<Progress>& progress, const EnvMask& mask = {});

/// `ranges` has lidar.rays values for each car. `hints` are as for collide.
template <class ExecSpace>
void scan(const ExecSpace& exec, const BatchRef& tracks, const ViewOf<const Pose>& poses, Lidar lidar,
          const ViewOf<float>& ranges, const EnvMask& mask = {}, const ViewOf<const Location>& hints = {});

/// Shortens the ranges of a scan from the boxes' centres, where a ray meets another box of its env or an obstacle.
template <class ExecSpace>
void occlude(const ExecSpace& exec, const BatchRef& tracks, const ViewOf<const Box>& boxes,
             const ViewOf<const Disc>& obstacles, Lidar lidar, const ViewOf<float>& ranges, const EnvMask& mask = {},
             const ViewOf<const Location>& hints = {});

/// `out` has ahead.size() values for each car.
template <class ExecSpace>
void look_ahead(const ExecSpace& exec, const BatchRef& tracks, const ViewOf<const Pose>& poses,
                const ViewOf<const Location>& locations, LookAhead ahead, const ViewOf<float>& out,
                const EnvMask& mask = {});

/// The value of the channel with this index at each location.
template <class ExecSpace>
void channel(const ExecSpace& exec, const BatchRef& tracks, int index, const ViewOf<const Location>& locations,
             const ViewOf<float>& out, const EnvMask& mask = {});

/// `seeds` has one for each env. Without it, the tracks' own seeds are used.
template <class ExecSpace>
void start_poses(const ExecSpace& exec, const BatchRef& tracks, Start start, const ViewOf<Pose>& out,
                 const ViewOf<const std::int32_t>& seeds = {}, const EnvMask& mask = {});

/// `speeds` is laid out like the batch's points, padding included. `lap_times` has one for each env.
template <class ExecSpace>
void speed_profile(const ExecSpace& exec, const BatchRef& tracks, SpeedLimits limits, const ViewOf<float>& speeds,
                   const ViewOf<float>& lap_times, const EnvMask& mask = {});

/// Each env has an equal row of the `marks`, which is NaN past its last mark. `counts` has how many each env needs:
/// where that is more than a row, the row holds the first ones. The mask has an element for each env.
template <class ExecSpace>
void mark_border(const ExecSpace& exec, const BatchRef& tracks, BorderSide side, MarkSpacing spacing,
                 const ViewOf<BorderMark>& marks, const ViewOf<std::int32_t>& counts, const EnvMask& mask = {});

/// `out` has one for each env.
template <class ExecSpace>
void shape_statistics(const ExecSpace& exec, const BatchRef& tracks, const ViewOf<ShapeStatistics>& out,
                      const EnvMask& mask = {});

}  // namespace ops
}  // namespace trackgen
