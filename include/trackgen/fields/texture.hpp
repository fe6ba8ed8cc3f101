#pragma once

// Textures, filtered in software. See docs/textures.md.

#include <trackgen/detail/core/call.hpp>
#include <trackgen/detail/fields/texture_sampling.hpp>

#include <array>
#include <cstdint>

namespace trackgen {

class TextureOptions;

/// Where a texture with this many axes is sampled.
template <int Rank>
using TexturePoint = std::conditional_t<Rank == 1, float, std::conditional_t<Rank == 2, Vec2, Vec3>>;

namespace detail {

template <class Value>
inline constexpr bool is_texture_value = is_one_of<Value, float, Vec2, Vec4>;

// Checks all that a constructor is given. The result has no memory yet.
TextureLayout plan_texture(const Check& check, int count, int rank, const int* size, int channels, TexelType type,
                           const TextureOptions& options);
void check_texels(const Check& check, const TextureLayout& layout, const ArrayInfo& data, TexelType type, int scalars);

struct FieldRef;

struct TextureSamples {
  int rank;
  ArrayInfo storage;
  ArrayInfo points;
  ViewOf<const float> lod;
};

// Compiled in the library for each execution space.
template <class ExecSpace>
struct TextureKernels {
  // Without data, only the coarser levels are made.
  static void update(const ExecSpace& exec, const Check& check, const TextureLayout& layout, const ArrayInfo& storage,
                     const ArrayInfo& data, const EnvMask& mask);
  static void sample(const ExecSpace& exec, const TextureLayout& layout, const TextureSamples& samples,
                     const ArrayInfo& out);
  static void adjoint(const ExecSpace& exec, const TextureLayout& layout, const TextureSamples& samples,
                      const ArrayInfo& cotangents, const ArrayInfo& to_points, const ViewOf<float>& to_lod);
};

}  // namespace detail

class TextureOptions {
 public:
  /// Linear by default, as is the filter between levels.
  TextureOptions& filter(Filter within_level) { return set(layout_.filter, within_level); }
  TextureOptions& mip_filter(Filter between_levels) { return set(layout_.mip_filter, between_levels); }
  /// Clamp by default.
  TextureOptions& address(Address all) { return address(all, all, all); }
  TextureOptions& address(Address x, Address y, Address z = Address::clamp) {
    return set(layout_.address[0], x).set(layout_.address[1], y).set(layout_.address[2], z);
  }
  /// Whether an axis runs from 0 to 1, the default, or from 0 to its number of texels.
  TextureOptions& normalized(bool on) { return set(layout_.normalized, on); }
  /// 1 by default, and 0 for the full chain.
  TextureOptions& mip_levels(int levels) { return set(levels_, levels); }

 private:
  friend detail::TextureLayout detail::plan_texture(const detail::Check& check, int count, int rank, const int* size,
                                                    int channels, TexelType type, const TextureOptions& options);

  template <class T>
  TextureOptions& set(T& field, T value) {
    field = value;
    return *this;
  }

  detail::TextureLayout layout_;
  int levels_ = 1;
};

/// One texture of a batch. It owns nothing.
template <int Rank, class Value>
class TextureRef {
 public:
  using Point = TexturePoint<Rank>;

  struct Gradient {
    Point point;
    float lod;
  };

  /// NaN if a coordinate or the lod is not finite, or if the batch has no such texture.
  KOKKOS_FORCEINLINE_FUNCTION Value sample(Point point, float lod = -1) const {
    detail::Components<Value> out;
    detail::sample_texture<Rank>(layout_, index_, detail::Components(point).values, lod, out.count, out.values);
    return out.whole();
  }

  /// Of dot(cotangent, sample(point, lod)).
  KOKKOS_FORCEINLINE_FUNCTION Gradient gradient(Point point, Value cotangent, float lod = -1) const {
    detail::Components<Point> to_point;
    const detail::Components weights(cotangent);
    const float to_lod = detail::texture_gradient<Rank>(layout_, index_, detail::Components(point).values, lod,
                                                        weights.count, weights.values, to_point.values);
    return {to_point.whole(), to_lod};
  }

 private:
  template <int, class, class>
  friend class TextureBatch;
  friend struct detail::FieldRef;

