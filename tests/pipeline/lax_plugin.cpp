// A consumer's plugin, compiled with fused multiply-adds and linked ahead of the library. The digest
// test fails if the linker takes any of the built-in generators' or stages' code from here.

#include <trackgen/pipeline/registry.hpp>

#include "generators/polar.hpp"

void add_lax_plugin(trackgen::Registry<Kokkos::DefaultHostExecutionSpace>& registry) {
  registry.add<trackgen::detail::Polar>();
}

trackgen::detail::StageEntry lax_stage() { return trackgen::detail::entry_of<trackgen::detail::LayRoad, true>(); }
