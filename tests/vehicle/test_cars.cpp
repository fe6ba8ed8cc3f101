#include <trackgen/vehicle/batched.hpp>

#include "support/draws.hpp"
#include "support/refusals.hpp"
#include "support/spaces.hpp"
#include "support/traps.hpp"

using namespace trackgen;
using namespace trackgen::test;

TEST_CASE("cars in a pack have the bytes of one alone, with a vehicle for each env, and a NaN spoils only its own") {
  constexpr int vehicles_count = 13;
  constexpr int count = 3 * vehicles_count;
  Draws draws(1);
  const auto vehicles = view_of(std::vector<Vehicle>(vehicles_count));
  for (int env = 0; env < vehicles_count; ++env) vehicles(env).lf *= draws.between(0.8F, 1.2F);
  vehicles(4).m = -1;
  const auto friction = draws.view<float>(count, 0.3F, 1.2F);
  const auto inputs = zeros<CarInput>(count);
  const auto mask = view_of(std::vector(count, 1));
  mask(20) = 0;
  for (const VehicleModel model : {VehicleModel::kinematic, VehicleModel::dynamic, VehicleModel::saturating}) {
    const auto states = zeros<CarState>(count);
    const auto expected = zeros<CarState>(count);
    for (int k = 0; k < count; ++k) {
      states(k) = {draws.between(-9, 9),       0,
                   draws.between(-0.5F, 0.5F), draws.between(-2, 6),
                   draws.between(-4, 4),       draws.between(-1, 1),
                   draws.between(-0.1F, 0.1F)};
      inputs(k) = {draws.between(-5, 5), draws.between(-12, 12)};
      expected(k) = k == 20 ? states(k) : integrate(model, vehicles(k / 3), states(k), inputs(k), 0.01F, friction(k));
    }
    states(1).slip = INFINITY;
    inputs(2).acceleration = NAN;
    for (const int k : {1, 2, 12, 13, 14}) expected(k) = {NAN, NAN, NAN, NAN, NAN, NAN, NAN};
    const FloatingPointTraps traps;
    ops::integrate_each(Device(), model, vehicles, states, inputs, 0.01F, mask, friction);
    CHECK((bytes_in(states) == bytes_in(expected)));
  }
}

TEST_CASE("saturating tyres are linear at first, and never give more than the road's friction allows") {
  const Vehicle car;
  const auto after = [&](VehicleModel model, float steering, float friction) {
    CarState state{0, 0, steering, 5};
    for (int k = 0; k < 100; ++k) state = integrate(model, car, state, {}, 0.01F, friction);
    return state;
  };
  CHECK(
      std::abs(after(VehicleModel::saturating, 0.005F, 1).yaw_rate / after(VehicleModel::dynamic, 0.005F, 1).yaw_rate -
               1) < 1e-3F);
  CHECK(5 * after(VehicleModel::dynamic, 0.4F, 0.5F).yaw_rate > 2 * 9.81F);

  Draws draws(2);
  float most_used = 0;
  for (int trial = 0; trial < 2000; ++trial) {
    const float friction = draws.between(0.2F, 1.2F);
    const CarState from{
        0, 0, draws.between(-0.4F, 0.4F), draws.between(2, 7), 0, draws.between(-3, 3), draws.between(-0.5F, 0.5F)};
    const CarState to = integrate(VehicleModel::saturating, car, from, {0, draws.between(-10, 10)}, 1e-3F, friction);
    const float sideways = from.speed * (to.heading + to.slip - from.slip);
    most_used = std::max(most_used, std::hypot(to.speed - from.speed, sideways) / 1e-3F / (car.mu * 9.81F * friction));
  }
  CHECK((most_used > 0.97F && most_used < 1.005F));
}

TEST_CASE("a bad parameter of a vehicle is refused by name") {
  Vehicle vehicle;
  set_parameter(vehicle, "c_SF", 3);
  set_parameter(vehicle, "I", 2);
  CHECK((vehicle.c_sf == 3 && vehicle.inertia == 2));
  check_refused("lf is -1", [&] { set_parameter(vehicle, "lf", -1); });
  check_refused(R"(did you mean "v_max")", [&] { set_parameter(vehicle, "vmax", 1); });
  const auto states = zeros<CarState>(2);
  const auto inputs = zeros<CarInput>(2);
  check_refused("dt is -1", [&] { ops::integrate(Device(), VehicleModel::dynamic, vehicle, states, inputs, -1); });
  check_refused("model is 3",
                [&] { ops::integrate(Device(), static_cast<VehicleModel>(3), vehicle, states, inputs, 1); });
  check_refused("inputs has 1",
                [&] { ops::integrate(Device(), VehicleModel::dynamic, vehicle, states, zeros<CarInput>(1), 1); });
  vehicle.mu = NAN;
  check_refused("the vehicle's mu is nan",
                [&] { ops::integrate(Device(), VehicleModel::dynamic, vehicle, states, inputs, 1); });
}
