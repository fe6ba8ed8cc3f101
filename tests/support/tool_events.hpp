#pragma once

// What Kokkos Tools sees of a call.

#include "memory.hpp"

#include <catch2/catch_test_macros.hpp>

#include <string>
#include <utility>
#include <vector>

namespace trackgen::test {

// Kokkos 3.4 reports neither, and has one instance of a host space. There the test `fences` says that it is skipped.
inline constexpr bool sees_fences_and_instances = KOKKOS_VERSION >= 40100;

struct ToolEvents {
  int allocations = 0;
  int copies = 0;
  int fences = 0;
  std::vector<std::pair<std::string, std::uint32_t>> kernels;  // label and device

  template <class ExecSpace>
  void check_only_kernels(const ExecSpace& exec, const std::string& label_prefix) const {
    CHECK(allocations == 0);
    CHECK(copies == 0);
    if (sees_fences_and_instances) CHECK(fences == 0);
    CHECK(!kernels.empty());
    for (const auto& kernel : kernels) {
      CHECK(kernel.first.substr(0, label_prefix.size()) == label_prefix);
      if (sees_fences_and_instances) CHECK(kernel.second == Kokkos::Tools::Experimental::device_id(exec));
    }
  }
};

template <class Call>
ToolEvents record_events(Call call) {
  namespace tools = Kokkos::Tools::Experimental;
  static ToolEvents events;
  tools::set_allocate_data_callback([](auto, const char*, const void*, std::uint64_t) { ++events.allocations; });
  tools::set_begin_deep_copy_callback(
      [](auto, const char*, const void*, auto, const char*, const void*, std::uint64_t) { ++events.copies; });
  tools::set_begin_parallel_for_callback(
      [](const char* label, std::uint32_t device, std::uint64_t*) { events.kernels.emplace_back(label, device); });
#if KOKKOS_VERSION >= 40100
  tools::set_begin_fence_callback([](const char* label, std::uint32_t, std::uint64_t*) {
    // Kokkos itself fences around a tool's callbacks.
    if (std::string(label).find("Kokkos::Tools") == std::string::npos) ++events.fences;
  });
#endif
  call();
  tools::set_callbacks({});
  return std::exchange(events, {});
}

// An instance other than the default one, where Kokkos has such a thing.
inline Device own_instance() {
#if KOKKOS_VERSION >= 40100
  return Kokkos::Experimental::partition_space(Device(), std::vector<int>{1})[0];
#else
  return {};
#endif
}

}  // namespace trackgen::test
