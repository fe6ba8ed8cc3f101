#pragma once

#include <trackgen/detail/env/loop.hpp>

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

// A closed polygon in a caller's own array, with Loop's interface. It has no halo and no padding, so
// indices wrap, and a pack that reaches past the end is stored in part. Point is Vec2 or const Vec2.
template <class Point, bool ZeroIfNotFinite = false>
struct Row {
  Span<Point> points;
  int size;

  KOKKOS_FORCEINLINE_FUNCTION Row(Point* first, int count) : points(first, count), size(count) {}

  template <class P = float>
  KOKKOS_FORCEINLINE_FUNCTION BasicVec2<P> at(int i) const {
    if constexpr (Lanes<P>::count == 1) i = wrap(i);
    const bool inside = Lanes<P>::count == 1 || (i >= 0 && i + Lanes<P>::count <= size);
    const auto point = inside ? Lanes<P>::load_pairs(points.run(i, Lanes<P>::count)) : wrapped<P>(i);
    if constexpr (ZeroIfNotFinite) {
      return {finite_or_zero(point.x), finite_or_zero(point.y)};
    } else {
      return point;
    }
  }

  // For an offset of 0 or 1.
  template <class P>
  KOKKOS_FORCEINLINE_FUNCTION BasicVec2<P> gathered(Span<int> indices, int k, int offset = 0) const {
    const auto point = [&](int lane) TRACKGEN_INLINE_LAMBDA {
      const int i = indices[k + lane] + offset;
      return points[offset > 0 && i == size ? 0 : i];
    };
    return {Lanes<P>::make([&](int lane) TRACKGEN_INLINE_LAMBDA { return point(lane).x; }),
            Lanes<P>::make([&](int lane) TRACKGEN_INLINE_LAMBDA { return point(lane).y; })};
  }

  template <class P = float>
  KOKKOS_FORCEINLINE_FUNCTION BasicVec2<P> edge(int i) const {
    return at<P>(i + 1) - at<P>(i);
  }

  template <class P>
  KOKKOS_FORCEINLINE_FUNCTION void set(int i, BasicVec2<P> pack) const {
    if (i + Lanes<P>::count <= size) return Lanes<P>::store_pairs(points.run(i, Lanes<P>::count), pack);
    if constexpr (Lanes<P>::count > 1) {
      constexpr int width = Lanes<P>::count;
      constexpr std::make_integer_sequence<int, width> lanes;
      const int floats = 2 * (size - i);
      const Span<float> rest(&points[i].x, floats);
      store_before(rest, 0, floats, Lanes<P>::template zip<0>(pack.x, pack.y, lanes));
      store_before(rest, width, floats, Lanes<P>::template zip<width / 2>(pack.x, pack.y, lanes));
    }
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION int wrap(int i) const {
    while (i < 0) i += size;
    while (i >= size) i -= size;
    return i;
  }

  template <class P>
  KOKKOS_FORCEINLINE_FUNCTION BasicVec2<P> wrapped(int i) const {
    if (i < 1 || i + Lanes<P>::count != size + 1) return wrapped_anyhow<P>(i);
    const auto before = Lanes<P>::load_pairs(points.run(i - 1, Lanes<P>::count));
    return {shift_in(before.x, points[0].x), shift_in(before.y, points[0].y)};
  }

  template <class P>
  KOKKOS_FUNCTION BasicVec2<P> wrapped_anyhow(int i) const {
    i = wrap(i);
    Vec2 lanes[Lanes<P>::count];
    for (Vec2& lane : lanes) {
      lane = points[i];
      i = i + 1 < size ? i + 1 : 0;
    }
    return Lanes<P>::load_pairs(lanes);
  }
};

template <class Team, class Point>
KOKKOS_FORCEINLINE_FUNCTION void close(const Team& /*team*/, Row<Point> /*row*/) {}

template <class Team, class In, class Out>
KOKKOS_FORCEINLINE_FUNCTION void copy(const Team& team, In from, Out to) {
  fill_packs(team, to, [&](int i) TRACKGEN_INLINE_LAMBDA { return from.template at<typename Team::Pack>(i); });
}

// How many points have both coordinates finite. Raises no floating-point exception.
template <class Team>
KOKKOS_FUNCTION int count_finite(const Team& team, Row<const Vec2> row) {
  using P = typename Team::Pack;
  return reduce_packs(team, Sum{}, row.size, [&](int i) TRACKGEN_INLINE_LAMBDA {
    const auto point = row.at<P>(i);
    return count_lanes(finite_lanes(point.x) && finite_lanes(point.y) && lanes_before<P>(i, row.size));
  });
}

// Copies those points, in order, to a row of their number.
template <class Team>
KOKKOS_FUNCTION void compact_finite(const Team& team, Row<const Vec2> row, Row<Vec2> kept) {
  if (kept.size == row.size) {
    copy(team, row, kept);
  } else {
    team.scan(
        row.size, [&](int i) TRACKGEN_INLINE_LAMBDA { return is_finite(row.points[i]) ? 1 : 0; },
        [&](int i, int so_far) TRACKGEN_INLINE_LAMBDA {
          if (is_finite(row.points[i])) kept.points[so_far - 1] = row.points[i];
        });
  }
}

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