  KOKKOS_FORCEINLINE_FUNCTION TextureRef(const detail::TextureLayout& layout, int index)
      : layout_(layout), index_(index) {}

  detail::TextureLayout layout_;
  int index_;
};

/// Textures of one shape, in one allocation. Value is float, Vec2 or Vec4, for 1, 2 or 4 channels. Copies share
/// their texels, so a kernel can capture a batch by value.
///
/// `data` is a View of level 0 of each texture in turn, with x fastest and channels adjacent. Its elements are
/// those of a TexelType, or Value itself. A bad argument throws std::invalid_argument.
template <int Rank, class Value = float, class MemorySpace = Kokkos::DefaultExecutionSpace::memory_space>
class TextureBatch {
  static_assert(Rank >= 1 && Rank <= 3, "trackgen: a texture has 1, 2 or 3 axes");
  static_assert(detail::is_texture_value<Value>,
                "trackgen: a texture has 1, 2 or 4 channels, so its value is float, Vec2 or Vec4");

 public:
  using memory_space = MemorySpace;
  using Point = TexturePoint<Rank>;
  /// Width, height and depth.
  using Size = std::array<int, Rank>;
  /// Selects the textures where it is positive.

  TextureBatch() = default;

  /// Filled with zeros.
  template <class ExecSpace>
  TextureBatch(const ExecSpace& exec, int count, Size size, TexelType type, const TextureOptions& options = {})
      : layout_(plan(count, size, type, options)) {
    const detail::Call call(exec, "trackgen::Texture");
    allocate(exec);
  }

  /// The data may be in any memory. This waits for the copy.
  template <class ExecSpace, class View, std::enable_if_t<Kokkos::is_view<View>::value, int> = 0>
  TextureBatch(const ExecSpace& exec, int count, Size size, const View& data, const TextureOptions& options = {})
      : layout_(plan(count, size, type_of<View>(), options)) {
    using Element = typename View::non_const_value_type;
    const detail::Call check(exec, "trackgen::Texture");
    check_data(check, data);
    allocate(exec);
    Kokkos::deep_copy(exec, texels<Element>(),
                      Kokkos::View<const Element*, typename View::memory_space>(data.data(), data.size()));
    build_mips(exec);
    exec.fence();
  }

  KOKKOS_FUNCTION int count() const { return layout_.count; }
  KOKKOS_FUNCTION int levels() const { return layout_.levels; }
  KOKKOS_FUNCTION int size(int axis, int level = 0) const { return layout_.size_at(level, axis); }
  TexelType texel_type() const { return layout_.type; }

  KOKKOS_FORCEINLINE_FUNCTION TextureRef<Rank, Value> operator[](int index) const { return {layout_, index}; }

  /// Replaces texels in place and renews their coarser levels, without allocating or fencing.
  template <class ExecSpace, class View>
  void update(const ExecSpace& exec, const View& data, const EnvMask& mask = {}) const {
    const detail::Call check(exec, "trackgen::Texture::update");
    check_data(check, data);
    detail::TextureKernels<ExecSpace>::update(exec, check, layout_, storage(), detail::info_of(data), mask);
  }

  /// One level of all the textures, laid out like `data`, for as long as the batch lives. After writing to
  /// level 0, call build_mips.
  template <class Element = Value>
  Kokkos::View<Element*, MemorySpace> texels(int level = 0) const {
    using Scalar = detail::ScalarOf<Element>;
    const detail::Check check("trackgen::Texture::texels");
    check.between("level", level, 0, levels() - 1);
    if (detail::texel_type_of<Scalar>() != layout_.type || !detail::is_one_of<Element, Scalar, Value>)
      check.fail("another element type", "the texture's own");
    return Kokkos::View<Element*, MemorySpace>(
        reinterpret_cast<Element*>(reinterpret_cast<Scalar*>(layout_.texels) + layout_.first_element(level, 0)),
        layout_.elements_at(level) * count() / detail::Components<Element>::count);
  }

  template <class ExecSpace>
  void build_mips(const ExecSpace& exec, const EnvMask& mask = {}) const {
    const detail::Call check(exec, "trackgen::Texture::build_mips");
    detail::TextureKernels<ExecSpace>::update(exec, check, layout_, storage(), {}, mask);
  }

