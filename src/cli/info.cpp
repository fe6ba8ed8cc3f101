#include <trackgen/io/gallery.hpp>
#include <trackgen/io/track_file.hpp>

#include "commands.hpp"
#include "progress.hpp"
#include "signals.hpp"
#include "summary.hpp"

#include <nlohmann/json.hpp>

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <iostream>

namespace trackgen::cli {
namespace {

// HDF5 keeps strings in a heap without a checksum, and can crash or loop on a damaged one. So a child
// process, with a few seconds of processor time, opens the file first.
void require_safe_to_open(const std::string& path) {
  const pid_t child = ::fork();
  if (child == 0) {
    const rlimit no_core{0, 0};
    const rlimit seconds{3, 3};
    ::setrlimit(RLIMIT_CORE, &no_core);
    ::setrlimit(RLIMIT_CPU, &seconds);
    ::close(STDERR_FILENO);
    try {
      const TrackReader reader(path);
    } catch (const std::exception&) {
      ::_exit(0);  // The parent meets the same error, and reports it.
    }
    ::_exit(0);
  }
  int status = 0;
  if (child > 0 && ::waitpid(child, &status, 0) == child && status != 0) {
    throw std::invalid_argument(path + " is damaged: HDF5 cannot read its header");
  }
}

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
  require_safe_to_open(options.file);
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
