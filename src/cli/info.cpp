#include <trackgen/io/gallery.hpp>
#include <trackgen/io/track_file.hpp>

#include "commands.hpp"
#include "progress.hpp"
#include "signals.hpp"
#include "summary.hpp"

#include <nlohmann/json.hpp>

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

ExitStatus info(const InfoOptions& options) {
  require_different(options.gallery, options.file);
  TrackReader reader(options.file);
  auto gallery = open_output<Gallery>(options.gallery);
  Summary summary;
  Progress progress(reader.num_tracks());
  while (const auto track = reader.next()) {
    summary.add(*track);
    if (gallery) gallery->add(*track);
    progress.show(summary.count());
  }
  progress.clear();
  ignore_interrupts();
  if (gallery) gallery->commit();

  if (options.json) {
    auto object = summary.json();
    object["format_version"] = reader.format_version();
    object["trackgen_version"] = reader.trackgen_version();
    object["config"] = reader.config();
    print_json(object);
    return done;
  }
  std::cout << "format    version " << reader.format_version() << ", from trackgen "
            << indented(reader.trackgen_version()) << '\n'
            << "config    " << indented(reader.config()) << '\n';
  summary.print(std::cout);
  if (options.gallery) std::cout << "gallery   " << *options.gallery << '\n';
  return done;
}

}  // namespace trackgen::cli
