#include <trackgen/line/racing_lines.hpp>

#include "arguments.hpp"

using namespace trackgen;
using namespace trackgen::c;

struct TrackgenLines {
  std::variant<RacingLines<Host>, RacingLines<Device>> any;
};

namespace {

template <class Exec, class Use>
void on_lines(const char* call, const RacingLines<Exec>& lines, std::int32_t cars, Use use) {
  const detail::Check check(call);
  check.between("cars", cars, 0, INT32_MAX / std::max(lines.tracks().num_envs(), 1));
  const auto envs = static_cast<std::size_t>(lines.tracks().num_envs());
  const Arguments<Exec> arguments{{}, check, envs, envs * cars};
  use(arguments, lines);
  arguments.exec.fence();
}

// Runs use(arguments, lines) where the lines are.
template <class Use>
int with_lines(const char* call, const TrackgenLines* handle, std::int32_t cars, Use use) {
  return with_kokkos(
      [&] { std::visit([&](const auto& lines) { on_lines(call, lines, cars, use); }, required(handle, "lines").any); });
}

}  // namespace

int trackgen_line_options_init(TrackgenLineOptions* options) {
  return guarded([&] { required(options, "options") = same_as<TrackgenLineOptions>(LineOptions{}); });
}

int trackgen_lines_create(const TrackgenBatch* batch, const TrackgenLineOptions* options, TrackgenLines** lines) {
  return create(lines, "lines", [&] {
    using Any = decltype(TrackgenLines::any);
    const AnyBatch& any = required(batch, "batch").any;
    const LineOptions given = options != nullptr ? same_as<LineOptions>(*options) : LineOptions();
    Any made = any.index() == TRACKGEN_HOST
                   ? Any(std::in_place_index<TRACKGEN_HOST>, Host(), std::get<TRACKGEN_HOST>(any), given)
                   : Any(std::in_place_index<TRACKGEN_DEVICE>, Device(), std::get<TRACKGEN_DEVICE>(any), given);
    const auto update = [](const auto& a, const auto& own) { own.update(a.exec); };
    std::visit([&](const auto& own) { on_lines("trackgen_lines_create", own, 0, update); }, made);
    return made;
  });
}

int trackgen_lines_update(TrackgenLines* lines, const std::int32_t* mask) {
  return with_lines("trackgen_lines_update", lines, 0,
                    [&](const auto& a, const auto& own) { own.update(a.exec, a.mask(mask)); });
}

void trackgen_lines_destroy(TrackgenLines* lines) { destroy(lines); }

int trackgen_lines_arrays(const TrackgenLines* lines, const float** points, const float** speeds,
                          const TrackgenLineResult** results) {
  static_assert(sizeof(TrackgenLineResult) == sizeof(LineResult));
  return with_lines("trackgen_lines_arrays", lines, 0, [&](const auto& /*a*/, const auto& own) {
    if (points != nullptr) *points = reinterpret_cast<const float*>(own.points().data());
    if (speeds != nullptr) *speeds = own.speeds().data();
    if (results != nullptr) *results = reinterpret_cast<const TrackgenLineResult*>(own.results().data());
  });
}

int trackgen_locate_on_line(const TrackgenLines* lines, std::int32_t cars, const TrackgenPose* poses,
                            const TrackgenLocation* locations, TrackgenLineLocation* out, const std::int32_t* mask) {
  return with_lines("trackgen_locate_on_line", lines, cars, [&](const auto& a, const auto& own) {
    ops::locate_on_line(a.exec, own.ref(), a.template per_car<Pose>(poses, "poses"),
                        a.template per_car<Location>(locations, "locations"),
                        a.template per_car<LineLocation>(out, "out"), a.mask(mask));
  });
}

int trackgen_look_along_line(const TrackgenLines* lines, std::int32_t cars, const TrackgenPose* poses,
                             const TrackgenLocation* locations, std::int32_t points, float spacing, float* out,
                             const std::int32_t* mask) {
  return with_lines("trackgen_look_along_line", lines, cars, [&](const auto& a, const auto& own) {
    const std::size_t values = std::size_t{values_per_line_point} * std::max(points, 0);
    ops::look_along_line(a.exec, own.ref(), a.template per_car<Pose>(poses, "poses"),
                         a.template per_car<Location>(locations, "locations"), {points, spacing},
                         a.template per_car<float>(out, "out", values), a.mask(mask));
  });
}
