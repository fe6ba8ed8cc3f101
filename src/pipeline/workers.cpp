#include <trackgen/detail/pipeline/workers.hpp>

#include <algorithm>

namespace trackgen::detail {

int affordable_workers(int wanted, ArenaSizes bytes) {
  constexpr std::size_t budget = std::size_t{512} << 20U;
  return std::max(1, static_cast<int>(std::min<std::size_t>(wanted, budget / bytes.both())));
}

template <class ExecSpace>
Workers<ExecSpace>::Workers(const ExecSpace& exec, const std::string& label, int count, ArenaSizes bytes)
    : count_(count),
      bytes_(bytes),
      counters_(filled_view<typename ExecSpace::memory_space>(exec, label + "::tickets", 2, 0)),
      arenas_(Kokkos::view_alloc(exec, Kokkos::WithoutInitializing, label + "::arenas"), count * bytes.both()) {}

#define TRACKGEN_INSTANTIATE_WORKERS(Space) template class Workers<Space>;
TRACKGEN_FOR_EACH_SPACE(TRACKGEN_INSTANTIATE_WORKERS)

}  // namespace trackgen::detail
