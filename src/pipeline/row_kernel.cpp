#include <trackgen/detail/pipeline/fused_kernel.hpp>
#include <trackgen/pipeline/external.hpp>

namespace trackgen::detail {

template <class ExecSpace>
std::unique_ptr<TrackKernel<ExecSpace>> make_row_kernel(const ExecSpace& exec, const std::string& name,
                                                        const Settings& settings, int max_envs, EnvArrays inputs,
                                                        const CenterlineArrays& lines) {
  if (lines.right.given) {
    // Only the bounds: the values come with each row.
    inputs.half_width.values.given = true;
    inputs.half_width.bounds = lines.left.bounds;
  }
  return std::make_unique<FusedKernel<ExecSpace, RowSource>>(exec, name, MakeTrack(RowSource(lines), settings, inputs),
                                                             max_envs);
}

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type
#define TRACKGEN_INSTANTIATE(Space)                                                                                    \
  template std::unique_ptr<TrackKernel<Space>> make_row_kernel(const Space&, const std::string&, const Settings&, int, \
                                                               EnvArrays, const CenterlineArrays&);
// NOLINTEND(bugprone-macro-parentheses)
TRACKGEN_FOR_EACH_SPACE(TRACKGEN_INSTANTIATE)

}  // namespace trackgen::detail
