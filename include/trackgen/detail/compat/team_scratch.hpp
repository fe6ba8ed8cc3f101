#pragma once

#include <trackgen/detail/compat/kokkos.hpp>

namespace trackgen::detail {

#if defined(KOKKOS_ENABLE_CUDA) && KOKKOS_VERSION >= 40300 && KOKKOS_VERSION < 50000
struct IdleTeam {
  KOKKOS_FUNCTION void operator()(const Kokkos::TeamPolicy<Kokkos::Cuda>::member_type& /*team*/) const {}
};

// These versions call cudaMalloc at every launch of teams, until the instance has some level-1 scratch.
inline void prepare_for_teams(const Kokkos::Cuda& exec) {
  Kokkos::parallel_for("trackgen::prepare_for_teams",
                       Kokkos::TeamPolicy<Kokkos::Cuda>(exec, 1, 1).set_scratch_size(1, Kokkos::PerTeam(8)),
                       IdleTeam{});
}
#endif

template <class ExecSpace>
void prepare_for_teams(const ExecSpace& /*exec*/) {}

}  // namespace trackgen::detail
