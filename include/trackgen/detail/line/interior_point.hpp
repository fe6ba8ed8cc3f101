#pragma once

// A primal-dual interior-point method. Each limit has a slack and a price, whose product is led down to 0. A slack need
// not yet equal its limit's value, so the start need not be feasible. A lane's bytes do not depend on the other lanes.

#include <trackgen/detail/line/objectives.hpp>
#include <trackgen/detail/line/ring_system.hpp>

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

// The product of slack and price goes from `first` to `last`.
struct BarrierPath {
  float first;
  float last;
  float fall;   // of that product, in a full step
  float slack;  // the least to begin with
  int most_steps;
};

template <class P, class Objective>
class InteriorPoint {
  using System = RingSystem<P, Objective::width, Objective::step>;
  using Mask = decltype(P() < P());
  static constexpr int limits = Objective::limits;
  static constexpr bool has_speeds = Objective::step == 2;

 public:
  KOKKOS_FORCEINLINE_FUNCTION InteriorPoint(const LineStations<P>& stations, const ScaledCar<P>& car)
      : stations_(stations), car_(car) {}

  // Changes only these lanes, and returns those of them that have come to the path's end.
  TRACKGEN_OUT_OF_LINE std::uint32_t follow(BarrierPath path, std::uint32_t lanes, bool is_fresh) {
    barrier_ = path.first;
    caution_ = 0.0F;
    begin(Lanes<P>::mask(lanes), path.slack, is_fresh);
    std::uint32_t busy = lanes;
    std::uint32_t lost = 0;
    for (int steps = 0; steps < path.most_steps && busy != 0; ++steps) {
      const Move move = find_move(factor());
      // Limits that cannot all be met drive a price up without bound.
      lost |= busy & lane_bits(move.stiffest > 1e13F);
      busy &= ~lost;
      take(move, Lanes<P>::mask(busy));
      const P reach = min(move.primal, move.dual);
      const Mask is_at_end = barrier_ <= path.last;
      const Mask fits = move.misfit <= 0.05F && move.primal >= 0.5F;
      busy &= ~lane_bits(is_at_end && fits);
      // Without the Hessian's other parts, the last steps can overshoot and go round in a circle.
      caution_ = select(is_at_end && !fits, min(caution_ * 2.0F + 0.5F, P(64.0F)), caution_);
      barrier_ = max(barrier_ * (1.0F - (1 - path.fall) * reach), P(path.last));
    }
    return lanes & ~busy & ~lost;
  }

 private:
  struct Move {
    P primal;  // the shares of the full step that keep the slacks and the prices positive
    P dual;
    P misfit;  // the most by which a limit is broken
    P stiffest;
  };

  // Places in a station's `work`.
  static constexpr int slack_change = 0;
  static constexpr int price_change = most_limits;
  static constexpr int offset_change = 2 * most_limits;
  static constexpr int square_change = offset_change + 1;
  static constexpr int skew_change = offset_change + 2;

  KOKKOS_FORCEINLINE_FUNCTION void begin(Mask lanes, float least_slack, bool is_fresh) const {
    for (int i = 0; i < stations_.most; ++i) {
      LineStation<P>& station = stations_[i];
      Objective(stations_, car_, i).for_each_limit([&](int k, const auto& limit) TRACKGEN_INLINE_LAMBDA {
        const P slack = max(limit.value, P(least_slack));
        const P price = barrier_ / slack;
        station.slack[k] = is_fresh ? slack : select(lanes, slack, station.slack[k]);
        station.price[k] = is_fresh ? price : select(lanes, max(price, station.price[k]), station.price[k]);
      });
    }
  }

  TRACKGEN_OUT_OF_LINE typename System::Solution factor() const {
    const LineStations<P> stations = stations_;
    const ScaledCar<P> car = car_;
    const P barrier = barrier_;
    const P caution = caution_;
    System system;
    for (int i = 0; i < stations.most; ++i) {
      LineStation<P>& station = stations[i];
      Equations<P, Objective::width> equations;
      Objective(stations, car, i).add_to(equations, {station, barrier}, caution);
      system.add(i, equations, station.work);
      if (any_lane(stations.ends_at(i))) system.close(stations.ends_at(i));
    }
    return system.solution();
  }

  TRACKGEN_OUT_OF_LINE Move find_move(typename System::Solution solution) const {
    const LineStations<P> stations = stations_;
    const ScaledCar<P> car = car_;
    const P barrier = barrier_;
    // The greatest shares of anything that the full step would take away.
    Move worst{0.0F, 0.0F, 0.0F, 0.0F};
    for (int i = stations.most - 1; i >= 0; --i) {
      LineStation<P>& station = stations[i];
      if (any_lane(stations.ends_at(i))) solution.open(stations.ends_at(i));
      solution.go_back(station.work);
      const P sideways = station.work[offset_change] = solution.unknowns[Objective::here];
      // A step moves the line by at most half a width, and at most halves a squared speed.
      Move own{abs(sideways) * 2.0F, 0.0F, 0.0F, 0.0F};
      if constexpr (has_speeds) {
        const P faster = station.work[square_change] = solution.unknowns[1];
        own.primal = max(own.primal, -2.0F * faster / station.square);
      }
      const Objective objective(stations, car, i);
      station.work[skew_change] = objective.skew() - station.skew;
      objective.for_each_limit([&](int k, const auto& limit) TRACKGEN_INLINE_LAMBDA {
        const P slack = station.slack[k];
        const P price = station.price[k];
        const P per_both = 1.0F / (slack * price);
        const P change = station.work[slack_change + k] = limit.change_by(solution.unknowns) + (limit.value - slack);
        const P slack_share = change * price * per_both;
        const P price_share = barrier * per_both - 1.0F - slack_share;
        station.work[price_change + k] = price_share * price;
        own = {max(own.primal, -slack_share), max(own.dual, -price_share), max(own.misfit, -limit.value),
               max(own.stiffest, max(price + station.work[price_change + k], price) * price * per_both)};
      });
      const auto counted = [&](P so_far, P now)
                               TRACKGEN_INLINE_LAMBDA { return select(stations.has(i), max(so_far, now), so_far); };
      worst = {counted(worst.primal, own.primal), counted(worst.dual, own.dual), counted(worst.misfit, own.misfit),
               counted(worst.stiffest, own.stiffest)};
    }
    // One length for the whole lap. To clamp point by point would leave kinks that do not heal.
    const float most = 0.95F;
    return {most / max(worst.primal, P(most)), most / max(worst.dual, P(most)), worst.misfit, worst.stiffest};
  }

  KOKKOS_FORCEINLINE_FUNCTION void take(const Move& move, Mask lanes) const {
    const P heed = move.primal / (1.0F + caution_);
    for (int i = 0; i < stations_.most; ++i) {
      LineStation<P>& station = stations_[i];
      const Mask moves = lanes && stations_.has(i);
      const auto change = [&](P& value, P share, int place) TRACKGEN_INLINE_LAMBDA {
        value = select(moves, value + share * station.work[place], value);
      };
      change(station.offset, move.primal, offset_change);
      change(station.skew, heed, skew_change);
      if constexpr (has_speeds) change(station.square, move.primal, square_change);
      TRACKGEN_UNROLL
      for (int k = 0; k < limits; ++k) {
        change(station.slack[k], move.primal, slack_change + k);
        change(station.price[k], move.dual, price_change + k);
      }
    }
    stations_.wrap();
  }

  const LineStations<P>& stations_;
  const ScaledCar<P>& car_;
  P barrier_ = 0.0F;
  P caution_ = 0.0F;  // stiffens the line, and slows its skew
};

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
