#pragma once

#include <trackgen/detail/query/baked_field.hpp>
#include <trackgen/query/surface.hpp>

namespace trackgen {
namespace detail {

// A HeightField in any memory, as an argument. Each env has its own share of the working arrays.
struct Terrain {
  FieldRows field;
  float* coarse = nullptr;
  std::uint32_t* held = nullptr;
};

// The elements of those, for each env.
std::pair<std::size_t, std::size_t> terrain_workspace(int width, int height);

// With `only_stale`, it leaves the envs whose tracks have not changed.
template <class ExecSpace>
void bake_heights(const ExecSpace& exec, const Terrain& terrain, const TrackRows& tracks, Selection mask,
                  bool only_stale);

inline namespace TRACKGEN_ISA {

KOKKOS_FORCEINLINE_FUNCTION float terrain_height(const FieldRef& field, Vec2 point) {
  const TrackView track = field.track();
  return field.stands_for(track) ? field.value(point) : surface(track, point).height;
}

}  // namespace TRACKGEN_ISA
}  // namespace detail

/// The ground around each env's road. A texel's centre has the height of the road if that is within a texel of it, and
/// under a bridge that of the lower road. The others form a smooth membrane. It is NaN for an env that is not baked or
/// has no drivable track. Where an env's track has changed since its bake, the answers are those of surface(). Copies
/// share their data, and keep alive the batches that were baked.
template <class MemorySpace = Kokkos::DefaultExecutionSpace::memory_space>
class HeightField : public detail::BakedField<MemorySpace> {
 public:
  HeightField() = default;

  /// A texture covers its road's bounding box, and on each side `margin` times that box's longer side.
  template <class ExecSpace>
  HeightField(const ExecSpace& exec, int num_envs, int width, int height, float margin = 0.05F)
      : detail::BakedField<MemorySpace>(exec, "trackgen::HeightField", num_envs, width, height, margin) {
    const detail::Call call(exec, "trackgen::HeightField");
    const auto [floats, words] = detail::terrain_workspace(width, height);
    coarse_ = detail::filled_view<MemorySpace>(exec, "trackgen::HeightField::coarse", floats * num_envs, 0.0F);
    held_ = detail::filled_view<MemorySpace>(exec, "trackgen::HeightField::held", words * num_envs, std::uint32_t{0});
    terrain_ = {this->inner(), coarse_.data(), held_.data()};
  }

  /// For all envs, or those that the mask selects. It does not allocate or fence.
  template <class ExecSpace, class TrackSpace>
  void bake(const ExecSpace& exec, const TrackBatch<TrackSpace>& tracks, const EnvMask& mask = {}) const {
    const detail::Call check(exec, "trackgen::HeightField::bake");
    this->check_bake(check, tracks, mask);
    detail::bake_heights(exec, parts(), detail::TrackRows(tracks), mask.selection, false);
    this->keep_alive(tracks, mask);
  }

  /// Bilinear. Beyond the texture, it is the value at the texture's rim.
  KOKKOS_FORCEINLINE_FUNCTION float height(int env, Vec2 point) const {
    return detail::terrain_height(this->inner().of(env), point);
  }

  /// The rise for each unit of x and of y.
  KOKKOS_FORCEINLINE_FUNCTION Vec2 gradient(int env, Vec2 point) const {
    const detail::FieldRef field = this->inner().of(env);
    const TrackView track = field.track();
    if (field.stands_for(track)) return field.gradient(point);
    const Vec3 up = surface(track, point).normal;
    return {-up.x / up.z, -up.y / up.z};
  }

 private:
  friend struct detail::Access;

  const detail::Terrain& parts() const { return terrain_; }

  Kokkos::View<float*, MemorySpace> coarse_;
  Kokkos::View<std::uint32_t*, MemorySpace> held_;
  detail::Terrain terrain_;
};

}  // namespace trackgen
