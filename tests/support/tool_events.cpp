#include "tool_events.hpp"

#include <filesystem>
#include <future>

namespace trackgen::test {
namespace {

std::set<std::string> running_threads() {
  std::set<std::string> threads;
  for (const auto& thread : std::filesystem::directory_iterator("/proc/self/task")) threads.insert(thread.path());
  return threads;
}

}  // namespace

ToolEvents record_events(const std::function<void()>& call) {
  namespace tools = Kokkos::Tools::Experimental;
  static ToolEvents events;
  static std::vector<std::string> regions;
  tools::set_allocate_data_callback([](auto, const char*, const void*, std::uint64_t) { ++events.allocations; });
  tools::set_push_region_callback([](const char* name) { regions.emplace_back(name); });
  tools::set_pop_region_callback([] { regions.pop_back(); });
  tools::set_begin_deep_copy_callback(
      [](auto, const char*, const void*, auto, const char*, const void*, std::uint64_t) { ++events.copies; });
  tools::set_begin_parallel_for_callback([](const char* label, std::uint32_t device, std::uint64_t*) {
    events.kernels.emplace_back(label, device);
    events.outermost_regions.insert(regions.empty() ? "" : regions.front());
  });
#if KOKKOS_VERSION >= 40100
  tools::set_begin_fence_callback([](const char* label, std::uint32_t, std::uint64_t*) {
    // Kokkos itself fences around a tool's callbacks, and Threads ends each kernel with a fence.
    const std::string name = label;
    if (name.find("Kokkos::Tools") == std::string::npos && name.find("ThreadsInternal") == std::string::npos)
      ++events.fences;
  });
#endif
  if (sees_fences_and_instances && is_openmp()) {
    // A new thread has no pool yet, so a kernel on several threads must start some.
    std::async(std::launch::async, [&] {
      const std::set<std::string> before = running_threads();
      call();
      const std::set<std::string> after = running_threads();
      events.woke_threads = !std::includes(before.begin(), before.end(), after.begin(), after.end());
    }).get();
  } else {
    call();
  }
  tools::set_callbacks({});
  events.open_regions = std::exchange(regions, {}).size();
  return std::exchange(events, {});
}

}  // namespace trackgen::test
