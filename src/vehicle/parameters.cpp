#include <trackgen/detail/core/check.hpp>
#include <trackgen/detail/core/text.hpp>
#include <trackgen/vehicle/vehicle.hpp>

namespace trackgen {
namespace {

// nvcc lets a device function call no lambda of the host's.
KOKKOS_INLINE_FUNCTION void list_parameters(Vehicle& vehicle, detail::VehicleParameter* out) {
  detail::for_each_parameter(
      [&](const char* name, float least, float greatest, float& member) {
        *out++ = {name, least, greatest, &member};
      },
      vehicle);
}

}  // namespace

std::array<detail::VehicleParameter, sizeof(Vehicle) / sizeof(float)> detail::parameters_of(Vehicle& vehicle) {
  std::array<VehicleParameter, sizeof(Vehicle) / sizeof(float)> all{};
  list_parameters(vehicle, all.data());
  return all;
}

void detail::check_option(const Check& check, const Vehicle& vehicle) {
  Vehicle copy = vehicle;
  for (const auto& [name, least, greatest, member] : parameters_of(copy)) {
    // Only a failure builds a string.
    if (!is_finite(*member) || *member < least || *member > greatest)
      check.number((std::string("the vehicle's ") + name).c_str(), *member, least, greatest);
  }
}

void detail::check_option(const Check& check, VehicleModel model) {
  check.between("the vehicle's model", static_cast<int>(model), 0, static_cast<int>(VehicleModel::saturating));
}

void set_parameter(Vehicle& vehicle, std::string_view name, float value) {
  const detail::Check check("trackgen::set_parameter");
  const std::string wanted = detail::lower_case(name) == "inertia" ? "i" : detail::lower_case(name);
  std::vector<std::string> names;
  for (const auto& [own, least, greatest, member] : detail::parameters_of(vehicle)) {
    names.emplace_back(own);
    if (detail::lower_case(own) != wanted) continue;
    check.number(own, value, least, greatest);
    *member = value;
    return;
  }
  check.fail("the name is " + detail::quote(name), "one of " + detail::join(names) + detail::suggestion(name, names));
}

}  // namespace trackgen
