#include <trackgen/detail/core/call.hpp>

#include "compat/runtime.hpp"

#include <pthread.h>

namespace trackgen::detail {
namespace {

bool lost_in_fork = false;

void note_fork() {
  lost_in_fork = lost_in_fork || (Kokkos::is_initialized() && (!runs_on_host<Kokkos::DefaultExecutionSpace> ||
                                                               Kokkos::DefaultHostExecutionSpace().concurrency() > 1));
}

[[maybe_unused]] const int watches_forks = ::pthread_atfork(nullptr, nullptr, &note_fork);

}  // namespace

const std::string& label_of(const char* name) {
  thread_local std::string label(128, ' ');
  return label.assign(name);
}

Region::Region(const char* name) : is_pushed_(Kokkos::Tools::profileLibraryLoaded()) {
  if (is_pushed_) Kokkos::Profiling::pushRegion(label_of(name));
}

Region::~Region() {
  if (is_pushed_) Kokkos::Profiling::popRegion();
}

FullTeams::FullTeams()
    : was_dynamic_(openmp::exchange_dynamic(false)), was_off_(Kokkos::is_initialized() && openmp::switch_on()) {}

FullTeams::~FullTeams() {
  if (was_dynamic_) openmp::exchange_dynamic(true);
  if (was_off_) openmp::switch_off();
}

LostInFork::LostInFork(const char* call)
    : std::runtime_error(std::string(call) +
                         ": this process came from fork() after Kokkos had started, so it has lost Kokkos' threads or "
                         "GPU. Fork first, start a new process, or run Kokkos on one CPU thread") {}

bool is_lost_in_fork() { return lost_in_fork; }

}  // namespace trackgen::detail
