#include <trackgen/detail/track/batch_parameters.hpp>

namespace trackgen::detail {

std::vector<ParameterValue> Parameterized::of_env(const BatchParameters<Kokkos::HostSpace>& batch, int env) {
  const ParameterRows all = rows(batch);
  std::vector<ParameterValue> own;
  for (int slot = 0; slot < all.count; ++slot) {
    if (const float value = all.slot(slot)[env]; !std::isnan(value)) own.push_back({batch.parameter_key(slot), value});
  }
  return own;
}

void Parameterized::put(const char* call, const BatchParameters<Kokkos::HostSpace>& batch, int env,
                        const std::vector<ParameterValue>& parameters) {
  for (const ParameterValue& parameter : parameters) slot_for(call, batch, parameter.key);
  const ParameterRows all = rows(batch);
  for (int slot = 0; slot < all.count; ++slot) all.slot(slot)[env] = NAN;
  for (const ParameterValue& parameter : parameters)
    all.slot(slot_for(call, batch, parameter.key))[env] = parameter.value;
}

}  // namespace trackgen::detail
