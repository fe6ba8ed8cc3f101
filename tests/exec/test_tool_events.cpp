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

TEST_CASE("the tools see a fence, and a kernel on another instance", "[fences]") {
  if (!sees_fences_and_instances) SKIP("this Kokkos does not report them, so no test checks for them");
  const Device exec = own_instance();
  CHECK(record_events([&] { exec.fence(); }).fences > 0);
  const auto values = zeros<float>(4);
  const auto instance_of = [&](const Device& where) {
    const std::uint32_t instance = record_events([&] { ops::fill(where, values, 1.0F); }).kernels.at(0).second;
    where.fence();
    return instance;
  };
  CHECK(instance_of(exec) == Kokkos::Tools::Experimental::device_id(exec));
  CHECK(instance_of(exec) != instance_of(Device()));
}
