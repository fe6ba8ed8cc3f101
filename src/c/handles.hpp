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

// Either may be null.
inline Settings settings_from(const char* preset, const char* toml) {
  Settings settings = default_settings();
  if (preset != nullptr && *preset != '\0') apply_preset(settings, preset);
  if (toml != nullptr) apply_toml(settings, toml);
  return settings;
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

}  // namespace trackgen::c

struct TrackgenPipeline {
  trackgen::c::AnyPipeline any;
};

struct TrackgenBatch {
  trackgen::c::AnyBatch any;
};
