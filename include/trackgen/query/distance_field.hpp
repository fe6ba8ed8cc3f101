#pragma once

#include <trackgen/detail/track/track_rows.hpp>
#include <trackgen/fields/texture.hpp>

namespace trackgen {

/// Where an env's texture lies in the world: from `origin`, in texels of this size.
struct FieldFrame {
  Vec2 origin;
  Vec2 texel;
};

namespace detail {

// One env's field.
struct FieldRef {
  TextureLayout layout;
  int env;
  FieldFrame frame;

  KOKKOS_FORCEINLINE_FUNCTION float distance(Vec2 point) const { return texture().sample(to_texel(point)); }

  KOKKOS_FORCEINLINE_FUNCTION Vec2 gradient(Vec2 point) const {
    const Vec2 per_texel = texture().gradient(to_texel(point), 1).point;
    return {per_texel.x / frame.texel.x, per_texel.y / frame.texel.y};
  }

  KOKKOS_FORCEINLINE_FUNCTION Vec2 to_texel(Vec2 point) const {
    return {(tamed(point.x) - frame.origin.x) / frame.texel.x, (tamed(point.y) - frame.origin.y) / frame.texel.y};
  }

  KOKKOS_FORCEINLINE_FUNCTION Vec2 to_world(Vec2 texel) const {
    return {frame.origin.x + texel.x * frame.texel.x, frame.origin.y + texel.y * frame.texel.y};
  }

  // With what is the same for all fields as constants, so that the compiler drops the other cases.
  KOKKOS_FORCEINLINE_FUNCTION TextureLayout known_layout() const {
    TextureLayout known{layout.texels, layout.count, {layout.size[0], layout.size[1], 1}};
    known.normalized = false;
    return known;
  }

  KOKKOS_FORCEINLINE_FUNCTION TextureRef<2, float> texture() const { return {known_layout(), env}; }

  // Or a huge coordinate would overflow.
  KOKKOS_FORCEINLINE_FUNCTION static float tamed(float x) { return is_finite(x) ? clamp(x, -1e20F, 1e20F) : x; }
};

struct DistanceJob {
  TrackRows rows;
  ArrayInfo tracks;
  TextureLayout layout;
  ArrayInfo storage;
  FieldFrame* frames;
  float margin;
};

template <class ExecSpace>
void bake_distance(const ExecSpace& exec, const DistanceJob& job, const ViewOf<const std::int32_t>& mask);

}  // namespace detail

/// Each env's distance to the nearer edge of its road, positive on the road. It is exact at the centres of the
/// texels, and NaN for an env that is not baked or has no drivable track. Copies share their data.
template <class MemorySpace = Kokkos::DefaultExecutionSpace::memory_space>
class DistanceField {
 public:
  using memory_space = MemorySpace;
  using Textures = TextureBatch<2, float, MemorySpace>;

  DistanceField() = default;

  /// A texture covers its road's bounding box, and on each side `margin` times that box's longer side.
  template <class ExecSpace>
  DistanceField(const ExecSpace& exec, int num_envs, int width, int height, float margin = 0.05F) : margin_(margin) {
    const detail::Call check(exec, "trackgen::DistanceField");
    check.number("margin", margin, 0, 100);
    textures_ = {exec, num_envs, {width, height}, TexelType::float32, TextureOptions().normalized(false)};
    frames_ =
        detail::filled_view<MemorySpace>(exec, "trackgen::DistanceField::frames", num_envs, FieldFrame{{0, 0}, {1, 1}});
    Kokkos::deep_copy(exec, textures_.texels(), NAN);
  }

  /// For all envs, or those whose mask is positive. It does not allocate or fence.
  template <class ExecSpace, class TrackSpace>
  void bake(const ExecSpace& exec, const TrackBatch<TrackSpace>& tracks,
            const typename Textures::Mask& mask = {}) const {
    detail::bake_distance(exec,
                          {detail::TrackRows(tracks), detail::info_of(tracks.left()), detail::Access::inner(textures_),
                           detail::Access::storage(textures_), frames_.data(), margin_},
                          mask);
  }

  /// Bilinear. Beyond the texture, it is the value at the texture's rim.
  KOKKOS_FORCEINLINE_FUNCTION float distance(int env, Vec2 point) const { return inner(env).distance(point); }

  /// Points away from the nearer edge on the road, and towards it off the road.
  KOKKOS_FORCEINLINE_FUNCTION Vec2 gradient(int env, Vec2 point) const { return inner(env).gradient(point); }

  /// Between the world and the texture's coordinates, in which texel (i, j) has its centre at (i + 0.5, j + 0.5).
  KOKKOS_FORCEINLINE_FUNCTION Vec2 to_texel(int env, Vec2 point) const { return inner(env).to_texel(point); }
  KOKKOS_FORCEINLINE_FUNCTION Vec2 to_world(int env, Vec2 texel) const { return inner(env).to_world(texel); }

  KOKKOS_FUNCTION const Textures& textures() const { return textures_; }
  KOKKOS_FUNCTION const Kokkos::View<FieldFrame*, MemorySpace>& frames() const { return frames_; }

 private:
  friend struct detail::Access;

  KOKKOS_FORCEINLINE_FUNCTION detail::FieldRef inner(int env) const {
    return {detail::Access::inner(textures_), env,
            env >= 0 && env < textures_.count() ? frames_(env) : FieldFrame{{0, 0}, {1, 1}}};
  }

  float margin_ = 0;
  Textures textures_;
  Kokkos::View<FieldFrame*, MemorySpace> frames_;
};

}  // namespace trackgen
