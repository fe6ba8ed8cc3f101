#pragma once

// The parameters that differ from track to track, as kernels hold them. See docs/curriculum.md.

#include <trackgen/detail/core/random.hpp>
#include <trackgen/detail/env/extent.hpp>
#include <trackgen/detail/track/batch_parameters.hpp>
#include <trackgen/pipeline/parameters.hpp>

#include <cstring>

namespace trackgen::detail {

// A per-env value: from an array if there is one, else drawn from the bounds, which may be equal.
struct EnvParameter {
  const float* values = nullptr;
  float lo = 0;
  float hi = 0;
  std::uint32_t stream = 0;
  bool is_size = false;

  // Drawn from the attempt's seed, so that the stored seed alone makes the track again.
  KOKKOS_FORCEINLINE_FUNCTION float of(int env, std::uint32_t seed) const {
    if (values != nullptr) return is_size ? clamp_size(values[env]) : values[env];
    return lo == hi ? lo : min(RandomStream(seed, 7331, stream).between(lo, hi), hi);
  }

  KOKKOS_FORCEINLINE_FUNCTION bool allows(float value) const { return is_finite(value) && value >= lo && value <= hi; }
};

// A float that was written with up to six digits, as the double of those digits: 0.05F gives 0.05, like the setting.
KOKKOS_INLINE_FUNCTION double as_decimal(float x) {
  const double size = abs(x);
  double scale = 1;
  TRACKGEN_GPU_UNROLL(1)
  while (size * scale < 1e5 && scale < 1e20) scale *= 10;
  const double decimal = ::rint(x * scale) / scale;
  return static_cast<float>(decimal) == x ? decimal : x;
}

// Where a stage's Params hold one.
struct FieldPlace {
  std::uint16_t word = 0;
  RealField::Form form = RealField::Form::as_float;
};

// A bit for each of a pipeline's VaryingParameters.
using ParameterSet = std::uint32_t;

struct VaryingParameters {
  int count = 0;
  EnvParameter sources[max_parameters];
  FieldPlace places[max_parameters];

  // Gives value(k) to each of the chosen fields. Every index into `words` is a constant, so a GPU keeps them in
  // registers.
  template <class Params, class Value>
  KOKKOS_FORCEINLINE_FUNCTION void write(ParameterSet chosen, Params& params, Value value) const {
    static_assert(std::is_trivially_copyable_v<Params>, "trackgen: live_params() must be of plain numbers");
    constexpr int size = divide_up(static_cast<int>(sizeof(Params)), 4);
    std::uint32_t words[size] = {};
    memcpy(words, &params, sizeof params);
    TRACKGEN_GPU_UNROLL(1)
    for (; chosen != 0; chosen &= chosen - 1) {
      const int k = lowest_set_bit(chosen);
      const FieldPlace place = places[k];
      const float narrow = value(k);
      const float both_ends[2] = {narrow, narrow};
      std::uint32_t bits[2];
      if (alignof(Params) >= alignof(double) && place.form == RealField::Form::as_double) {
        const double wide = as_decimal(narrow);
        memcpy(bits, &wide, sizeof bits);
      } else {
        memcpy(bits, both_ends, sizeof bits);
      }
      const int second = place.form == RealField::Form::as_float ? -1 : place.word + 1;
      TRACKGEN_GPU_UNROLL(size)
      for (int w = 0; w < size; ++w) words[w] = w == place.word ? bits[0] : w == second ? bits[1] : words[w];
    }
    memcpy(static_cast<void*>(&params), words, sizeof params);
  }

  // Calls visit(params) with the chosen fields at each combination of their bounds, the lower ones last.
  template <class Params, class Visit>
  void for_each_corner(ParameterSet chosen, Params params, Visit visit) const {
    for (ParameterSet high = chosen;; high = (high - 1) & chosen) {
      float values[max_parameters] = {};
      for (int k = 0; k < count; ++k) values[k] = (high >> k & 1U) != 0 ? sources[k].hi : sources[k].lo;
      write(chosen, params, Listed{values});
      visit(params);
      if (high == 0) return;
    }
  }

 private:
  struct Listed {
    const float* values;
    KOKKOS_FORCEINLINE_FUNCTION float operator()(int k) const { return values[k]; }
  };
};

// Where a call stores them.
struct ParameterTargets {
  ParameterRows rows{};
  std::int16_t source_of[max_parameters] = {};  // for each slot; -1 for one that the pipeline does not have
};

// Gives the keys their slots in the batch.
template <class MemorySpace>
ParameterTargets targets_in(const char* call, const BatchParameters<MemorySpace>& batch,
                            const std::vector<std::string>& keys) {
  ParameterTargets targets;
  std::fill_n(targets.source_of, max_parameters, -1);
  for (std::size_t k = 0; k < keys.size(); ++k)
    targets.source_of[Parameterized::slot_for(call, batch, keys[k])] = static_cast<std::int16_t>(k);
  targets.rows = Parameterized::rows(batch);
  return targets;
}

}  // namespace trackgen::detail
