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

template <class Reader>
ExitStatus describe_file(const InfoOptions& options, Reader& reader) {
  constexpr bool has_tracks = std::is_same_v<Reader, TrackReader>;
  Outputs outputs(std::nullopt, options.gallery, unless_forced(Replace::same_format, options.force), Settings(),
                  detail::entries_in(reader), detail::kind_of(reader));
  ShapeSummary shapes(detail::entries_in(reader));
  while (const auto entry = reader.next()) {
    outputs.add(*entry);
    if constexpr (has_tracks) shapes.add(*entry);
  }
  outputs.commit();

  if (options.json) {
    outputs.summary().print_json({{"shape", Summary::Json{shapes.to_json()}},
                                  {"format", std::string(detail::kind_of(reader).format)},
                                  {"format_version", std::int64_t{reader.format_version()}},
                                  {"trackgen_version", reader.trackgen_version()},
                                  {"config", reader.config()}});
    return done;
  }
  std::cout << "format    " << (has_tracks ? "" : "gate courses, ") << "version " << reader.format_version()
            << ", from trackgen " << indented(reader.trackgen_version()) << '\n'
            << "config    " << indented(reader.config()) << '\n';
  if constexpr (has_tracks) {
    if (!reader.line_config().empty()) std::cout << "          " << indented(reader.line_config()) << '\n';
  }
  outputs.summary().print(std::cout);
  shapes.print(std::cout);
  outputs.print_paths();
  return done;
}

}  // namespace

ExitStatus run(const InfoOptions& options) {
  require_different(options.gallery, options.file);
  return detail::with_reader(options.file, [&](auto& reader) { return describe_file(options, reader); });
}

}  // namespace trackgen::cli
