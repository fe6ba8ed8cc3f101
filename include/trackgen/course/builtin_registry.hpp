#pragma once

#include <trackgen/generators/bezier.hpp>
#include <trackgen/generators/checkpoint.hpp>
#include <trackgen/generators/circuit.hpp>
#include <trackgen/generators/hull.hpp>
#include <trackgen/generators/polar.hpp>
#include <trackgen/generators/repulsive.hpp>
#include <trackgen/generators/voronoi.hpp>
#include <trackgen/pipeline/registry.hpp>

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

template <class Generator>
struct GeneratorTag {
  using type = Generator;
};

// visit(GeneratorTag<G>{}) for each built-in generator G.
template <class Visit>
void for_each_builtin_generator(Visit visit) {
  visit(GeneratorTag<Bezier>{});
  visit(GeneratorTag<Hull>{});
  visit(GeneratorTag<Polar>{});
  visit(GeneratorTag<Voronoi>{});
  visit(GeneratorTag<Checkpoint>{});
  visit(GeneratorTag<Circuit>{});
  visit(GeneratorTag<Repulsive>{});
}

template <class ExecSpace, class Mapping = QueueMapping<ExecSpace>>
Registry<ExecSpace> builtin_registry(Mapping mapping = {}) {
  Registry<ExecSpace> registry;
  for_each_builtin_generator([&](auto tag) { registry.template add<typename decltype(tag)::type>(mapping); });
  return registry;
}

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
