#pragma once

#include <trackgen/core/vec3.hpp>
#include <trackgen/detail/core/math.hpp>

#include "ops/per_env.hpp"

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

// To [-pi, pi).
KOKKOS_FORCEINLINE_FUNCTION float wrap_half_open(float angle) {
  const float wrapped = wrap_angle(angle);
  const float below = wrapped >= pi ? wrapped - two_pi : wrapped;
  return below < -pi ? below + two_pi : below;
}

template <class T, Blend Policy>
struct CarryChannel {
  const std::int32_t* i0;
  const std::int32_t* i1;
  const float* frac;
  std::uint32_t n_src;
  const T* src;
  T* dst;
  T padding;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t k) const {
    // As unsigned, this catches padding and a stray index alike.
    const bool real = static_cast<std::uint32_t>(i0[k]) < n_src && static_cast<std::uint32_t>(i1[k]) < n_src;
    dst[k] = real ? between(i0[k], i1[k], frac[k]) : padding;
  }

  KOKKOS_FORCEINLINE_FUNCTION T between(int from, int to, [[maybe_unused]] float along) const {
    if constexpr (Policy == Blend::linear || Policy == Blend::angle) {
      const auto wrap = [](T value) {
        if constexpr (Policy == Blend::angle) value = wrap_half_open(value);
        return value;
      };
      return wrap(src[from] + along * wrap(src[to] - src[from]));
    } else {
      // Without a branch, which would be mispredicted.
      return src[from + static_cast<int>(Policy == Blend::nearest && along > 0.5F) * (to - from)];
    }
  }
};

template <class Where, class T>
void carry_channel(const Where& where, const Check& check, const TableArrays& tables, const ChannelArrays& channel,
                   T padding) {
  const auto launch = [&](auto policy) {
    detail::each_element(where, check.call(), static_cast<std::int64_t>(channel.dst.size),
                         CarryChannel<T, decltype(policy)::value>{
                             tables.i0.data, tables.i1.data, tables.frac.data, static_cast<std::uint32_t>(tables.n_src),
                             address_as<const T>(channel.src), address_as<T>(channel.dst), padding});
  };
  if (channel.blend == Blend::previous) launch(std::integral_constant<Blend, Blend::previous>{});
  if (channel.blend == Blend::nearest) launch(std::integral_constant<Blend, Blend::nearest>{});
  if constexpr (!std::is_integral_v<T>) {
    if (channel.blend == Blend::linear) launch(std::integral_constant<Blend, Blend::linear>{});
  }
  if constexpr (std::is_same_v<T, float>) {
    if (channel.blend == Blend::angle) launch(std::integral_constant<Blend, Blend::angle>{});
  }
}

template <int Words>
struct Fill {
  std::uint32_t* words;
  FillValue value;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t i) const {
    for (int word = 0; word < Words; ++word) words[i * Words + word] = value.words[word];
  }
};

template <int Words, class Where>
void fill_words(const Where& where, const char* label, const void* array, std::size_t size, FillValue value) {
  detail::each_element(where, label, static_cast<std::int64_t>(size),
                       Fill<Words>{static_cast<std::uint32_t*>(const_cast<void*>(array)), value});
}

// Sets the flag to 1 on finding an element that is set, or to 0 on finding one that is not.
struct FindFlag {
  static constexpr int piece = 4096;
  const std::int32_t* mask;
  std::size_t size;
  std::int32_t* flag;
  std::int32_t found;

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Arena /*arena*/, int index) const {
    const std::size_t first = elements(index, piece);
    const auto count = static_cast<int>(min<std::size_t>(size - first, piece));
    const int set =
        team.reduce(Sum{}, count, [&](int i) TRACKGEN_INLINE_LAMBDA { return mask[first + i] != 0 ? 1 : 0; });
    if (found != 0 ? set > 0 : set < count) team.single([&] { Kokkos::atomic_exchange(flag, found); });
  }
};

}  // namespace TRACKGEN_ISA

template <class Where>
void ElementKernels<Where>::channels(const Where& where, const TableArrays& tables,
                                     const std::vector<ChannelArrays>& channels) {
  const Call check(where, "trackgen::ops::resample_channels");
  for (const Named& table : {Named{"tables.i0", tables.i0}, {"tables.i1", tables.i1}, {"tables.frac", tables.frac}})
    check.exactly(table, tables.i0.size);
  check.between("tables.n_src", tables.n_src, 0, INT32_MAX);
  for (std::size_t k = 0; k < channels.size(); ++k) {
    const ChannelArrays& channel = channels[k];
    const std::string src = "channel " + std::to_string(k) + "'s src";
    const std::string dst = "channel " + std::to_string(k) + "'s dst";
    check.exactly({src.c_str(), channel.src}, tables.n_src);
    check.exactly({dst.c_str(), channel.dst}, tables.i0.size);
    check.apart(
        {{dst.c_str(), channel.dst}},
        {{"its src", channel.src}, {"tables.i0", tables.i0}, {"tables.i1", tables.i1}, {"tables.frac", tables.frac}});
  }
  for (const ChannelArrays& channel : channels) {
    if (channel.words == 1 && channel.is_integer) carry_channel(where, check, tables, channel, std::int32_t{-1});
    if (channel.words == 1 && !channel.is_integer) carry_channel(where, check, tables, channel, NAN);
    if (channel.words == 2) carry_channel(where, check, tables, channel, Vec2{NAN, NAN});
    if (channel.words == 3) carry_channel(where, check, tables, channel, Vec3{NAN, NAN, NAN});
  }
}

template <class Where>
void ElementKernels<Where>::fill(const Where& where, const ArrayInfo& array, int words, FillValue value) {
  const Call check(where, "trackgen::ops::fill");
  check.usable({"array", array});
  if (words == 1) fill_words<1>(where, check.call(), array.address, array.size, value);
  if (words == 2) fill_words<2>(where, check.call(), array.address, array.size, value);
  if (words == 3) fill_words<3>(where, check.call(), array.address, array.size, value);
  if (words == 4) fill_words<4>(where, check.call(), array.address, array.size, value);
}

template <class Where>
void ElementKernels<Where>::flag(const Where& where, bool all, const Ints& mask, const ViewOf<std::int32_t>& flag_out) {
  const Call check(where, all ? "trackgen::ops::all_set" : "trackgen::ops::any_set");
  check.usable({"mask", mask});
  check.exactly({"flag_out", flag_out}, 1);
  check.apart({{"flag_out", flag_out}}, {{"mask", mask}});
  fill_words<1>(where, check.call(), flag_out.data, 1, {{all ? 1U : 0U}});
  const auto pieces = static_cast<int>((mask.size + FindFlag::piece - 1) / FindFlag::piece);
  detail::each_env(where, check.call(), pieces, FindFlag{mask.data, mask.size, flag_out.data, all ? 0 : 1});
}

}  // namespace trackgen::detail
