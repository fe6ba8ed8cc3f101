#pragma once

#include <trackgen/detail/track/track_rows.hpp>

#include "ops/per_env.hpp"

namespace trackgen::detail {

// Copies tracks from a pool to a batch of the same stride, channels and parameters.
class PoolCopy {
 public:
  PoolCopy() = default;

  PoolCopy(const TrackRows& pool, const TrackRows& batch, ParameterRows pool_parameters, ParameterRows parameters)
      : pool_count_(pool.count),
        pool_channels_(pool.channels),
        pool_points_(pool.points()),
        pool_parameters_(pool_parameters),
        parameters_(parameters) {
    if (pool.num_envs == 0) return;
    for_each_column(
        [&](auto column, auto* to, const auto* from) {
          if (size_ == most_columns) throw std::logic_error("trackgen: a batch has more columns than a pool copies");
          columns_[size_++] = {reinterpret_cast<char*>(to), reinterpret_cast<const char*>(from), sizeof *to,
                               decltype(column)::group == Group::points};
        },
        batch, pool);
  }

  KOKKOS_FORCEINLINE_FUNCTION bool has_pool() const { return size_ > 0; }

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void copy(const Team& team, int track, const TrackRows& batch, int env) const {
    // Past the longer of the old and the new track, both rows are NaN.
    const int points = max(read_shared(team, batch.count[env]), pool_count_[track]);
    const auto copy_row = [&](Column column) TRACKGEN_INLINE_LAMBDA {
      const int row = column.bytes * (column.of_points ? batch.stride : 1);
      char* const to = column.to + elements(env, row);
      const char* const from = column.from + elements(track, row);
      if (!column.of_points) return team.for_each(row, [=](int i) { to[i] = from[i]; });
      team.for_each(points * column.bytes / 4, [=](int i) TRACKGEN_INLINE_LAMBDA {
        reinterpret_cast<float*>(to)[i] = reinterpret_cast<const float*>(from)[i];
      });
    };
    TRACKGEN_GPU_UNROLL(1)
    for (int k = 0; k < size_; ++k) copy_row(columns_[k]);
    TRACKGEN_GPU_UNROLL(1)
    for (int k = 0; k < batch.num_channels; ++k)
      copy_row({reinterpret_cast<char*>(batch.channel(k)),
                reinterpret_cast<const char*>(pool_channels_ + k * pool_points_), sizeof(float), true});
    team.for_each(parameters_.count, [&](int k) { parameters_.slot(k)[env] = pool_parameters_.slot(k)[track]; });
  }

 private:
  static constexpr int most_columns = 20;

  struct Column {
    char* to;
    const char* from;
    int bytes;       // of an element
    bool of_points;  // whose elements are made of floats
  };

  const std::int32_t* pool_count_ = nullptr;
  const float* pool_channels_ = nullptr;
  std::size_t pool_points_ = 0;
  ParameterRows pool_parameters_;
  ParameterRows parameters_;
  int size_ = 0;
  Column columns_[most_columns] = {};
};

}  // namespace trackgen::detail