 private:
  friend struct detail::Access;

  KOKKOS_FUNCTION const detail::TextureLayout& inner() const { return layout_; }
  detail::ArrayInfo storage() const { return detail::info_of(storage_); }

  template <class View>
  static constexpr TexelType type_of() {
    using Element = typename View::non_const_value_type;
    static_assert(static_cast<unsigned>(View::rank) == 1, "trackgen: a texture's data must have rank 1");
    static_assert(detail::is_one_of<Element, detail::ScalarOf<Element>, Value>,
                  "trackgen: the data's elements have another number of channels than the texture");
    return detail::texel_type_of<detail::ScalarOf<Element>>();
  }

  static detail::TextureLayout plan(int count, Size size, TexelType type, const TextureOptions& options) {
    return detail::plan_texture(detail::Check("trackgen::Texture"), count, Rank, size.data(),
                                detail::Components<Value>::count, type, options);
  }

  template <class View>
  void check_data(const detail::Check& check, const View& data) const {
    detail::check_texels(check, layout_, detail::info_of(data), type_of<View>(),
                         detail::Components<typename View::non_const_value_type>::count);
  }

  template <class ExecSpace>
  void allocate(const ExecSpace& exec) {
    static_assert(Kokkos::SpaceAccessibility<ExecSpace, MemorySpace>::accessible);
    const std::size_t bytes = layout_.first_element(levels(), 0) * detail::texel_bytes(layout_.type);
    storage_ = detail::filled_view<MemorySpace>(exec, "trackgen::Texture", (bytes + 3) / 4, std::int32_t{0});
    layout_.texels = reinterpret_cast<unsigned char*>(storage_.data());
  }

  detail::TextureLayout layout_;
  Kokkos::View<std::int32_t*, MemorySpace> storage_;
};

/// A batch of one.
template <int Rank, class Value = float, class MemorySpace = Kokkos::DefaultExecutionSpace::memory_space>
class Texture : public TextureBatch<Rank, Value, MemorySpace> {
  using Batch = TextureBatch<Rank, Value, MemorySpace>;

 public:
  Texture() = default;

  /// From a View of data or a TexelType.
  template <class ExecSpace, class Source>
  Texture(const ExecSpace& exec, typename Batch::Size size, const Source& source, const TextureOptions& options = {})
      : Batch(exec, 1, size, source, options) {}

  KOKKOS_FORCEINLINE_FUNCTION Value sample(typename Batch::Point point, float lod = -1) const {
    return (*this)[0].sample(point, lod);
  }

  KOKKOS_FORCEINLINE_FUNCTION auto gradient(typename Batch::Point point, Value cotangent, float lod = -1) const {
    return (*this)[0].gradient(point, cotangent, lod);
  }
};

namespace ops {

/// out[i] = the sample at points[i]. Each texture of a batch takes an equal run of the points. `lod` is optional.
template <class ExecSpace, int Rank, class Value, class MemorySpace>
void sample_texture(const ExecSpace& exec, const TextureBatch<Rank, Value, MemorySpace>& textures,
                    const ViewOf<const TexturePoint<Rank>>& points, const ViewOf<std::decay_t<Value>>& out,
                    const ViewOf<const float>& lod = {}) {
  detail::TextureKernels<ExecSpace>::sample(exec, detail::Access::inner(textures),
                                            {Rank, detail::Access::storage(textures), points, lod}, out);
}

/// The gradient of dot(cotangents[i], sample i), for its point and, optionally, its lod.
template <class ExecSpace, int Rank, class Value, class MemorySpace>
void sample_texture_adjoint(const ExecSpace& exec, const TextureBatch<Rank, Value, MemorySpace>& textures,
                            const ViewOf<const TexturePoint<Rank>>& points,
                            const ViewOf<const std::decay_t<Value>>& cotangents,
                            const ViewOf<TexturePoint<Rank>>& grad_points, const ViewOf<const float>& lod = {},
                            const ViewOf<float>& grad_lod = {}) {
  detail::TextureKernels<ExecSpace>::adjoint(exec, detail::Access::inner(textures),
                                             {Rank, detail::Access::storage(textures), points, lod}, cotangents,
                                             grad_points, grad_lod);
}

}  // namespace ops
}  // namespace trackgen
