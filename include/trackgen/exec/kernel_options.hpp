#pragma once

#include <trackgen/detail/compat/kokkos.hpp>

#include <string>
#include <utility>

namespace trackgen {

/// How to launch a kernel; see docs/kernels.md. The template arguments are CUDA's launch bounds, 0 for none.
/// Apart from the name and the scratch, the options only tune a GPU, and a CPU ignores them.
template <unsigned MaxThreads = 0, unsigned MinBlocks = 0>
class KernelOptions {
  static_assert(MaxThreads > 0 || MinBlocks == 0, "trackgen::KernelOptions: MinBlocks needs MaxThreads");
  static_assert(MaxThreads <= 1024, "trackgen::KernelOptions: MaxThreads is at most 1024");

 public:
  using launch_bounds = Kokkos::LaunchBounds<MaxThreads, MinBlocks>;

  /// The name is the label that Kokkos Tools sees.
  explicit KernelOptions(std::string name) : name_(std::move(name)) {}

  /// Threads per block. 0, the default, chooses.
  KernelOptions& team_size(int threads) { return set(team_size_, threads); }
  /// The size of each env's arena, up to 32 KiB.
  KernelOptions& scratch_bytes(int bytes) { return set(scratch_bytes_, bytes); }
  /// Whether a block may loop over several pieces of work. On by default.
  KernelOptions& grid_stride(bool on) { return set(grid_stride_, on); }
  /// The most blocks, which needs grid_stride. 0, the default, is no cap.
  KernelOptions& max_blocks(int blocks) { return set(max_blocks_, blocks); }

  const std::string& name() const { return name_; }
  int team_size() const { return team_size_; }
  int scratch_bytes() const { return scratch_bytes_; }
  bool grid_stride() const { return grid_stride_; }
  int max_blocks() const { return max_blocks_; }

 private:
  template <class T>
  KernelOptions& set(T& field, T value) {
    field = value;
    return *this;
  }

  std::string name_;
  int team_size_ = 0;
  int scratch_bytes_ = 0;
  bool grid_stride_ = true;
  int max_blocks_ = 0;
};

}  // namespace trackgen
