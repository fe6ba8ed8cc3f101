#include <trackgen/vehicle/batched.hpp>

#include "arguments.hpp"

using namespace trackgen;
using namespace trackgen::c;

int trackgen_vehicle_init(TrackgenVehicle* vehicle) {
  return guarded([&] { required(vehicle, "vehicle") = same_as<TrackgenVehicle>(Vehicle{}); });
}

int trackgen_vehicle_set(TrackgenVehicle* vehicle, const char* name, float value) {
  return guarded([&] {
    auto changed = same_as<Vehicle>(required(vehicle, "vehicle"));
    set_parameter(changed, &required(name, "name"), value);
    *vehicle = same_as<TrackgenVehicle>(changed);
  });
}

int trackgen_integrate(std::int32_t where, std::int32_t model, const TrackgenVehicle* vehicle, std::int32_t count,
                       TrackgenCarState* states, const TrackgenCarInput* inputs, const float* friction, float dt) {
  return trackgen_integrate_on(where, model, vehicle, count, states, inputs, friction, nullptr, dt);
}

int trackgen_integrate_on(std::int32_t where, std::int32_t model, const TrackgenVehicle* vehicle, std::int32_t count,
                          TrackgenCarState* states, const TrackgenCarInput* inputs, const float* friction,
                          const TrackgenSurface* surfaces, float dt) {
  const detail::Check check(surfaces != nullptr ? "trackgen_integrate_on" : "trackgen_integrate");
  const auto on = [&](auto exec) {
    const Arguments<decltype(exec)> a{exec, check, 1, static_cast<std::size_t>(count)};
    ops::integrate(exec, static_cast<VehicleModel>(model), vehicle != nullptr ? same_as<Vehicle>(*vehicle) : Vehicle{},
                   a.template per_car<CarState>(states, "states"), a.template per_car<CarInput>(inputs, "inputs"), dt,
                   {}, a.template optional<float>(friction, "friction", count),
                   a.template optional<Surface>(surfaces, "surfaces", count));
    exec.fence();
  };
  return with_kokkos([&] {
    check.between("where", where, TRACKGEN_HOST, TRACKGEN_DEVICE);
    check.between("count", count, 0, INT32_MAX);
    if (where == TRACKGEN_HOST) return on(Host());
    on(Device());
  });
}
