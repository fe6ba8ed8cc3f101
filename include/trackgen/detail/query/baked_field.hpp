#pragma once

// A texture for each env that covers its road, as DistanceField and HeightField have it.

#include <trackgen/detail/compat/host_only.hpp>
#include <trackgen/fields/texture.hpp>
#include <trackgen/query/track_view.hpp>

#include <any>
#include <map>
#include <memory>

namespace trackgen {

/// Where an env's texture lies in the world: from `origin`, in texels of this size.
struct FieldFrame {
  Vec2 origin;
  Vec2 texel;
};

namespace detail {

// The batch that an env was last baked from.
struct FieldSource {
  TrackRows rows;
  std::uint32_t stamp = 0;  // of the track that the texels stand for; 0 if they are too coarse for it
};

// One env's field.
struct FieldRef {
  TextureLayout layout;
  int env;
  FieldFrame frame;
  const FieldSource* source;  // null for an env that there is not

  KOKKOS_FORCEINLINE_FUNCTION TrackView track() const {
    return source != nullptr ? TrackView(source->rows, env) : TrackView();
  }

  KOKKOS_FORCEINLINE_FUNCTION bool stands_for(const TrackView& track) const {
    return track.ok() && track.stamp() == source->stamp;
  }

  KOKKOS_FORCEINLINE_FUNCTION float value(Vec2 point) const { return texture().sample(to_texel(point)); }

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

// All envs' fields.
struct FieldRows {
  TextureLayout layout{};
  FieldFrame* frames = nullptr;
  FieldSource* sources = nullptr;
  float margin = 0;

  KOKKOS_FORCEINLINE_FUNCTION FieldRef of(int env) const {
    if (env < 0 || env >= layout.count) return {layout, env, {{0, 0}, {1, 1}}, nullptr};
    return {layout, env, frames[env], sources + env};
  }
};

// Copies share their data, and keep alive the batches that were baked.
template <class MemorySpace>
class BakedField {
 public:
  using memory_space = MemorySpace;
  using Textures = TextureBatch<2, float, MemorySpace>;

  /// Between the world and the texture's coordinates, in which texel (i, j) has its centre at (i + 0.5, j + 0.5).
  KOKKOS_FORCEINLINE_FUNCTION Vec2 to_texel(int env, Vec2 point) const { return rows_.of(env).to_texel(point); }
  KOKKOS_FORCEINLINE_FUNCTION Vec2 to_world(int env, Vec2 texel) const { return rows_.of(env).to_world(texel); }

  KOKKOS_FUNCTION const Textures& textures() const { return textures_; }
  KOKKOS_FUNCTION const Kokkos::View<FieldFrame*, MemorySpace>& frames() const { return frames_; }

 protected:
  friend struct Access;

  BakedField() = default;

  template <class ExecSpace>
  BakedField(const ExecSpace& exec, const char* name, int num_envs, int width, int height, float margin) {
    const Call check(exec, name);
    check.number("margin", margin, 0, 100);
    textures_ = {exec, num_envs, {width, height}, TexelType::float32, TextureOptions().normalized(false)};
    frames_ = filled_view<MemorySpace>(exec, name + std::string("::frames"), num_envs, FieldFrame{{0, 0}, {1, 1}});
    sources_ = filled_view<MemorySpace>(exec, name + std::string("::sources"), num_envs, FieldSource{});
    Kokkos::deep_copy(exec, textures_.texels(), NAN);
    rows_ = {Access::inner(textures_), frames_.data(), sources_.data(), margin};
    *batches_ = std::make_shared<Batches>();
  }

  void check_bake(const Call& check, const BatchRef& tracks, const EnvMask& mask) const {
    const int envs = tracks.rows.num_envs;
    if (envs != rows_.layout.count)
      check.fail("tracks has " + std::to_string(envs) + " envs", std::to_string(rows_.layout.count));
    check.usable({"tracks", tracks.storage});
    check.usable({"the field", storage()});
    check.exactly({"mask", mask}, envs);
  }

  template <class TrackSpace>
  void keep_alive(const TrackBatch<TrackSpace>& tracks, const EnvMask& mask) const {
    if (tracks.num_envs() == 0) return;
    Batches& kept = **batches_;
    const void* const address = tracks.center().data();
    if (!mask.given && kept.size() > kept.count(address)) kept.clear();
    kept.try_emplace(address, tracks);
  }

  KOKKOS_FORCEINLINE_FUNCTION const FieldRows& inner() const { return rows_; }
  ArrayInfo storage() const { return Access::storage(textures_); }

 private:
  using Batches = std::map<const void*, std::any>;

  Textures textures_;
  Kokkos::View<FieldFrame*, MemorySpace> frames_;
  Kokkos::View<FieldSource*, MemorySpace> sources_;
  FieldRows rows_;
  HostOnly<std::shared_ptr<Batches>> batches_;
};

}  // namespace detail
}  // namespace trackgen
