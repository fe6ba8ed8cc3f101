#pragma once

// What Kokkos Tools sees of a call.

#include <trackgen/detail/compat/team_scratch.hpp>

#include "memory.hpp"

#include <catch2/catch_test_macros.hpp>

#include <algorithm>
#include <functional>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace trackgen::test {

// Kokkos 3.4 reports neither, and has one instance of a host space. There the tests `fences` and `instances` say that
// they are skipped.
inline constexpr bool sees_fences_and_instances = KOKKOS_VERSION >= 40100;

struct ToolEvents {
  int allocations = 0;
  int copies = 0;
  int fences = 0;
  bool woke_threads = false;
  std::vector<std::pair<std::string, std::uint32_t>> kernels;  // label and device
  std::set<std::string> outermost_regions;                     // of the kernels, and "" for none
  std::size_t open_regions = 0;                                // at the end

  // The tools give all of a host's instances one number. But own_instance() has one thread, and the default one more.
  template <class ExecSpace>
  bool used_another_instance(const ExecSpace& exec) const {
    const auto is_elsewhere = [&](const auto& kernel) {
      return kernel.second != Kokkos::Tools::Experimental::device_id(exec);
    };
    return std::any_of(kernels.begin(), kernels.end(), is_elsewhere) ||
           (detail::concurrency_of(exec) == 1 && woke_threads);
  }

  template <class ExecSpace>
  void check_only_kernels(const ExecSpace& exec, const std::string& label_prefix) const {
    CHECK(allocations == 0);
    CHECK(copies == 0);
    if (sees_fences_and_instances) CHECK(fences == 0);
    if (sees_fences_and_instances) CHECK(!used_another_instance(exec));
    CHECK(!kernels.empty());
    CHECK((outermost_regions.count("") == 0 && open_regions == 0));
    for (const auto& kernel : kernels) CHECK(kernel.first.substr(0, label_prefix.size()) == label_prefix);
  }
};

inline bool is_openmp() { return Device::name() == std::string("OpenMP"); }

ToolEvents record_events(const std::function<void()>& call);

// An instance other than the default one, where Kokkos has such a thing.
inline Device new_instance() {
#if KOKKOS_VERSION >= 40100 && defined(KOKKOS_ENABLE_DEFAULT_DEVICE_TYPE_OPENMP)
  return Device(1);  // Without nested parallelism, partition_space would give the default one.
#elif KOKKOS_VERSION >= 40100
  return Kokkos::Experimental::partition_space(Device(), std::vector<int>{1})[0];
#else
  return {};
#endif
}

// As it is once a pipeline has been made on it.
inline Device own_instance() {
  Device exec = new_instance();
  detail::prepare_for_teams(exec);
  return exec;
}

}  // namespace trackgen::test
