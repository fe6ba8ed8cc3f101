#pragma once

// The single-track models. docs/cars.md has their equations and source.

#include <trackgen/core/lanes.hpp>
#include <trackgen/detail/query/incline.hpp>
#include <trackgen/query/shapes.hpp>
#include <trackgen/query/surface.hpp>
#include <trackgen/vehicle/vehicle.hpp>

namespace trackgen {
namespace detail {
inline namespace TRACKGEN_ISA {

// A car's equations of motion, with what is the same at each stage worked out once. Param is Real or float.
template <class Real, class Param>
class SingleTrack {
  using State = BasicCarState<Real>;

 public:
  KOKKOS_FORCEINLINE_FUNCTION SingleTrack(VehicleModel model, const BasicVehicle<Param>& vehicle, Real friction)
      : per_wheelbase_(1.0F / (vehicle.lf + vehicle.lr)),
        per_inertia_(vehicle.m / vehicle.inertia),
        friction_(friction),
        car_(vehicle),
        model_(model) {}

  // Level ground gives the same bytes with this call as without it.
  KOKKOS_FORCEINLINE_FUNCTION void stand_on(const BasicGround<Real>& ground) {
    ground_ = ground;
    upright_ = 1.0F / sqrt(1.0F + squared_length(ground.slope));
    is_sloped_ = true;
  }

  // Classical Runge-Kutta.
  KOKKOS_FORCEINLINE_FUNCTION State step(const State& from, const BasicCarInput<Real>& input, float dt) const {
    State stage = from;
    State sum;
    TRACKGEN_GPU_UNROLL(1)
    for (int k = 0; k < 4; ++k) {
      const State rates = rates_at(stage, input);
      const float weight = k == 0 || k == 3 ? 1 : 2;
      const float ahead = k < 2 ? dt / 2 : dt;
      for_each_member(
          [&](Real& next, Real& total, const Real& start, const Real& rate) TRACKGEN_INLINE_LAMBDA {
            total = total + weight * rate;
            next = start + ahead * rate;
          },
          stage, sum, from, rates);
    }
    for_each_member([&](Real& total, const Real& start) TRACKGEN_INLINE_LAMBDA { total = start + dt / 6 * total; }, sum,
                    from);
    sum.heading = wrap_angle(sum.heading);
    return sum;
  }

 private:
  // An input does not push a value outwards at or beyond its bound.
  KOKKOS_FORCEINLINE_FUNCTION static Real limited(Real input, Real least, Real most, Real value, Real low, Real high) {
    return min(max(input, select(value <= low, Real(0.0F), least)), select(value >= high, Real(0.0F), most));
  }

  KOKKOS_FORCEINLINE_FUNCTION State rates_at(const State& now, const BasicCarInput<Real>& input) const {
    State rate;
    rate.steering = limited(input.steering_rate, car_.sv_min, car_.sv_max, now.steering, car_.s_min, car_.s_max);
    const Real by_power = car_.a_max * car_.v_switch / max(now.speed, Real(car_.v_switch));
    rate.speed = limited(input.acceleration, -car_.a_max, by_power, now.speed, car_.v_min, car_.v_max);

    const bool is_kinematic = model_ == VehicleModel::kinematic;
    const auto slips = now.speed >= car_.v_kinematic;
    BasicVec2<Real> travel = direction(is_kinematic ? now.heading : select(slips, now.heading + now.slip, now.heading));
    BasicVec2<Real> pitch{1.0F, 0.0F};  // its cosine and sine
    Real lean = 0.0F;                   // the sine of the roll, positive with the left side higher
    Real load = gravity;                // on the tyres, for each unit of mass
    if (is_sloped_) {
      const auto rise = seen_along(travel, ground_.slope);
      pitch = (1.0F / sqrt(1.0F + rise.x * rise.x)) * BasicVec2<Real>{1.0F, rise.x};
      lean = rise.y * upright_;
      const Real turning = now.speed * ground_.dip * (pitch.x * pitch.x) * upright_ - now.yaw_rate * rise.y * pitch.x;
      // The car never quite leaves the ground.
      load = max(ground_.gravity * upright_ + now.speed * turning, 0.1F * ground_.gravity);
    }
    // The rest of the grip is kept for cornering.
    if (model_ == VehicleModel::saturating) rate.speed = min(max(rate.speed, -0.95F * grip(load)), 0.95F * grip(load));

    if (is_kinematic) {
      rate.heading = now.speed * tangent(now.steering) * per_wheelbase_;
    } else {
      slide(now, load, rate);
      if (is_sloped_)
        rate.slip = rate.slip - (ground_.gravity * lean * pitch.x / max(now.speed, Real(car_.v_kinematic)) + 0.0F);
      if (any_lane(!slips)) roll(now, !slips, travel, rate);
    }
    if (is_sloped_) {
      rate.speed = limited(rate.speed - (ground_.gravity * pitch.y + 0.0F), -FLT_MAX, FLT_MAX, now.speed, car_.v_min,
                           car_.v_max);
      rate.heading = rate.heading / upright_;
      travel = pitch.x * travel;
    }
    rate.x = now.speed * travel.x;
    rate.y = now.speed * travel.y;
    return rate;
  }

  KOKKOS_FORCEINLINE_FUNCTION Real grip(Real load) const { return car_.mu * load * friction_; }

  KOKKOS_FORCEINLINE_FUNCTION static Real tangent(Real angle) { return tangent_of(clamp(angle, -1.57F, 1.57F)); }

  KOKKOS_FORCEINLINE_FUNCTION void slide(const State& now, Real load, State& rate) const {
    const Real per_speed = 1.0F / max(now.speed, Real(car_.v_kinematic));
    const Real curvature = now.yaw_rate * per_speed;
    // Each axle's force, as a share of mu times its load.
    Real front = car_.c_sf * (now.steering - now.slip - car_.lf * curvature);
    Real rear = car_.c_sr * (car_.lr * curvature - now.slip);
    Real shift = rate.speed * car_.h;
    if (model_ == VehicleModel::saturating) {
      const Real used = rate.speed / grip(load);
      const Real per_square = 1.0F / (friction_ * friction_ * (1.0F - used * used));
      front = front / sqrt(1.0F + front * front * per_square);
      rear = rear / sqrt(1.0F + rear * rear * per_square);
      shift = min(max(shift, -load * car_.lf), load * car_.lr);
    }
    front = front * (car_.mu * per_wheelbase_) * (load * car_.lr - shift);
    rear = rear * (car_.mu * per_wheelbase_) * (load * car_.lf + shift);
    rate.heading = now.yaw_rate;
    rate.yaw_rate = (car_.lf * front - car_.lr * rear) * per_inertia_;
    rate.slip = (front + rear) * per_speed - now.yaw_rate;
  }

  // At a crawl and in reverse the tyres' equations are unstable, so the car rolls about its centre of mass.
  template <class Where>
  KOKKOS_FORCEINLINE_FUNCTION void roll(const State& now, Where where, BasicVec2<Real>& travel, State& rate) const {
    const Real turn = tangent(now.steering);
    const Real aside = turn * (car_.lr * per_wheelbase_);
    const Real square = 1.0F / (1.0F + aside * aside);
    const Real cosine = sqrt(square);
    const Real turn_rate = (1.0F + turn * turn) * rate.steering;
    const Real slip_rate = turn_rate * (car_.lr * per_wheelbase_) * square;
    const auto slip = direction(now.slip);
    travel = select(where, cosine * BasicVec2<Real>{travel.x - aside * travel.y, travel.y + aside * travel.x}, travel);
    rate.heading = select(where, now.speed * turn * cosine * per_wheelbase_, rate.heading);
    rate.slip = select(where, slip_rate, rate.slip);
    const Real spin = (rate.speed * turn + now.speed * turn_rate) * slip.x - now.speed * turn * slip_rate * slip.y;
    rate.yaw_rate = select(where, spin * per_wheelbase_, rate.yaw_rate);
  }

  Param per_wheelbase_;
  Param per_inertia_;
  Real friction_;
  BasicGround<Real> ground_;
  Real upright_ = 1.0F;  // the z of the ground's normal
  const BasicVehicle<Param>& car_;
  VehicleModel model_;
  bool is_sloped_ = false;
};

}  // namespace TRACKGEN_ISA
}  // namespace detail

inline namespace TRACKGEN_ISA {

/// The state after dt seconds, with its heading in [-pi, pi]. Param is Real or float. Only the saturating model feels
/// the road's `friction`, which is positive. The arguments are taken on trust.
template <class Real, class Param>
KOKKOS_FORCEINLINE_FUNCTION BasicCarState<Real> integrate(VehicleModel model, const BasicVehicle<Param>& vehicle,
                                                          const BasicCarState<Real>& state,
                                                          const BasicCarInput<Real>& input, float dt,
                                                          decltype(Real() + Real()) friction = 1.0F) {
  return detail::SingleTrack<Real, Param>(model, vehicle, friction).step(state, input, dt);
}

/// The same on ground that is not level. x, y and the heading stay in plan view, and the speed is along the ground.
template <class Real, class Param>
KOKKOS_FORCEINLINE_FUNCTION BasicCarState<Real> integrate(VehicleModel model, const BasicVehicle<Param>& vehicle,
                                                          const BasicCarState<Real>& state,
                                                          const BasicCarInput<Real>& input, float dt,
                                                          decltype(Real() + Real()) friction,
                                                          const BasicGround<Real>& ground) {
  detail::SingleTrack<Real, Param> equations(model, vehicle, friction);
  equations.stand_on(ground);
  return equations.step(state, input, dt);
}

/// The ground that a surface is, without its dip. Its normal may have any length, and a flagged one is level.
KOKKOS_FORCEINLINE_FUNCTION Ground ground_of(const Surface& surface) {
  const Vec3 up = surface.normal;
  if (!detail::is_usable(Vec2{up.x, up.y}) || !detail::within(up.z, detail::greatest_length)) return {};
  const float least = detail::max(0.01F * detail::length(Vec2{up.x, up.y}), 1e-20F);
  return {(-1 / detail::max(up.z, least)) * Vec2{up.x, up.y}};
}

/// The centre of mass.
template <class Real, class Param>
KOKKOS_FORCEINLINE_FUNCTION BasicVec2<Real> center_of(VehicleModel model, const BasicVehicle<Param>& vehicle,
                                                      const BasicCarState<Real>& state) {
  const BasicVec2<Real> point{state.x, state.y};
  return model == VehicleModel::kinematic ? point + Real(vehicle.lr) * detail::direction(state.heading) : point;
}

/// The car's box, about its centre of mass.
KOKKOS_FORCEINLINE_FUNCTION Box body_of(VehicleModel model, const Vehicle& vehicle, const CarState& state) {
  return {{center_of(model, vehicle, state), state.heading}, vehicle.length, vehicle.width};
}

/// A car that stands with its centre of mass at this pose.
KOKKOS_FORCEINLINE_FUNCTION CarState at_rest(VehicleModel model, const Vehicle& vehicle, Pose pose) {
  const float lever = model == VehicleModel::kinematic ? vehicle.lr : 0;
  const Vec2 point = pose.position - lever * detail::facing(pose.heading);
  return {point.x, point.y, 0, 0, pose.heading};
}

}  // namespace TRACKGEN_ISA
}  // namespace trackgen
