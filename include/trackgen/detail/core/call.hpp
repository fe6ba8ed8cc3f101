#pragma once

#include <trackgen/detail/core/check.hpp>
#include <trackgen/detail/core/region.hpp>

#include <stdexcept>

namespace trackgen::detail {

// A label as Kokkos wants it, without a new allocation for each launch. It lasts until this thread's next call.
const std::string& label_of(const char* name);

// Kokkos divides work among as many threads as it started with, so it loses work or crashes if OpenMP grants fewer.
// While this lives, OpenMP grants them all to the calling thread.
class FullTeams {
 public:
  FullTeams();
  FullTeams(const FullTeams&) = delete;
  FullTeams& operator=(const FullTeams&) = delete;
  ~FullTeams();

 private:
  bool was_dynamic_;
  bool was_off_;
};

// A child of fork() has neither its parent's other threads nor its GPU, and Kokkos would wait for them for ever.
struct LostInFork : std::runtime_error {
  explicit LostInFork(const char* call);
};

bool is_lost_in_fork();

// One public call on an execution space, for as long as it lasts: its checks, its threads and its region.
class Call : public Check {
 public:
  template <class Where>
  Call(const Where& where, const char* name)
      : Check(name, runs_on_host<typename Where::execution_space>, gpu_of(where)), region_(name) {
    if (!is_serial<typename Where::execution_space> && is_lost_in_fork()) throw LostInFork(name);
  }

 private:
  Region region_;
  FullTeams teams_;
};

}  // namespace trackgen::detail
