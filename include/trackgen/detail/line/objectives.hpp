#pragma once

// What one station adds to each of the two problems: its share of the cost, and limits that must stay positive.

#include <trackgen/detail/line/stations.hpp>

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

template <class P>
struct ScaledCar {
  P per_braking;
  P drive_share;  // the acceleration over the braking
  P top_square;
};

// How a station's limits act on Newton's step.
template <class P>
struct Barriers {
  struct Spring {
    P stiffness;
    P force;
  };

  const LineStation<P>& station;
  P weight;

  KOKKOS_FORCEINLINE_FUNCTION Spring of(int k, P value) const {
    const P per_slack = 1.0F / station.slack[k];
    return {station.price[k] * per_slack, (weight - station.price[k] * (value - station.slack[k])) * per_slack};
  }

  template <int Width>
  KOKKOS_FORCEINLINE_FUNCTION auto adding_to(Equations<P, Width>& equations) const {
    return [this, &equations](int k, const auto& limit) TRACKGEN_INLINE_LAMBDA {
      const Spring spring = of(k, limit.value);
      equations.hold(limit, spring.stiffness);
      equations.pull(limit, spring.force);
    };
  }
};

template <int Here, int Width, class P, class Shape, class Visit>
KOKKOS_FORCEINLINE_FUNCTION void for_each_border(const LineStation<P>& station, const Shape& shape, Visit visit) {
  const auto turns_left = shape.curvature.value > 0.0F;
  const P outer = shape.inset - shape.bulge;
  visit(0, term_of<Here, Width>(station.offset - station.lowest, P(1.0F)) +
               select(turns_left, outer, shape.inset) * shape.curvature);
  visit(1, term_of<Here, Width>(station.highest - station.offset, P(-1.0F)) +
               -select(turns_left, shape.inset, outer) * shape.curvature);
}

// The unknowns are the offsets.
template <class P>
class LeastCurvature {
 public:
  static constexpr int width = 3;
  static constexpr int step = 1;
  static constexpr int here = 1;
  static constexpr int limits = 2;

  KOKKOS_FORCEINLINE_FUNCTION LeastCurvature(const LineStations<P>& stations, const ScaledCar<P>& /*car*/, int i)
      : station_(stations[i]), shape_(stations, i) {}

  KOKKOS_FORCEINLINE_FUNCTION void add_to(Equations<P, width>& equations, const Barriers<P>& barriers,
                                          P caution) const {
    const auto run = shape_.run_in + shape_.run_out;
    const P k = shape_.true_curvature;
    // The cost is the square of the curvature times the root of the run. These are its slopes, over that root.
    const auto residual = joined(k, shape_.curvature, (0.5F * k / run.value) * run);
    equations.hold(residual, run.value);
    equations.pull(residual, -k * run.value);
    equations.hold(shape_.swerve, k * k * shape_.per_run_out * (1.0F + caution));
    for_each_border<here, width>(station_, shape_, barriers.adding_to(equations));
  }

  KOKKOS_FORCEINLINE_FUNCTION P skew() const { return shape_.skew; }

  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void for_each_limit(Visit visit) const {
    for_each_border<here, width>(station_, shape_, visit);
  }

 private:
  const LineStation<P>& station_;
  LineShape<P, width, 0, here, 2> shape_;
};

// The unknowns are the three offsets, with the squared speeds of the ways in and out between them. Staggered so, both
// accelerations are centred on the station.
template <class P>
class LeastTime {
 public:
  static constexpr int width = 5;
  static constexpr int step = 2;
  static constexpr int here = 2;
  static constexpr int limits = 5;

  KOKKOS_FORCEINLINE_FUNCTION LeastTime(const LineStations<P>& stations, const ScaledCar<P>& car, int i)
      : station_(stations[i]), car_(car), shape_(stations, i), next_square_(stations[i + 1].square) {
    const auto run = shape_.run_in + shape_.run_out;
    const P per_run = 1.0F / run.value;
    const P per_square = car.per_braking * per_run;
    const P along = (next_square_ - station_.square) * per_square;
    along_ = joined(along, term_of<1, width>(along, -per_square) + term_of<3, width>(along, per_square),
                    (-along * per_run) * run);
    const P half = 0.5F;
    aside_ = (term_of<1, width>(half * station_.square, half) + term_of<3, width>(half * next_square_, half)) *
             shape_.curvature.chained(shape_.true_curvature, 1.0F);
  }

  // The time for the way out, with the convex parts of its Hessian.
  KOKKOS_FORCEINLINE_FUNCTION void add_to(Equations<P, width>& equations, const Barriers<P>& barriers,
                                          P caution) const {
    const auto square = term_of<3, width>(next_square_, P(1.0F));
    const P per_square = 1.0F / next_square_;
    const P slowness = sqrt(per_square);
    const P gain = shape_.run_out.value * slowness * per_square;
    equations.pull(square, 0.5F * gain);
    equations.hold(square, 0.75F * gain * per_square);
    equations.pull(shape_.run_out, -slowness);
    for_each_border<here, width>(station_, shape_, barriers.adding_to(equations));
    barriers.adding_to(equations)(2, below_top());

    // The engine's limit and the tyres' have only two directions between them, so they take two springs and not four.
    const P twice_price = station_.price[4] + station_.price[4];
    equations.hold(shape_.swerve, slowness * (1.0F + caution) * shape_.per_run_out);
    const auto engine = barriers.of(3, car_.drive_share - along_.value);
    const auto tyres = barriers.of(4, spare_grip());
    const P along = along_.value + along_.value;
    const P aside = aside_.value + aside_.value;
    const P across = twice_price + tyres.stiffness * aside * aside;
    const P lean = tyres.stiffness * along / across;
    equations.hold(aside_ + (lean * aside) * along_, across);
    equations.hold(along_, engine.stiffness + twice_price * (1.0F + lean * along));
    equations.pull(along_, -(engine.force + along * tyres.force));
    equations.pull(aside_, -aside * tyres.force);
  }

  KOKKOS_FORCEINLINE_FUNCTION P skew() const { return shape_.skew; }

  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void for_each_limit(Visit visit) const {
    for_each_border<here, width>(station_, shape_, visit);
    visit(2, below_top());
    visit(3, along_.chained(car_.drive_share - along_.value, -1.0F));
    visit(4, joined(spare_grip(), (-2.0F * along_.value) * along_, (-2.0F * aside_.value) * aside_));
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION auto below_top() const {
    return term_of<1, width>(car_.top_square - station_.square, P(-1.0F));
  }
  KOKKOS_FORCEINLINE_FUNCTION P spare_grip() const {
    return 1.0F - (along_.value * along_.value + aside_.value * aside_.value);
  }

  const LineStation<P>& station_;
  const ScaledCar<P>& car_;
  LineShape<P, width, 0, here, 4> shape_;
  P next_square_;
  // The shares of the grip that are used.
  Term<P, width, 0b11111U> along_;
  Term<P, width, 0b11111U> aside_;
};

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
