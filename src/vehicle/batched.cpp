#include <trackgen/vehicle/batched.hpp>

#include "query/query_call.hpp"
#include "vehicle/car_pack.hpp"

namespace trackgen {
namespace detail {
inline namespace TRACKGEN_ISA {

struct IntegrateCars {
  static constexpr int width = Lanes<HostPack>::count;
  static constexpr int block = width;
  VehicleModel model;
  Vehicle shared;
  const Vehicle* vehicles;  // or null, for the shared one
  CarState* states;
  const CarInput* inputs;
  const float* friction;
  const Surface* surfaces;
  float dt;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(Items items, std::int64_t index) const {
    using Cars = CarPack<HostPack>;
    const std::size_t first = index * width;
    int envs[width] = {};
    std::uint32_t wanted = 0;
    std::uint32_t usable = 0;
    items.for_each<block>(index, [&](int env, std::size_t car) TRACKGEN_INLINE_LAMBDA {
      envs[car - first] = env;
      wanted |= 1U << (car - first);
      if (is_finite(Vec2{inputs[car].steering_rate, inputs[car].acceleration})) usable |= 1U << (car - first);
    });
    Cars cars(usable, [&](int k) TRACKGEN_INLINE_LAMBDA {
      const std::size_t car = first + k;
      return Cars::Car{vehicles != nullptr ? vehicles + envs[k] : &shared,
                       states + car,
                       {inputs[car].steering_rate, inputs[car].acceleration},
                       friction != nullptr ? friction[car] : 1};
    });
    SingleTrack<HostPack, HostPack> equations(model, cars.vehicle, cars.friction);
    if (surfaces != nullptr) equations.stand_on(cars.grounds([&](int k) { return ground_of(surfaces[first + k]); }));
    cars.state = equations.step(cars.state, {cars.controls.x, cars.controls.y}, dt);
    cars.unpack([&](int k, const CarState& state) TRACKGEN_INLINE_LAMBDA {
      if ((wanted >> k & 1) == 0) return;
      states[first + k] = (cars.sound >> k & 1) != 0 ? state : CarState{NAN, NAN, NAN, NAN, NAN, NAN, NAN};
    });
  }
};

}  // namespace TRACKGEN_ISA

template <class ExecSpace>
void integrate_cars(const ExecSpace& exec, const QueryCall<ExecSpace>& call, IntegrateCars kernel,
                    const ViewOf<CarState>& states, const ViewOf<const CarInput>& inputs,
                    const ViewOf<const float>& friction, const ViewOf<const Surface>& surfaces) {
  check_option(call.check, kernel.model);
  call.check.number("dt", kernel.dt, 0, 1e3F);
  call.required({"inputs", inputs});
  call.per_car({"friction", friction});
  call.per_car({"surfaces", surfaces});
  call.launch(exec, {"states", states}, {{"inputs", inputs}, {"friction", friction}, {"surfaces", surfaces}}, kernel);
}

}  // namespace detail

template <class ExecSpace>
void ops::integrate(const ExecSpace& exec, VehicleModel model, const Vehicle& vehicle, const ViewOf<CarState>& states,
                    const ViewOf<const CarInput>& inputs, float dt, const EnvMask& mask,
                    const ViewOf<const float>& friction, const ViewOf<const Surface>& surfaces) {
  const auto cars = static_cast<int>(std::min<std::size_t>(states.size, INT_MAX));
  const detail::QueryCall<ExecSpace> call(exec, "trackgen::ops::integrate", cars, {}, {"states", states}, mask);
  detail::check_option(call.check, vehicle);
  detail::integrate_cars(exec, call,
                         {model, vehicle, nullptr, states.data, inputs.data, friction.data, surfaces.data, dt}, states,
                         inputs, friction, surfaces);
}

template <class ExecSpace>
void ops::integrate_each(const ExecSpace& exec, VehicleModel model, const ViewOf<const Vehicle>& vehicles,
                         const ViewOf<CarState>& states, const ViewOf<const CarInput>& inputs, float dt,
                         const EnvMask& mask, const ViewOf<const float>& friction,
                         const ViewOf<const Surface>& surfaces) {
  const auto envs = static_cast<int>(std::min<std::size_t>(vehicles.size, INT_MAX));
  const detail::QueryCall<ExecSpace> call(exec, "trackgen::ops::integrate_each", envs, {}, {"states", states}, mask);
  call.check.usable({"vehicles", vehicles});
  detail::integrate_cars(exec, call,
                         {model, {}, vehicles.data, states.data, inputs.data, friction.data, surfaces.data, dt}, states,
                         inputs, friction, surfaces);
}

#define TRACKGEN_INSTANTIATE_VEHICLES(Space)                                                                           \
  template void ops::integrate(const Space&, VehicleModel, const Vehicle&, const ViewOf<CarState>&,                    \
                               const ViewOf<const CarInput>&, float, const EnvMask&, const ViewOf<const float>&,       \
                               const ViewOf<const Surface>&);                                                          \
  template void ops::integrate_each(const Space&, VehicleModel, const ViewOf<const Vehicle>&, const ViewOf<CarState>&, \
                                    const ViewOf<const CarInput>&, float, const EnvMask&, const ViewOf<const float>&,  \
                                    const ViewOf<const Surface>&);
TRACKGEN_FOR_EACH_SPACE(TRACKGEN_INSTANTIATE_VEHICLES)

}  // namespace trackgen
