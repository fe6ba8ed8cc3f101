#include "cars.hpp"
#include "module.hpp"

#include <trackgen/detail/core/check.hpp>
#include <trackgen/vehicle/batched.hpp>

#include <nanobind/stl/pair.h>

namespace trackgen::python {

Vehicle vehicle_with(const std::map<std::string, float>& parameters) {
  Vehicle vehicle;
  for (const auto& [key, value] : parameters) set_parameter(vehicle, key, value);
  return vehicle;
}

void bind_cars(nb::module_& module) {
  module.def("vehicle_parameters", [](const std::map<std::string, float>& changed) {
    Vehicle vehicle = vehicle_with(changed);
    std::vector<std::pair<std::string, float>> values;
    for (const auto& parameter : detail::parameters_of(vehicle)) values.emplace_back(parameter.name, *parameter.member);
    return values;
  });
  module.def("integrate", [](const Device& device, int model, const std::map<std::string, float>& changed,
                             const ViewOf<CarState>& states, const ViewOf<const CarInput>& inputs, float dt,
                             const ViewOf<const float>& friction, const ViewOf<const Surface>& surfaces) {
    device.run([&](const auto& exec) {
      ops::integrate(exec, static_cast<VehicleModel>(model), vehicle_with(changed), states, inputs, dt, {}, friction,
                     surfaces);
    });
  });
}

}  // namespace trackgen::python
