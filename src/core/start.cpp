#include <trackgen/detail/core/text.hpp>

#include "core/start.hpp"

#include <sched.h>

#include <algorithm>
#include <cstdlib>
#include <stdexcept>
#include <thread>

namespace trackgen::detail {
namespace {

// 0 if the environment is silent.
int threads_in_environment() {
  for (const char* name : {"KOKKOS_NUM_THREADS", "OMP_NUM_THREADS"}) {
    const char* text = std::getenv(name);
    if (text == nullptr || *text == '\0') continue;
    const long threads = std::strtol(text, nullptr, 10);
    if (threads >= 1 && threads <= max_threads) return static_cast<int>(threads);
    throw std::invalid_argument(std::string(name) + " is " + quote(text) + ", expected 1 to " +
                                std::to_string(max_threads));
  }
  return 0;
}

}  // namespace

bool environment_sets_threads() { return threads_in_environment() > 0; }

int count_cores() {
#ifdef CPU_COUNT
  if (cpu_set_t cores; ::sched_getaffinity(0, sizeof cores, &cores) == 0) return CPU_COUNT(&cores);
#endif
  return std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
}

void start_kokkos(int threads, int gpu) {
  if (!runs_on_host<Kokkos::DefaultExecutionSpace> && count_gpus() == 0) {
    throw std::runtime_error(std::string("this build needs a GPU, and ") + Kokkos::DefaultExecutionSpace::name() +
                             " finds none");
  }
  if (threads == 0) threads = threads_in_environment();
  // OpenMP counts the cores itself, since binding its threads narrows this one's own. Threads would take one.
  if (threads == 0) threads = openmp::default_threads();
  if (threads == 0) threads = count_cores();
  const FullTeams teams;
  threads = openmp::threads_granted(std::min(threads, max_threads));
  // Kokkos 3 refuses a thread count that differs from this variable's.
  if (const char* text = std::getenv("KOKKOS_NUM_THREADS"); text != nullptr && text != std::to_string(threads))
    ::unsetenv("KOKKOS_NUM_THREADS");
  initialize_kokkos(threads, gpu);
}

}  // namespace trackgen::detail
