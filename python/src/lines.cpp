#include "module.hpp"
#include "tracks.hpp"

namespace trackgen::python {
namespace {

Arrays lines_of(const Tracks& tracks) {
  if (!tracks.lines) return {};
  return tracks.lines->run([&](const auto& exec, const auto& lines) {
    return line_arrays(tracks.batch.device(), lines.points, lines.speeds, lines.results,
                       tracks.batch.on(exec).stride());
  });
}

Tracks with_lines(const Tracks& tracks, const Settings& settings) {
  const Device& device = tracks.batch.device();
  const Held<RacingLines> solver(
      device, [&](const auto& exec) { return RacingLines(exec, tracks.batch.on(exec), line_options(settings)); });
  generate_in_slices(device, tracks.size(), {}, [&](const EnvMask& mask) {
    solver.run([&](const auto& exec, const auto& lines) { lines.update(exec, mask); });
  });
  Tracks result{tracks.batch, tracks.from, allocate_lines(tracks.batch)};
  result.from.line_settings = settings;
  result.lines->run([&](const auto& exec, const auto& to) {
    using Memory = MemoryOf<decltype(exec)>;
    const auto copy = [&](const auto& mine, const auto& theirs) {
      detail::copy_bytes<Memory, Memory>(exec, mine.data(), theirs.data(), mine.size() * sizeof *mine.data());
    };
    copy(to.points, solver.on(exec).points());
    copy(to.speeds, solver.on(exec).speeds());
    copy(to.results, solver.on(exec).results());
  });
  return result;
}

}  // namespace

Held<LinesOn> allocate_lines(const Held<BatchOn>& batch) {
  return {batch.device(), [&](const auto& exec) {
            const auto filled = [&](std::size_t size, auto value) {
              return detail::filled_view<MemoryOf<decltype(exec)>>(exec, "trackgen::lines", size, value);
            };
            const std::size_t points = batch.on(exec).center().size();
            return LinesOn<std::decay_t<decltype(exec)>>{filled(points, Vec2{NAN, NAN}), filled(points, NAN),
                                                         filled(batch.on(exec).num_envs(), LineResult{})};
          }};
}

void copy_lines(const Held<LinesOn>& to, const Held<LinesOn>& from) {
  const auto bytes_of = [](const Held<LinesOn>& held) {
    return held.run([&](const auto& /*exec*/, const auto& lines) {
      const auto whole = [&](const auto& view) {
        return Elements(held.device(), view, {static_cast<std::int64_t>(view.size())}, true)
            .template whole<std::int32_t>();
      };
      return std::array{whole(lines.points), whole(lines.speeds), whole(lines.results)};
    });
  };
  const auto targets = bytes_of(to);
  const auto sources = bytes_of(from);
  for (std::size_t k = 0; k < targets.size(); ++k) assign(targets[k], sources[k]);
}

void bind_lines(nb::module_& module) {
  module.def("with_lines", &with_lines);
  module.def("lines_of", &lines_of);
  module.def("explain_line", [](std::int32_t status) { return explain(static_cast<LineStatus>(status)); });
}

}  // namespace trackgen::python
