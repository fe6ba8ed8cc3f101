#pragma once

// What describes a volume, and its NanoVDB grid in host memory. This part needs no Kokkos.

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace trackgen {

/// Which voxels have a slot: the listed ones for the `on` kinds, and for the others all 512 of each leaf.
/// The mask kinds are built as the plain ones.
enum class GridKind : std::uint8_t { on_index, on_index_mask, index, index_mask, value };

/// How a volume's file is stored.
enum class Compression : std::uint8_t { none, zip };

/// world = matrix * index + translation. The matrix is row-major.
struct Transform {
  std::array<double, 9> matrix{1, 0, 0, 0, 1, 0, 0, 0, 1};
  std::array<double, 3> translation{};

  static Transform uniform(double voxel_size, std::array<double, 3> translation = {}) {
    return {{voxel_size, 0, 0, 0, voxel_size, 0, 0, 0, voxel_size}, translation};
  }
};

namespace detail {

inline constexpr std::uint64_t max_grid_bytes = std::uint64_t{16} << 30U;

struct alignas(32) GridBlock {
  unsigned char bytes[32];
};

using Voxel = std::array<std::int32_t, 3>;

// An OnIndex or Index grid, whose every offset and slot is known to be in range.
struct HostGrid {
  std::vector<GridBlock> blocks;
  GridKind kind = GridKind::on_index;
};

// The functions below throw std::invalid_argument, which starts with `call`.

std::array<double, 9> checked_inverse(const char* call, const Transform& transform);

HostGrid build_grid(const char* call, const std::vector<Voxel>& voxels, const Transform& transform, GridKind kind);

}  // namespace detail
}  // namespace trackgen
