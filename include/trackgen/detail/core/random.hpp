#pragma once

#include <trackgen/detail/core/scalar_pack.hpp>

#include <cstdint>

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

// MurmurHash3's 32-bit finaliser, a bijection.
KOKKOS_FORCEINLINE_FUNCTION constexpr std::uint32_t hash32(std::uint32_t x) {
  x = (x ^ (x >> 16U)) * 0x85EBCA6BU;
  x = (x ^ (x >> 13U)) * 0xC2B2AE35U;
  return x ^ (x >> 16U);
}

// The iterated PCG hash (Jarzynski and Olano, 2020). A salt and an offset give one seed several streams.
class RandomStream {
 public:
  KOKKOS_FORCEINLINE_FUNCTION RandomStream(std::uint32_t seed, std::uint32_t salt, std::uint32_t offset)
      : state_(pcg(seed * salt + offset)) {}

  // In [0, 1).
  KOKKOS_FORCEINLINE_FUNCTION float uniform() {
    state_ = pcg(state_);
    return fraction(state_);
  }

  // In [-1, 1).
  KOKKOS_FORCEINLINE_FUNCTION float symmetric() { return 2.0F * uniform() - 1.0F; }

  // From lo up to hi, which rounding can reach.
  KOKKOS_FORCEINLINE_FUNCTION float between(float lo, float hi) { return lo + uniform() * (hi - lo); }

  // One of 0 .. n - 1.
  KOKKOS_FORCEINLINE_FUNCTION int pick(int n) {
    return min(static_cast<int>(uniform() * static_cast<float>(n)), n - 1);
  }

  KOKKOS_FORCEINLINE_FUNCTION std::uint32_t state() const { return state_; }

 private:
  template <int>
  friend class RandomStreams;

  KOKKOS_FORCEINLINE_FUNCTION static float fraction(std::uint32_t state) {
    return static_cast<float>(static_cast<int>(state >> 8U)) * 0x1p-24F;
  }

  KOKKOS_FORCEINLINE_FUNCTION static std::uint32_t pcg(std::uint32_t x) {
    const std::uint32_t b = x * 747796405U + 2891336453U;
    const std::uint32_t c = ((b >> ((b >> 28U) + 4U)) ^ b) * 277803737U;
    return (c >> 22U) ^ c;
  }

  std::uint32_t state_;
};

// Several streams in step, so that none waits for its last draw.
template <int Count>
class RandomStreams {
 public:
  template <class StreamOf>
  explicit RandomStreams(StreamOf stream_of) {
    for (int k = 0; k < Count; ++k) states_[k] = stream_of(k).state();
  }

  void uniform(float (&values)[Count]) {
    for (int k = 0; k < Count; ++k) {
      states_[k] = RandomStream::pcg(states_[k]);
      values[k] = RandomStream::fraction(states_[k]);
    }
  }

 private:
  std::uint32_t states_[Count];
};

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
