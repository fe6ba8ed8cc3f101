#include "ground.hpp"

namespace trackgen::detail::exchange::mesh {
namespace {

// Calls visit(x, y, fragment) with the part of a triangle in each texel.
template <class Visit>
void for_each_texel(const HeightGrid& ground, const Triangle& triangle, Visit visit) {
  const auto texel = [&](double offset, int nodes) {
    return static_cast<int>(std::clamp(offset / ground.resolution, 0.0, nodes - 2.0));
  };
  const Fragment whole(triangle);
  const auto [low, high] = whole.bounds();
  for (int y = texel(low.y - ground.origin.y, ground.rows); y <= texel(high.y - ground.origin.y, ground.rows); ++y) {
    const Fragment row = whole.left_of(ground.node(0, y), {1, 0}).left_of(ground.node(0, y + 1), {-1, 0});
    if (row.empty()) continue;
    const int last = texel(row.bounds().hi.x - ground.origin.x, ground.columns);
    for (int x = texel(row.bounds().lo.x - ground.origin.x, ground.columns); x <= last; ++x)
      visit(x, y, row.left_of(ground.node(x, y), {0, -1}).left_of(ground.node(x + 1, y), {0, 1}));
  }
}

struct Gaps {
  double least = HUGE_VAL;
  double greatest = -HUGE_VAL;
};

// How far a fragment is above its texel. Both are planar on each side of the diagonal, so the corners tell.
Gaps gaps_over(const HeightGrid& ground, int x, int y, const Fragment& fragment) {
  Gaps gaps;
  const double first = ground.at(x, y);
  const double last = ground.at(x + 1, y + 1);
  for (const double way : {-1.0, 1.0}) {
    const double aside = way > 0 ? ground.at(x, y + 1) : ground.at(x + 1, y);
    for (const Point corner : fragment.left_of(ground.node(x, y), {way, way})) {
      const Xy at = (corner.plan - ground.node(x, y)) / ground.resolution;
      const double gap =
          corner.z - (first + std::max(at.x, at.y) * (aside - first) + std::min(at.x, at.y) * (last - aside));
      gaps = {std::min(gaps.least, gap), std::max(gaps.greatest, gap)};
    }
  }
  return gaps;
}

}  // namespace

void keep_under(HeightGrid& ground, const Road& road, double allowance) {
  for (std::size_t face = 0; face < road.part().faces.size(); ++face) {
    const Triangle triangle = road.triangle(face);
    const double top = std::max({triangle.corners[0].z, triangle.corners[1].z, triangle.corners[2].z});
    for_each_texel(ground, triangle, [&](int x, int y, const Fragment& fragment) {
      const auto excess = [&] { return -gaps_over(ground, x, y, fragment).least - allowance; };
      if (excess() <= 0) return;
      // A node that belongs to a higher stretch comes down first, or the other three would make a pit.
      for (int k = 0; k < 4; ++k) {
        const double limit = std::max(top, triangle.height_at(ground.node(x + k % 2, y + k / 2))) + allowance;
        if (float& node = ground.at(x + k % 2, y + k / 2); node > limit) node = static_cast<float>(limit);
      }
      const auto rest = static_cast<float>(std::max(excess(), 0.0));
      for (int k = 0; k < 4; ++k) ground.at(x + k % 2, y + k / 2) -= rest;
    });
  }
}

double greatest_gap(const HeightGrid& ground, const Triangle& triangle) {
  double gap = -HUGE_VAL;
  for_each_texel(ground, triangle, [&](int x, int y, const Fragment& fragment) {
    gap = std::max(gap, gaps_over(ground, x, y, fragment).greatest);
  });
  return gap;
}

std::vector<std::uint8_t> paved_shares(const HeightGrid& ground, const Road& road, double within) {
  const auto pitch = static_cast<std::size_t>(ground.columns - 1);
  std::vector<std::uint8_t> shares(pitch * (ground.rows - 1));
  for (std::size_t face = 0; face < road.part().faces.size(); ++face) {
    for_each_texel(ground, road.triangle(face), [&](int x, int y, const Fragment& fragment) {
      if (gaps_over(ground, x, y, fragment).least > within) return;
      std::uint8_t& share = shares[y * pitch + x];
      const double more = std::ceil(255 * fragment.area() / (ground.resolution * ground.resolution));
      share = static_cast<std::uint8_t>(std::clamp(share + more, 0.0, 255.0));
    });
  }
  return shares;
}

}  // namespace trackgen::detail::exchange::mesh
