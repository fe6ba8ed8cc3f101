#pragma once

#include <trackgen/detail/exec/tickets.hpp>
#include <trackgen/detail/pipeline/track_kernel.hpp>
#include <trackgen/exec/arena.hpp>

#include <string>

namespace trackgen::detail {

// In whole lines of an arena.
struct ArenaSizes {
  std::size_t kept = 0;     // for a draft, which lasts from stage to stage
  std::size_t scratch = 0;  // for one stage at a time

  KOKKOS_FORCEINLINE_FUNCTION std::size_t both() const { return kept + scratch; }
};

struct Arenas {
  char* first;
  ArenaSizes bytes;

  KOKKOS_FORCEINLINE_FUNCTION Arena kept(int worker) const { return {start(worker), bytes.kept}; }
  KOKKOS_FORCEINLINE_FUNCTION Arena scratch(int worker) const { return {start(worker) + bytes.kept, bytes.scratch}; }

 private:
  KOKKOS_FORCEINLINE_FUNCTION char* start(int worker) const { return first + worker * bytes.both(); }
};

// All the memory that some workers need, so that a launch neither allocates nor fences. A worker is a CPU's thread or a
// GPU's warp. The library compiles this for each execution space.
template <class ExecSpace>
class Workers {
 public:
  Workers(const ExecSpace& exec, const std::string& label, int count, ArenaSizes bytes);

  int count() const { return count_; }
  Arenas arenas() const { return {arenas_.data(), bytes_}; }
  Tickets tickets() const { return {counters_.data(), counters_.data() + 1}; }

 private:
  template <class T>
  using View = Kokkos::View<T*, typename ExecSpace::memory_space>;

  int count_;
  ArenaSizes bytes_;
  View<int> counters_;
  View<char> arenas_;
};

// As many of the wanted workers as have their arenas in 512 MiB, and at least one.
int affordable_workers(int wanted, ArenaSizes bytes);

}  // namespace trackgen::detail
