#pragma once

// Whether gates make a valid course, and the path that shows it. Generation and import both use this.

#include <trackgen/detail/core/random.hpp>
#include <trackgen/detail/exec/team.hpp>
#include <trackgen/detail/gates/geometry.hpp>

namespace trackgen::detail {

struct FlightRules {
  float arena;  // the side of a square around the origin
  float min_spacing;
  float drone_radius;
  float min_radius;
};

inline namespace TRACKGEN_ISA {

KOKKOS_FORCEINLINE_FUNCTION PlacedGate placed(const Gate& gate) {
  return {gate, axes_of(gate.orientation), length(outer_half(gate))};
}

// Whether no axis separates the boxes around two frames. They may touch.
KOKKOS_INLINE_FUNCTION bool frames_overlap(const PlacedGate& a, const PlacedGate& b) {
  const Vec3 apart = b.position - a.position;
  const auto axis = [](const Axes& axes, int k) { return k == 0 ? axes.forward : k == 1 ? axes.left : axes.up; };
  TRACKGEN_GPU_UNROLL(1)
  for (int k = 0; k < 15; ++k) {
    const Vec3 normal = k < 3   ? axis(a.axes, k)
                        : k < 6 ? axis(b.axes, k - 3)
                                : cross(axis(a.axes, k / 3 - 2), axis(b.axes, k % 3));
    if (dot(normal, normal) > 1e-4F && abs(dot(normal, apart)) >= 0.99999F * (a.axes.extent(outer_half(a), normal) +
                                                                              b.axes.extent(outer_half(b), normal)))
      return false;
  }
  return true;
}

enum class GateFault : std::uint8_t { none, under_floor, outside_arena, too_close, overlaps };

// Of gate i by itself, with the next one, and with any later one.
KOKKOS_FORCEINLINE_FUNCTION GateFault fault_of(Span<PlacedGate> gates, int count, int i, const FlightRules& rules) {
  const PlacedGate& gate = gates[i];
  if (gate.position.z < 0.99999F * gate.axes.extent(opening_half(gate), {0, 0, 1})) return GateFault::under_floor;
  if (max(abs(gate.position.x) + gate.axes.extent(outer_half(gate), {1, 0, 0}),
          abs(gate.position.y) + gate.axes.extent(outer_half(gate), {0, 1, 0})) > rules.arena / 2)
    return GateFault::outside_arena;
  if (length(gates[i + 1 < count ? i + 1 : 0].position - gate.position) < 0.99999F * rules.min_spacing)
    return GateFault::too_close;
  TRACKGEN_GPU_UNROLL(1)
  for (int j = i + 1; j < count; ++j) {
    const Vec3 apart = gates[j].position - gate.position;
    const float reach = gate.reach + gates[j].reach;
    if (dot(apart, apart) < reach * reach && frames_overlap(gate, gates[j])) return GateFault::overlaps;
  }
  return GateFault::none;
}

// The path through one gate and on to the next. It goes through each gate on a straight, so a leg can be proven, and
// tried in other shapes, without regard to the others. Its segments fill the lanes. On a GPU its loops stay rolled, or
// its arrays would take all registers.
template <class P>
class Leg {
  static constexpr int points = path_points_per_gate;
  static constexpr int lanes = Lanes<P>::count;

 public:
  KOKKOS_FORCEINLINE_FUNCTION Leg(Span<PlacedGate> gates, int count, int from, const FlightRules& rules)
      : gates_(gates), count_(count), from_(from), rules_(rules) {}

  // Tries up to this many shapes, and returns whether one can be flown. If none can, it has the first.
  KOKKOS_FUNCTION bool plan(int shapes, std::uint32_t seed) {
    RandomStream random(seed, 6007, from_);
    TRACKGEN_GPU_UNROLL(1)
    for (int shape = 0;; ++shape) {
      lay(shape < shapes ? shape : 0, random);
      if (shape == shapes) return false;
      if (is_smooth_and_inside() && clears_frames()) return true;
    }
  }

  // From just past the gate, for k = 0, to just before the next.
  KOKKOS_FORCEINLINE_FUNCTION Vec3 point(int k) const { return {at_[0][k + 1], at_[1][k + 1], at_[2][k + 1]}; }

 private:
  struct Points {
    P x, y, z;

    KOKKOS_FORCEINLINE_FUNCTION friend Points operator-(const Points& a, const Points& b) {
      return {a.x - b.x, a.y - b.y, a.z - b.z};
    }
    KOKKOS_FORCEINLINE_FUNCTION P along(const Points& b) const { return x * b.x + y * b.y + z * b.z; }
  };

  KOKKOS_FORCEINLINE_FUNCTION static Points all(Vec3 v) { return {v.x, v.y, v.z}; }
  KOKKOS_FORCEINLINE_FUNCTION Points at(int k) const {
    return {Lanes<P>::load(at_[0] + k + 1), Lanes<P>::load(at_[1] + k + 1), Lanes<P>::load(at_[2] + k + 1)};
  }

  // Half of the straight. It is long enough for any turn that is allowed at its ends.
  KOKKOS_FORCEINLINE_FUNCTION Vec3 run_through(const PlacedGate& gate) const {
    return max(0.27F * rules_.min_radius, 0.05F * gate.reach) * gate.axes.forward;
  }

  // A Hermite cubic. Later shapes have other tangents and a bulge, ever more freely.
  KOKKOS_FORCEINLINE_FUNCTION void lay(int shape, RandomStream& random) {
    const PlacedGate& a = gates_[from_];
    const PlacedGate& b = gates_[from_ + 1 < count_ ? from_ + 1 : 0];
    const Vec3 start = a.position + run_through(a);
    const Vec3 end = b.position - run_through(b);
    const float chord = max(length(end - start), 1e-6F * a.reach);
    const float freedom = min(0.35F + 0.06F * static_cast<float>(shape), 1.0F);
    const float size = max(chord, 5 * freedom * rules_.min_radius);
    const auto tangent = [&](Vec3 forward) TRACKGEN_INLINE_LAMBDA {
      const float share = 2 / (1 + max(dot(forward, end - start) / chord, 0.0F));
      return (shape == 0 ? share * chord : share * size * random.between(1 - 0.75F * freedom, 1 + freedom)) * forward;
    };
    const Vec3 out = tangent(a.axes.forward);
    const Vec3 in = tangent(b.axes.forward);
    Vec3 bulge{0, 0, 0};
    if (shape > 0) {
      // Apart, since compilers differ in the order in which they take two operands.
      const Vec3 way{random.symmetric(), random.symmetric(), random.between(-0.3F, 0.6F)};
      bulge = (freedom * random.uniform() * size) * way;
    }
    const auto lay_axis = [&](float* row, float Vec3::*axis) TRACKGEN_INLINE_LAMBDA {
      TRACKGEN_GPU_UNROLL(1)
      for (int k = 0; k < points; k += lanes) {
        const P t = lane_index<P>(k) * (1.0F / (points - 1));
        const P rest = 1.0F - t;
        const P both = t * rest;
        const P eased = t * t * (3.0F - 2.0F * t);
        store({row + 1, points}, k,
              start.*axis + eased * (end.*axis - start.*axis) +
                  both * (rest * out.*axis - t * in.*axis + 16.0F * both * bulge.*axis));
      }
      // The neighbouring legs have just these values.
      row[0] = (a.position - run_through(a)).*axis;
      row[points] = end.*axis;
      row[points + 1] = (b.position + run_through(b)).*axis;
    };
    lay_axis(at_[0], &Vec3::x);
    lay_axis(at_[1], &Vec3::y);
    lay_axis(at_[2], &Vec3::z);
  }

  // With room for rounding.
  KOKKOS_FORCEINLINE_FUNCTION float radius() const {
    const Vec3 gate = gates_[from_].position;
    return 1.001F * rules_.drone_radius + 2e-6F * (abs(gate.x) + abs(gate.y) + abs(gate.z) + gates_[from_].reach);
  }

  KOKKOS_FORCEINLINE_FUNCTION bool is_smooth_and_inside() const {
    constexpr float sharpest = 0.2674F;  // the tangent of half a turn of just under 30 degrees
    const float wall = rules_.arena / 2 - radius();
    float taken[points + 1];  // of a segment by the turn at one end, in radii
    float runs[points];
    taken[0] = sharpest;
    bool fails = false;
    TRACKGEN_GPU_UNROLL(1)
    for (int k = 0; k < points; k += lanes) {
      const Points here = at(k);
      const Points in = here - at(k - 1);
      const Points out = at(k + 1) - here;
      const P run = sqrt(in.along(in));
      const P both = run * sqrt(out.along(out));
      const Points normal{in.y * out.z - in.z * out.y, in.z * out.x - in.x * out.z, in.x * out.y - in.y * out.x};
      const P sine = sqrt(normal.along(normal));
      const P cosine = in.along(out);
      const P half_turn = sine / max(both + cosine, max(1e-3F * both, P(1e-30F)));
      fails = fails || any_lane(cosine <= 0.0F || half_turn > sharpest || here.z < radius() ||
                                max(abs(here.x), abs(here.y)) > wall);
      store({taken + 1, points}, k, half_turn);
      store({runs, points}, k, run);
    }
    TRACKGEN_GPU_UNROLL(1)
    for (int k = 0; k < points && !fails; k += lanes)
      fails = any_lane(Lanes<P>::load(runs + k) <
                       rules_.min_radius * (Lanes<P>::load(taken + k) + Lanes<P>::load(taken + k + 1)));
    return !fails;
  }

  KOKKOS_FORCEINLINE_FUNCTION bool clears_frames() const {
    const auto extreme = [&](auto op, const float* row) TRACKGEN_INLINE_LAMBDA {
      P found = row[0];
      TRACKGEN_GPU_UNROLL(1)
      for (int k = 0; k < points; k += lanes) found = decltype(op)::join(found, Lanes<P>::load(row + k + 1));
      return decltype(op)::join_lanes(found);
    };
    const Vec3 low{extreme(Min{}, at_[0]), extreme(Min{}, at_[1]), extreme(Min{}, at_[2])};
    const Vec3 high{extreme(Max{}, at_[0]), extreme(Max{}, at_[1]), extreme(Max{}, at_[2])};
    const float margin = radius();
    TRACKGEN_GPU_UNROLL(1)
    for (int i = 0; i < count_; ++i) {
      const Vec3 center = gates_[i].position;
      const Vec3 gap =
          center - Vec3{clamp(center.x, low.x, high.x), clamp(center.y, low.y, high.y), clamp(center.z, low.z, high.z)};
      const float reach = gates_[i].reach + margin;
      if (dot(gap, gap) <= reach * reach && !clears(gates_[i], i == from_, margin)) return false;
    }
    return true;
  }

  // What a segment has within reach of the frame's two faces must lie well inside the opening, or well beyond one of
  // its sides. Only the first segment may cross the opening, and only its own gate's.
  KOKKOS_FORCEINLINE_FUNCTION bool clears(const PlacedGate& gate, bool is_own, float margin) const {
    const Vec3 outer = outer_half(gate) + Vec3{margin, margin, margin};
    const Vec3 inner = opening_half(gate) - Vec3{0, margin, margin};
    const auto local = [&](int k) TRACKGEN_INLINE_LAMBDA {
      const Points offset = at(k) - all(gate.position);
      return Points{offset.along(all(gate.axes.forward)), offset.along(all(gate.axes.left)),
                    offset.along(all(gate.axes.up))};
    };
    TRACKGEN_GPU_UNROLL(1)
    for (int k = 0; k < points; k += lanes) {
      const Points from = local(k - 1);
      const Points to = local(k);
      const Points way = to - from;
      const P per_x = 1.0F / select(abs(way.x) > 1e-12F, way.x, P(1e-12F));
      const P t[] = {clamp((-outer.x - from.x) * per_x, 0, 1), clamp((outer.x - from.x) * per_x, 0, 1)};
      const P y[] = {from.y + t[0] * way.y, from.y + t[1] * way.y};
      const P z[] = {from.z + t[0] * way.z, from.z + t[1] * way.z};
      const auto is_inside = max(abs(y[0]), abs(y[1])) <= inner.y && max(abs(z[0]), abs(z[1])) <= inner.z;
      const auto is_beyond = min(from.x, to.x) > outer.x || max(from.x, to.x) < -outer.x || min(y[0], y[1]) > outer.y ||
                             max(y[0], y[1]) < -outer.y || min(z[0], z[1]) > outer.z || max(z[0], z[1]) < -outer.z;
      const auto keeps_side = min(from.x, to.x) > 1e-3F * outer.x || max(from.x, to.x) < -1e-3F * outer.x;
      const auto passes = lane_index<P>(k) < (is_own ? 1.0F : 0.0F);
      if (any_lane(!(is_beyond || (is_inside && (keeps_side || passes))))) return false;
    }
    return true;
  }

  Span<PlacedGate> gates_;
  int count_;
  int from_;
  const FlightRules& rules_;
  float at_[3][points + 2] = {};  // x, y and z of the points from -1 to `points`
};

// Writes a leg's share of the path, which begins halfway along the last one. Returns whether the leg can be flown.
template <class P>
KOKKOS_FUNCTION bool plan_leg(Span<PlacedGate> gates, int count, int from, const FlightRules& rules, int shapes,
                              std::uint32_t seed, Span<Vec3> path) {
  constexpr int points = path_points_per_gate;
  Leg<P> leg(gates, count, from, rules);
  const bool can_be_flown = leg.plan(shapes, seed);
  TRACKGEN_GPU_UNROLL(1)
  for (int k = 0; k < points; ++k) {
    const int i = from * points + points / 2 + k;
    path[i < count * points ? i : i - count * points] = leg.point(k);
  }
  return can_be_flown;
}

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
