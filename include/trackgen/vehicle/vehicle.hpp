#pragma once

// What describes a car and its motion. Real is a float, or a pack with a car in each lane. Units are SI.

#include <trackgen/detail/core/math.hpp>

#include <array>
#include <cstdint>
#include <string_view>

namespace trackgen {

enum class VehicleModel : std::int32_t {
  kinematic,   ///< no tyre slips; x and y are of the rear axle
  dynamic,     ///< linear tyres; x and y are of the centre of mass
  saturating,  ///< the same, but the tyres' grip has a limit, which the road's friction scales
};

/// The defaults are an F1TENTH car's.
template <class Real>
struct BasicVehicle {
  Real mu = 1.0489F;    ///< the tyres' coefficient of friction
  Real c_sf = 4.718F;   ///< cornering stiffness per unit of load, in front ...
  Real c_sr = 5.4562F;  ///< ... and at the rear
  Real lf = 0.15875F;   ///< from the centre of mass to the front axle, ...
  Real lr = 0.17145F;   ///< ... to the rear axle, ...
  Real h = 0.074F;      ///< ... and to the ground
  Real m = 3.74F;
  Real inertia = 0.04712F;  ///< in yaw
  Real s_min = -0.4189F;    ///< the steering angle
  Real s_max = 0.4189F;
  Real sv_min = -3.2F;  ///< its rate
  Real sv_max = 3.2F;
  Real v_min = -5.0F;
  Real v_max = 20.0F;
  Real a_max = 9.51F;
  Real v_switch = 7.319F;   ///< above this speed, power limits the acceleration
  Real v_kinematic = 0.5F;  ///< below this speed, no tyre slips
  Real length = 0.58F;      ///< of the box, about the centre of mass
  Real width = 0.31F;
};

template <class Real>
struct BasicCarState {
  Real x = 0.0F;
  Real y = 0.0F;
  Real steering = 0.0F;
  Real speed = 0.0F;
  Real heading = 0.0F;
  Real yaw_rate = 0.0F;  ///< The kinematic model leaves these two alone.
  Real slip = 0.0F;      ///< from the heading to the direction of travel
};

/// As asked for, before the car's limits.
template <class Real>
struct BasicCarInput {
  Real steering_rate = 0.0F;
  Real acceleration = 0.0F;
};

/// The road under a car. By default it is level.
template <class Real>
struct BasicGround {
  BasicVec2<Real> slope{0.0F, 0.0F};  ///< the rise for each unit of x and of y
  Real dip = 0.0F;                    ///< how fast the slope grows along the car's way; negative on a crest
  Real gravity = 9.81F;
};

using Ground = BasicGround<float>;
using Vehicle = BasicVehicle<float>;
using CarState = BasicCarState<float>;
using CarInput = BasicCarInput<float>;

/// Sets a parameter by its name in any letter case, where "I" is the inertia. A bad name or value throws
/// std::invalid_argument.
void set_parameter(Vehicle& vehicle, std::string_view name, float value);

namespace detail {

class Check;

void check_option(const Check& check, const Vehicle& vehicle);
void check_option(const Check& check, VehicleModel model);

struct VehicleParameter {
  const char* name;
  float least;
  float greatest;
  float* member;
};

// For the host, whose lambdas nvcc does not let for_each_parameter call.
std::array<VehicleParameter, sizeof(Vehicle) / sizeof(float)> parameters_of(Vehicle& vehicle);

// visit(name, least, greatest, member...) for each parameter, with that member of each of the vehicles.
template <class Visit, class... Vehicles>
KOKKOS_FORCEINLINE_FUNCTION void for_each_parameter(Visit visit, Vehicles&... vehicles) {
  constexpr float tiny = 1e-12F;
  constexpr float huge = 1e10F;
  visit("mu", tiny, huge, vehicles.mu...);
  visit("C_Sf", tiny, huge, vehicles.c_sf...);
  visit("C_Sr", tiny, huge, vehicles.c_sr...);
  visit("lf", tiny, huge, vehicles.lf...);
  visit("lr", tiny, huge, vehicles.lr...);
  visit("h", 0.0F, huge, vehicles.h...);
  visit("m", tiny, huge, vehicles.m...);
  visit("I", tiny, huge, vehicles.inertia...);
  visit("s_min", -1.5F, 0.0F, vehicles.s_min...);
  visit("s_max", 0.0F, 1.5F, vehicles.s_max...);
  visit("sv_min", -huge, 0.0F, vehicles.sv_min...);
  visit("sv_max", 0.0F, huge, vehicles.sv_max...);
  visit("v_min", -huge, 0.0F, vehicles.v_min...);
  visit("v_max", tiny, huge, vehicles.v_max...);
  visit("a_max", tiny, huge, vehicles.a_max...);
  visit("v_switch", tiny, huge, vehicles.v_switch...);
  visit("v_kinematic", tiny, huge, vehicles.v_kinematic...);
  visit("length", 0.0F, 1e8F, vehicles.length...);
  visit("width", 0.0F, 1e8F, vehicles.width...);
}

// visit(member...) for each member of the states.
template <class Visit, class... States>
KOKKOS_FORCEINLINE_FUNCTION void for_each_member(Visit visit, States&... states) {
  visit(states.x...);
  visit(states.y...);
  visit(states.steering...);
  visit(states.speed...);
  visit(states.heading...);
  visit(states.yaw_rate...);
  visit(states.slip...);
}

}  // namespace detail
}  // namespace trackgen
