#include "generators/builtin.hpp"

#include <trackgen/pipeline/builtin.hpp>

#define TRACKGEN_QUOTE(name) #name
#define TRACKGEN_QUOTE_VALUE(macro) TRACKGEN_QUOTE(macro)

namespace trackgen {
namespace detail {

template <bool OnCpu>
Catalog builtin_catalog() {
  return with_builtin_generators<OnCpu>(builtin_stages<OnCpu>());
}

template Catalog builtin_catalog<true>();
#define TRACKGEN_INSTANTIATE_GENERATORS(Space) template Catalog builtin_catalog<false>();
TRACKGEN_IF_DEVICE(TRACKGEN_INSTANTIATE_GENERATORS)

}  // namespace detail

// Beside the kernels, whose instruction set it names.
BuildInfo build_info() {
  BuildInfo info{TRACKGEN_VERSION,
                 detail::kokkos_version(),
                 {},
                 TRACKGEN_QUOTE_VALUE(TRACKGEN_ISA_NAME),
                 detail::Lanes<detail::HostPack>::count};
#define TRACKGEN_LIST(Space) info.back_ends.emplace_back(Space::name());
  TRACKGEN_FOR_EACH_SPACE(TRACKGEN_LIST)
  return info;
}

}  // namespace trackgen
