#pragma once

#include <trackgen/detail/core/call.hpp>
#include <trackgen/detail/query/borders.hpp>

namespace trackgen {
namespace detail {

// A BorderIndex in any memory, as an op's argument.
struct Indexed {
  IndexRows rows;
  ArrayInfo storage;
};

template <class Index>
Indexed indexed(const Index& index) {
  return {Access::inner(index), Access::storage(index)};
}

template <class ExecSpace>
void update_index(const ExecSpace& exec, const Indexed& index, const EnvMask& mask);

}  // namespace detail

/// A batch's borders in short blocks with bounding boxes. Collision with it gives the same bytes as with the batch,
/// but reads only the blocks nearby. An env whose track has changed since its update is scanned in full.
/// Copies share their data, and keep the batch alive.
template <class MemorySpace = Kokkos::DefaultExecutionSpace::memory_space>
class BorderIndex {
 public:
  using memory_space = MemorySpace;

  BorderIndex() = default;

  /// Allocates about as much as the batch has, and indexes the tracks that are in it.
  template <class ExecSpace>
  BorderIndex(const ExecSpace& exec, const TrackBatch<MemorySpace>& tracks) : tracks_(tracks) {
    const detail::Call call(exec, "trackgen::BorderIndex");
    rows_.tracks = detail::TrackRows(tracks);
    const std::size_t envs = tracks.num_envs();
    const auto make = [&](const char* name, std::size_t size, auto zero) {
      return detail::filled_view<MemorySpace>(exec, std::string("trackgen::BorderIndex::") + name, size, zero);
    };
    blocks_ = make("blocks",
                   envs * detail::BorderBlock::count_for(tracks.stride()) * sizeof(detail::BorderBlock) / sizeof(float),
                   0.0F);
    bounds_ = make("bounds",
                   envs * detail::BlockBounds::count_for(tracks.stride()) * sizeof(detail::BlockBounds) / sizeof(float),
                   0.0F);
    stamps_ = make("stamps", envs, std::int64_t{-1});
    rows_.blocks = reinterpret_cast<detail::BorderBlock*>(blocks_.data());
    rows_.bounds = reinterpret_cast<detail::BlockBounds*>(bounds_.data());
    rows_.stamps = stamps_.data();
    update(exec);
  }

  /// For all envs, or those whose mask is positive. It does not allocate or fence.
  template <class ExecSpace>
  void update(const ExecSpace& exec, const EnvMask& mask = {}) const {
    detail::update_index(exec, detail::indexed(*this), mask);
  }

 private:
  friend struct detail::Access;

  KOKKOS_FUNCTION const detail::IndexRows& inner() const { return rows_; }
  detail::ArrayInfo storage() const { return detail::info_of(blocks_); }

  TrackBatch<MemorySpace> tracks_;
  Kokkos::View<float*, MemorySpace> blocks_;
  Kokkos::View<float*, MemorySpace> bounds_;
  Kokkos::View<std::int64_t*, MemorySpace> stamps_;
  detail::IndexRows rows_;
};

}  // namespace trackgen
