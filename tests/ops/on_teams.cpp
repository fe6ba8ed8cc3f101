// The ops as a GPU runs them, compiled for host teams.

#include "ops/element_kernels.hpp"
#include "ops/geometry_kernels.hpp"
#include "ops/resample_kernels.hpp"
#include "ops/sampling_kernels.hpp"

#include "support/spaces.hpp"

TRACKGEN_INSTANTIATE_OPS(trackgen::test::OnTeams)

// Hidden, because it needs KOKKOS_NUM_THREADS=4, as the other tests on teams have. A team of 2 would hide changes of
// summation order.
TEST_CASE("the ops' tests run on teams of 3 and 4 threads", "[.teams]") {
  if (trackgen::test::Host::name() == std::string("Serial")) SKIP("Serial has only teams of one thread");
  std::vector<int> sizes;
  trackgen::test::on_each_space([&](const auto& where) {
    if constexpr (std::is_same_v<std::decay_t<decltype(where)>, trackgen::test::OnTeams>)
      sizes.push_back(where.mapping.team_size);
  });
  CHECK(sizes == std::vector{3, 4});
}
