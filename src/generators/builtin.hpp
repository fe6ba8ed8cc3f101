#pragma once

#include <trackgen/pipeline/registry.hpp>

#include "generators/bezier.hpp"
#include "generators/checkpoint.hpp"
#include "generators/circuit.hpp"
#include "generators/hull.hpp"
#include "generators/polar.hpp"
#include "generators/repulsive.hpp"
#include "generators/voronoi.hpp"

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
