#include <trackgen/detail/core/text.hpp>
#include <trackgen/io/config.hpp>
#include <trackgen/io/import.hpp>

#include "commands.hpp"
#include "files.hpp"

#include <iostream>
#include <sstream>

namespace trackgen::cli {
namespace {

void print_remarks(const ImportedTrack& track, bool is_one_of_several, std::ostream& out) {
  const std::string source =
      detail::quote(track.path) + (is_one_of_several ? ", " + detail::quote(track.name) : "") + ": ";
  for (const std::string& repair : track.repairs) out << "repaired  " << source << repair << '\n';
  for (const std::string& note : track.notes) out << "note      " << source << note << '\n';
  if (track.fault.empty()) return;
  out << "flagged   " << source << name(track.status) << ": " << track.fault << '\n';
}

}  // namespace

Settings import_program_settings() { return import_settings(); }

ExitStatus run(const ImportCommand& options) {
  Settings settings = import_program_settings();
  for (const std::string& assignment : options.assignments) apply_assignment(settings, assignment);
  require_different(options.output, options.gallery);
  const auto require_kept = [&](const std::string& input) {
    require_different(options.output, input);
    require_different(options.gallery, input);
  };
  for (const std::string& path : options.files) require_kept(path);

  // How many tracks there are is not known beforehand.
  Outputs outputs(options.output, options.gallery, unless_forced(Replace::same_format, options.force), settings, 0);
  outputs.mark_imported();
  std::ostringstream listing;
  const std::vector<ImportedTrack> tracks = import_files(options.files, settings);
  for (const ImportedTrack& track : tracks) {
    if (!track.image_path.empty()) require_kept(track.image_path);
    print_remarks(track, tracks.size() > options.files.size(), std::cerr);
    listing << "track     " << outputs.summary().count() << ' ' << detail::quote(track.name) << ": "
            << track.center.size() << " points, " << track.length << " m, " << name(track.status) << '\n';
    outputs.add(track);
  }
  outputs.commit();

  if (options.json) {
    outputs.summary().print_json({{"files", static_cast<std::int64_t>(options.files.size())}});
  } else {
    std::cout << listing.str() << "count     " << outputs.summary().count() << " tracks\n"
              << "valid     " << outputs.summary().valid() << '\n';
    outputs.print_paths();
  }
  return outputs.status();
}

}  // namespace trackgen::cli
