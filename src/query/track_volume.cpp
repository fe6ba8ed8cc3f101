#include <trackgen/detail/core/text.hpp>
#include <trackgen/exec/launch.hpp>
#include <trackgen/query/track_volume.hpp>

#include "query/border_distance.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

// A square of voxels in one layer, numbered in units of its side.
struct Patch {
  static constexpr int side = 16;
  int x;
  int y;
};

struct MeasurePatch {
  Row<const Vec2> left;
  Row<const Vec2> right;
  bool crosses;
  float voxel_size;
  const Patch* patches;
  float* distances;

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& /*one_thread*/, Arena /*arena*/, int index) const {
    using P = typename Team::Pack;
    constexpr int side = Patch::side;
    const Lattice lattice{{0, 0}, {voxel_size, voxel_size}};
    const Vec2 first{static_cast<float>(patches[index].x * side), static_cast<float>(patches[index].y * side)};
    const DistanceTile<P, side, side> tile(left, right, lattice, first);
    const Span<float> out(distances + static_cast<std::size_t>(index) * side * side, side * side);
    for (int k = 0; k < side * side; k += Lanes<P>::count) store(out, k, tile.at(k % side, k / side));
    for (int y = 0; crosses && y < side; ++y) {
      for (int x = 0; x < side; ++x)
        ignore_other_branch(left, right, lattice.at(first.x + static_cast<float>(x), first.y + static_cast<float>(y)),
                            out[y * side + x]);
    }
  }
};

}  // namespace TRACKGEN_ISA

namespace {

constexpr double max_voxels = 1 << 28;

int count_layers(const Check& check, const std::vector<Vec2>& left, const std::vector<Vec2>& right,
                 const BandOptions& options) {
  check.number("voxel_size", options.voxel_size(), 1e-9F, 1e9F);
  check.number("band", options.band(), 0, 1e9F);
  check.number("height", options.height(), 0, 1e9F);
  check.finite("the friction on the road", options.friction_on_road());
  check.finite("the friction off the road", options.friction_off_road());

  const double size = options.voxel_size();
  const double band = options.band() + size;
  double area = M_PI * band * band;
  double farthest = 0;
  for (std::size_t i = 0; i < left.size(); ++i) {
    const std::size_t next = (i + 1) % left.size();
    area +=
        (length(left[i] - right[i]) + 2 * band) * (length(left[next] - left[i]) + length(right[next] - right[i])) / 2;
    farthest = std::max<double>({farthest, length(left[i]), length(right[i])});
  }
  const double layers = std::ceil(options.height() / size - 1e-4) + 1;
  if (const double voxels = area / (size * size) * layers; voxels > max_voxels)
    check.fail("the band would have about " + shortest(std::round(voxels)) + " voxels", "at most 2^28");
  if ((farthest + band) / size > 1 << 23) check.fail("the road reaches beyond 2^23 voxels", "a larger voxel_size");
  return static_cast<int>(layers);
}

// All that meet the box around a piece of the road, grown by the band.
std::vector<Patch> patches_near(const std::vector<Vec2>& left, const std::vector<Vec2>& right,
                                const BandOptions& options) {
  const auto patch_of = [&](double x) { return static_cast<int>(std::floor(x / options.voxel_size() / Patch::side)); };
  const double reach = options.band() + options.voxel_size();
  std::set<std::pair<int, int>> found;
  for (std::size_t i = 0; i < left.size(); ++i) {
    const std::size_t next = (i + 1) % left.size();
    const auto xs = std::minmax({left[i].x, left[next].x, right[i].x, right[next].x});
    const auto ys = std::minmax({left[i].y, left[next].y, right[i].y, right[next].y});
    for (int x = patch_of(xs.first - reach); x <= patch_of(xs.second + reach); ++x) {
      for (int y = patch_of(ys.first - reach); y <= patch_of(ys.second + reach); ++y) found.emplace(x, y);
    }
  }
  std::vector<Patch> patches;
  patches.reserve(found.size());
  for (const auto& patch : found) patches.push_back({patch.first, patch.second});
  return patches;
}

}  // namespace

HostBand bake_band(const Check& check, const std::vector<Vec2>& left, const std::vector<Vec2>& right, bool crosses,
                   const BandOptions& options) {
  const int layers = count_layers(check, left, right, options);
  const std::vector<Patch> patches = patches_near(left, right, options);
  constexpr int area = Patch::side * Patch::side;
  std::vector<float> distances(patches.size() * area);
  const Kokkos::DefaultHostExecutionSpace host;
  const auto count = static_cast<int>(left.size());
  detail::each_env(host, check.call(), static_cast<int>(patches.size()),
                   MeasurePatch{{left.data(), count},
                                {right.data(), count},
                                crosses,
                                options.voxel_size(),
                                patches.data(),
                                distances.data()});
  host.fence();

  const auto for_each_voxel = [&](auto visit) {
    for (std::size_t k = 0; k < distances.size(); ++k) {
      const Patch patch = patches[k / area];
      const auto inside = static_cast<int>(k % area);
      for (int z = 0; z < layers && distances[k] >= -options.band(); ++z)
        visit(patch.x * Patch::side + inside % Patch::side, patch.y * Patch::side + inside / Patch::side, z,
              distances[k]);
    }
  };
  std::vector<Voxel> voxels;
  for_each_voxel([&](int x, int y, int z, float /*distance*/) { voxels.push_back({x, y, z}); });
  if (voxels.empty()) check.fail("no voxel lies within the band", "a smaller voxel_size");
  HostBand band{build_grid(check.call(), voxels, Transform::uniform(options.voxel_size()), GridKind::on_index),
                std::vector<float>(voxels.size()), std::vector<float>(voxels.size())};
  const auto accessor = reinterpret_cast<const IndexGrid*>(band.grid.blocks.data())->getAccessor();
  for_each_voxel([&](int x, int y, int z, float distance) {
    const std::uint64_t slot = accessor.getValue(nanovdb::Coord(x, y, z)) - 1;
    band.distance[slot] = distance;
    band.friction[slot] = distance >= 0 ? options.friction_on_road() : options.friction_off_road();
  });
  return band;
}

}  // namespace trackgen::detail
