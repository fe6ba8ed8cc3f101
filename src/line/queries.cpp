#include <trackgen/line/racing_lines.hpp>

#include "query/query_call.hpp"

namespace trackgen {
namespace detail {
inline namespace TRACKGEN_ISA {

struct LocateOnLine {
  LinesRef lines;
  const Pose* poses;
  const Location* locations;
  LineLocation* out;

  KOKKOS_FUNCTION void operator()(int env, std::size_t car) const {
    out[car] = locate_on_line({lines, env}, poses[car], locations[car]);
  }
};

struct LookAlongLine {
  LinesRef lines;
  const Pose* poses;
  const Location* locations;
  LookAhead ahead;
  float* out;

  KOKKOS_FUNCTION void operator()(int env, std::size_t car) const {
    look_along_line({lines, env}, poses[car], locations[car], ahead, out + car * values_per_line_point * ahead.points);
  }
};

}  // namespace TRACKGEN_ISA
}  // namespace detail

namespace ops {

template <class ExecSpace>
void locate_on_line(const ExecSpace& exec, const LinesRef& lines, const ViewOf<const Pose>& poses,
                    const ViewOf<const Location>& locations, const ViewOf<LineLocation>& out, const EnvMask& mask) {
  const detail::QueryCall<ExecSpace> call(exec, "trackgen::ops::locate_on_line", lines.rows.num_envs, lines.storage,
                                          {"poses", poses}, mask);
  call.required({"locations", locations});
  call.required({"out", out});
  call.launch(exec, {"out", out}, {{"poses", poses}, {"locations", locations}},
              detail::LocateOnLine{lines, poses.data, locations.data, out.data});
}

template <class ExecSpace>
void look_along_line(const ExecSpace& exec, const LinesRef& lines, const ViewOf<const Pose>& poses,
                     const ViewOf<const Location>& locations, LookAhead ahead, const ViewOf<float>& out,
                     const EnvMask& mask) {
  const detail::QueryCall<ExecSpace> call(exec, "trackgen::ops::look_along_line", lines.rows.num_envs, lines.storage,
                                          {"poses", poses}, mask);
  detail::check_option(call.check, ahead);
  call.required({"locations", locations});
  call.required({"out", out}, values_per_line_point * ahead.points);
  call.launch(exec, {"out", out}, {{"poses", poses}, {"locations", locations}},
              detail::LookAlongLine{lines, poses.data, locations.data, ahead, out.data});
}

#define TRACKGEN_INSTANTIATE_LINE_QUERIES(Space)                                                            \
  template void locate_on_line(const Space&, const LinesRef&, const ViewOf<const Pose>&,                    \
                               const ViewOf<const Location>&, const ViewOf<LineLocation>&, const EnvMask&); \
  template void look_along_line(const Space&, const LinesRef&, const ViewOf<const Pose>&,                   \
                                const ViewOf<const Location>&, LookAhead, const ViewOf<float>&, const EnvMask&);
TRACKGEN_FOR_EACH_SPACE(TRACKGEN_INSTANTIATE_LINE_QUERIES)

}  // namespace ops
}  // namespace trackgen
