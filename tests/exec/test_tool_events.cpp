// That the checks of support/tool_events.hpp can fail.

#include <trackgen/ops.hpp>

#include "support/tool_events.hpp"

using namespace trackgen;
using namespace trackgen::test;

TEST_CASE("the tools see an allocation, a copy and a kernel") {
  const auto values = zeros<float>(4);
  const ToolEvents events = record_events([&] {
    Kokkos::deep_copy(zeros<float>(4), values);
    ops::fill(Device(), values, 1.0F);
  });
  Kokkos::fence();
  CHECK((events.allocations > 0 && events.copies > 0 && events.kernels.back().first == "trackgen::ops::fill"));
}

TEST_CASE("the tools see a fence", "[fences]") {
  if (!sees_fences_and_instances) SKIP("this Kokkos does not report fences, so no test checks for them");
  const Device exec = own_instance();
  CHECK(record_events([&] { exec.fence(); }).fences > 0);
}

TEST_CASE("a kernel on another instance is seen", "[instances]") {
  if (!sees_fences_and_instances || !(has_gpu || (is_openmp() && Device().concurrency() > 1)))
    SKIP("this Kokkos or back end cannot tell instances apart, so no test checks them");
  const Device exec = own_instance();
  const auto values = zeros<float>(4);
  for (const bool on_own : {true, false}) {
    const ToolEvents events = record_events([&] { ops::fill(on_own ? exec : Device(), values, 1.0F); });
    Kokkos::fence();
    CHECK(events.used_another_instance(exec) != on_own);
  }
}
