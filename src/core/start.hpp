#pragma once

#include <trackgen/detail/core/call.hpp>

#include "compat/runtime.hpp"

namespace trackgen::detail {

inline constexpr int max_threads = 512;  // Kokkos crashes on more

// Whether the environment sets the number of threads. A bad value there throws std::invalid_argument.
bool environment_sets_threads();

// For the programs and trackgen_initialize. Zero threads leaves them to the environment, or else takes
// all cores. It starts no more than OpenMP grants. What Kokkos would abort on throws.
void start_kokkos(int threads, int gpu = -1);

class KokkosScope {
 public:
  explicit KokkosScope(int threads, int gpu = -1) { start_kokkos(threads, gpu); }
  KokkosScope(const KokkosScope&) = delete;
  KokkosScope& operator=(const KokkosScope&) = delete;
  ~KokkosScope() { Kokkos::finalize(); }

 private:
  FullTeams teams_;
};

// The cores that this process may run on.
int count_cores();

}  // namespace trackgen::detail
