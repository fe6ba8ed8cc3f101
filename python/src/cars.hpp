#pragma once

#include <trackgen/vehicle/vehicle.hpp>
#include "array.hpp"

namespace trackgen::python {

// The default vehicle, with these changed.
Vehicle vehicle_with(const std::map<std::string, float>& parameters);

}  // namespace trackgen::python
