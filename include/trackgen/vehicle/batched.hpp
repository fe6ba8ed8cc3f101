#pragma once

#include <trackgen/core/mask.hpp>
#include <trackgen/vehicle/single_track.hpp>

namespace trackgen::ops {

/// Takes `states` on by dt seconds. A state becomes NaN if it or its input is not finite, and no other is affected.
/// `friction` has a value for each car, and is 1 if it is left out. So has `surfaces`, without which the ground is
/// level. The mask is of cars.
template <class ExecSpace>
void integrate(const ExecSpace& exec, VehicleModel model, const Vehicle& vehicle, const ViewOf<CarState>& states,
               const ViewOf<const CarInput>& inputs, float dt, const EnvMask& mask = {},
               const ViewOf<const float>& friction = {}, const ViewOf<const Surface>& surfaces = {});

/// The same with a vehicle for each env, which has an equal run of the cars. The mask may also be of envs. The cars of
/// a vehicle that is out of range become NaN.
template <class ExecSpace>
void integrate_each(const ExecSpace& exec, VehicleModel model, const ViewOf<const Vehicle>& vehicles,
                    const ViewOf<CarState>& states, const ViewOf<const CarInput>& inputs, float dt,
                    const EnvMask& mask = {}, const ViewOf<const float>& friction = {},
                    const ViewOf<const Surface>& surfaces = {});

}  // namespace trackgen::ops
