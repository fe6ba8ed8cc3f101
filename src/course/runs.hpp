#pragma once

// What Course and GateCourse share.

#include <trackgen/detail/core/check.hpp>
#include <trackgen/detail/pipeline/track_choice.hpp>

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

// The next episode is then the first.
struct BeforeTheRun {
  Episode* episodes;
  SeedRange seeds;

  KOKKOS_FUNCTION void operator()(std::int64_t env) const {
    episodes[env] = {seeds.base, seeds.first + static_cast<std::uint32_t>(env), UINT32_MAX};
  }
};

}  // namespace TRACKGEN_ISA

// Returns whether the mask has an element for each car.
inline bool check_mask_of_envs_or_cars(const Check& check, const EnvMask& mask, std::size_t envs, std::size_t cars) {
  check.exactly({"mask", mask}, mask.size == cars ? cars : envs);
  return mask.size == cars;
}

}  // namespace trackgen::detail
