#pragma once

#include <trackgen/detail/core/check.hpp>
#include <trackgen/io/config.hpp>
#include <trackgen/trackgen.hpp>

#include "session.hpp"

#include <variant>

namespace trackgen::c {

using Host = Kokkos::DefaultHostExecutionSpace;
using Device = Kokkos::DefaultExecutionSpace;

// The index is TRACKGEN_HOST or TRACKGEN_DEVICE. Without a GPU the two types are one.
using AnyPipeline = std::variant<Pipeline<Host>, Pipeline<Device>>;
using AnyBatch = std::variant<Pipeline<Host>::Batch, Pipeline<Device>::Batch>;
using AnyGates = std::variant<GateBatch<Host::memory_space>, GateBatch<Device::memory_space>>;

// Either may be null.
inline Settings settings_from(const char* preset, const char* toml, Settings settings = default_settings()) {
  if (preset != nullptr && *preset != '\0') apply_preset(settings, preset);
  if (toml != nullptr) apply_toml(settings, toml);
  return settings;
}

template <class Exec>
EnvInputs inputs_from(const char* call, const TrackgenSource& source, int num_envs) {
  const detail::Check check(call);
  check.between("num_inputs", source.num_inputs, 0, max_parameters);
  EnvInputs inputs;
  for (int k = 0; k < source.num_inputs; ++k) {
    const TrackgenInput& input = (&required(source.inputs, "inputs"))[k];
    const std::string key = &required(input.key, "an input's key");
    if (num_envs > 0 && !detail::can_read<Exec>(&required(input.values, "an input's values")))
      check.fail("the values of " + key + " are in other memory", "that in which the tracks are made");
    inputs.parameter(key, Kokkos::View<const float*, typename Exec::memory_space>(input.values, std::max(num_envs, 0)),
                     {input.least, input.greatest});
  }
  return inputs;
}

template <class Exec>
Pipeline<Exec> pipeline_from(const char* call, const Exec& exec, const TrackgenSource& source, int num_envs) {
  return make_pipeline(exec, settings_from(source.preset, source.toml), num_envs,
                       inputs_from<Exec>(call, source, num_envs));
}

template <class Any>
TrackgenParameters parameters_of(const Any& any) {
  static_assert(sizeof(TrackgenParameters::keys) == max_parameters * sizeof(char*));
  TrackgenParameters all{};
  const auto list = [&](const auto& batch) {
    for (; all.count < batch.num_parameters(); ++all.count) {
      all.keys[all.count] = batch.parameter_key(all.count);
      all.values[all.count] = batch.parameter(all.count).data();
    }
  };
  std::visit(list, any);
  return all;
}

// make(exec), as the alternative for `where`.
template <class Any, class Make>
Any make_in(const char* call, int where, Make make) {
  detail::Check(call).between("where", where, TRACKGEN_HOST, TRACKGEN_DEVICE);
  Any made = where == TRACKGEN_HOST ? Any(std::in_place_index<TRACKGEN_HOST>, make(Host()))
                                    : Any(std::in_place_index<TRACKGEN_DEVICE>, make(Device()));
  Host().fence();
  if (where == TRACKGEN_DEVICE) Device().fence();
  return made;
}

// make(exec, source), in the memory of the source.
template <class Any, class Source, class Make>
Any made_from(const Source& source, Make make) {
  Any made = source.index() == TRACKGEN_HOST
                 ? Any(std::in_place_index<TRACKGEN_HOST>, make(Host(), std::get<TRACKGEN_HOST>(source)))
                 : Any(std::in_place_index<TRACKGEN_DEVICE>, make(Device(), std::get<TRACKGEN_DEVICE>(source)));
  Kokkos::fence();
  return made;
}

// The array of a batch that has this code in trackgen.h.
template <class Any>
const void* column_of(const char* call, const Any& any, std::int32_t which) {
  const void* found = nullptr;
  int last_code = 0;
  const auto look = [&](auto column, const auto& view) {
    last_code = std::max(last_code, column.code);
    if (column.code == which) found = view.data();
  };
  std::visit([&](const auto& batch) { detail::for_each_column(look, detail::Access::inner(batch)); }, any);
  detail::Check(call).between("which", which, 0, last_code);
  return found;
}

}  // namespace trackgen::c

struct TrackgenPipeline {
  trackgen::c::AnyPipeline any;
};

struct TrackgenBatch {
  trackgen::c::AnyBatch any;
};

struct TrackgenGates {
  trackgen::c::AnyGates any;
};
