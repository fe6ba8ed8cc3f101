#pragma once

#include <trackgen/detail/query/baked_field.hpp>
#include <trackgen/query/collision.hpp>

namespace trackgen {
namespace detail {

template <class ExecSpace>
void bake_distance(const ExecSpace& exec, const FieldRows& field, const TrackRows& tracks, Selection mask);

}  // namespace detail

/// Each env's distance to the nearer edge of its road, positive on the road. It is exact at the centres of the
/// texels, and NaN for an env that is not baked or has no drivable track. Where an env's track has changed since its
/// bake, or a texel is over a quarter of its road's least width, the answers come from the track: exact, but slower.
/// Copies share their data, and keep alive the batches that were baked.
template <class MemorySpace = Kokkos::DefaultExecutionSpace::memory_space>
class DistanceField : public detail::BakedField<MemorySpace> {
 public:
  DistanceField() = default;

  /// A texture covers its road's bounding box, and on each side `margin` times that box's longer side.
  template <class ExecSpace>
  DistanceField(const ExecSpace& exec, int num_envs, int width, int height, float margin = 0.05F)
      : detail::BakedField<MemorySpace>(exec, "trackgen::DistanceField", num_envs, width, height, margin) {}

  /// For all envs, or those that the mask selects. It does not allocate or fence.
  template <class ExecSpace, class TrackSpace>
  void bake(const ExecSpace& exec, const TrackBatch<TrackSpace>& tracks, const EnvMask& mask = {}) const {
    const detail::Call check(exec, "trackgen::DistanceField::bake");
    this->check_bake(check, tracks, mask);
    detail::bake_distance(exec, this->inner(), detail::TrackRows(tracks), mask.selection);
    this->keep_alive(tracks, mask);
  }

  /// Bilinear. Beyond the texture, it is the value at the texture's rim.
  KOKKOS_FORCEINLINE_FUNCTION float distance(int env, Vec2 point) const {
    const detail::FieldRef field = this->inner().of(env);
    const TrackView track = field.track();
    return field.stands_for(track) ? field.value(point) : collide(track, point).clearance;
  }

  /// Points away from the nearer edge on the road, and towards it off the road.
  KOKKOS_FORCEINLINE_FUNCTION Vec2 gradient(int env, Vec2 point) const {
    const detail::FieldRef field = this->inner().of(env);
    const TrackView track = field.track();
    return field.stands_for(track) ? field.gradient(point) : collide(track, point).normal;
  }
};

}  // namespace trackgen
