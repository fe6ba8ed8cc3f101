#include <trackgen/course/builtin.hpp>

#include "generators/builtin.hpp"

#define TRACKGEN_QUOTE(name) #name
#define TRACKGEN_QUOTE_VALUE(macro) TRACKGEN_QUOTE(macro)

namespace trackgen {

template <class ExecSpace>
Registry<ExecSpace> builtin_generators() {
  return detail::builtin_registry<ExecSpace>();
}

Settings default_settings() { return builtin_generators<Kokkos::DefaultHostExecutionSpace>().default_settings(); }

template <class ExecSpace>
Pipeline<ExecSpace> make_pipeline(const ExecSpace& exec, const Settings& settings, int max_envs,
                                  const EnvInputs& inputs) {
  return builtin_generators<ExecSpace>().make_pipeline(exec, settings, max_envs, inputs);
}

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type
#define TRACKGEN_INSTANTIATE(Space)              \
  template Registry<Space> builtin_generators(); \
  template Pipeline<Space> make_pipeline(const Space&, const Settings&, int, const EnvInputs&);
// NOLINTEND(bugprone-macro-parentheses)
TRACKGEN_FOR_EACH_SPACE(TRACKGEN_INSTANTIATE)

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
