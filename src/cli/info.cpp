#include "commands.hpp"
#include "files.hpp"
#include "shapes.hpp"

#include <iostream>

namespace trackgen::cli {
namespace {

// A file's text must not act on the terminal.
std::string indented(const std::string& text) {
  std::string shown;
  for (const char c : text.substr(0, text.find_last_not_of('\n') + 1)) {
    shown += c == '\n' ? "\n          " : std::string(1, c >= ' ' && c <= '~' ? c : '?');
  }
  return shown;
}

}  // namespace

ExitStatus run(const InfoOptions& options) {
  require_different(options.gallery, options.file);
  TrackReader reader = detail::open_track_file(options.file);
  Outputs outputs(std::nullopt, options.gallery, unless_forced(Replace::same_format, options.force), Settings(),
                  reader.num_tracks());
  ShapeSummary shapes(reader.num_tracks());
  while (const auto track = reader.next()) {
    outputs.add(*track);
    shapes.add(*track);
  }
  outputs.commit();

  if (options.json) {
    outputs.summary().print_json({{"shape", Summary::Json{shapes.to_json()}},
                                  {"format_version", std::int64_t{reader.format_version()}},
                                  {"trackgen_version", reader.trackgen_version()},
                                  {"config", reader.config()}});
    return done;
  }
  std::cout << "format    version " << reader.format_version() << ", from trackgen "
            << indented(reader.trackgen_version()) << '\n'
            << "config    " << indented(reader.config()) << '\n';
  if (!reader.line_config().empty()) std::cout << "          " << indented(reader.line_config()) << '\n';
  outputs.summary().print(std::cout);
  shapes.print(std::cout);
  outputs.print_paths();
  return done;
}

}  // namespace trackgen::cli
