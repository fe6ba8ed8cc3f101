#include <trackgen/query/distance_field.hpp>

#include "ops/per_env.hpp"
#include "query/border_distance.hpp"

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

struct BakeDistance {
  Rows<const Vec2> left;
  Rows<const Vec2> right;
  const std::int32_t* counts;
  const TrackStatus* status;
  Rows<float> texels;
  FieldFrame* frames;
  int width;
  int height;
  float margin;

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Arena /*arena*/, int env) const {
    using P = typename Team::Pack;
    const int count = left.real(counts, env);
    if (!is_drivable(status[env]) || count < 3) {
      team.single([&] { frames[env] = {{0, 0}, {1, 1}}; });
      return texels.pad(team, env, 0, NAN);
    }
    const Row<const Vec2> one(left.of(env), count);
    const Row<const Vec2> other(right.of(env), count);
    const auto bound = [&](auto op) TRACKGEN_INLINE_LAMBDA {
      using Op = decltype(op);
      return Vec2{reduce_packs(team, op, count, [&](int i) { return Op::join(one.at<P>(i).x, other.at<P>(i).x); }),
                  reduce_packs(team, op, count, [&](int i) { return Op::join(one.at<P>(i).y, other.at<P>(i).y); })};
    };
    const Vec2 lo = bound(Min{});
    const Vec2 size = bound(Max{}) - lo;
    const float rim = margin * max(size.x, size.y);
    const Lattice lattice{
        lo - Vec2{rim, rim},
        {(size.x + 2 * rim) / static_cast<float>(width), (size.y + 2 * rim) / static_cast<float>(height)}};
    team.single([&] { frames[env] = {lattice.origin, lattice.step}; });

    // A tile shares one search among its texels. A GPU's thread keeps its tile in registers.
    constexpr int lanes = Lanes<P>::count;
    constexpr int columns = lanes > 1 ? 16 : 4;
    constexpr int rows = lanes > 1 ? 8 : 4;
    const int across = divide_up(width, columns);
    team.for_each(across * divide_up(height, rows), [&](int index) {
      const int x = index % across * columns;
      const int y = index / across * rows;
      const DistanceTile<P, columns, rows> tile(one, other, lattice,
                                                {static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F});
      for (int row = 0; row < rows; ++row) {
        for (int column = 0; column < columns; column += lanes) {
          if (y + row < height && x + column < width)
            store_before(texels.span(env).from((y + row) * width), x + column, width, tile.at(column, row));
        }
      }
    });
    if (status[env] != TrackStatus::crossing) return;
    team.for_each(width * height, [&](int k) {
      const int y = k / width;
      ignore_other_branch(one, other, lattice.at(static_cast<float>(k % width) + 0.5F, static_cast<float>(y) + 0.5F),
                          texels.span(env)[k]);
    });
  }
};

}  // namespace TRACKGEN_ISA

template <class ExecSpace>
void bake_distance(const ExecSpace& exec, const DistanceJob& job, const Ints& mask) {
  const Call check(exec, "trackgen::DistanceField::bake");
  const TrackRows& rows = job.rows;
  if (rows.num_envs != job.layout.count)
    check.fail("tracks has " + std::to_string(rows.num_envs) + " envs", std::to_string(job.layout.count));
  check.usable({"tracks", job.tracks});
  check.usable({"the field", job.storage});
  check.exactly({"mask", mask}, rows.num_envs);
  const BakeDistance body{{rows.left, rows.stride},
                          {rows.right, rows.stride},
                          rows.count,
                          rows.status,
                          {reinterpret_cast<float*>(job.layout.texels), static_cast<int>(job.layout.elements_at(0))},
                          job.frames,
                          job.layout.size[0],
                          job.layout.size[1],
                          job.margin};
  detail::each_env(exec, check.call(), rows.num_envs, IfActive<BakeDistance>{body, mask.data});
}

#define TRACKGEN_INSTANTIATE_FIELD(Space) template void bake_distance(const Space&, const DistanceJob&, const Ints&);
TRACKGEN_FOR_EACH_SPACE(TRACKGEN_INSTANTIATE_FIELD)

}  // namespace trackgen::detail
