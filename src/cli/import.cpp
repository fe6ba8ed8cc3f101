#include <trackgen/detail/core/text.hpp>
#include <trackgen/io/config.hpp>
#include <trackgen/io/import.hpp>
#include <trackgen/pipeline/builtin.hpp>

#include "commands.hpp"
#include "files.hpp"
#include "import_kind.hpp"

#include <iostream>
#include <sstream>

namespace trackgen::cli {
namespace {

template <class Imported>
void print_remarks(const Imported& entry, const std::string& source) {
  for (const std::string& note : entry.notes) std::cerr << "note      " << source << note << '\n';
  if (!entry.fault.empty()) std::cerr << "flagged   " << source << name(entry.status) << ": " << entry.fault << '\n';
}

void require_kept(const ImportCommand& options, const std::string& input) {
  require_different(options.output, input);
  require_different(options.gallery, input);
}

void import_roads(const ImportCommand& options, const Settings& settings, Outputs& outputs, std::ostream& listing) {
  const std::vector<ImportedTrack> tracks = import_files(options.files, settings);
  for (const ImportedTrack& track : tracks) {
    if (!track.image_path.empty()) require_kept(options, track.image_path);
    const bool is_one_of_several = tracks.size() > options.files.size();
    const std::string source =
        detail::quote(track.path) + (is_one_of_several ? ", " + detail::quote(track.name) : "") + ": ";
    for (const std::string& repair : track.repairs) std::cerr << "repaired  " << source << repair << '\n';
    print_remarks(track, source);
    listing << "track     " << outputs.summary().count() << ' ' << detail::quote(track.name) << ": "
            << track.center.size() << " points, " << track.length << " m, " << name(track.status) << '\n';
    outputs.add(track);
  }
}

void import_courses(const ImportCommand& options, const Settings& settings, Outputs& outputs, std::ostream& listing) {
  for (const std::string& path : options.files) {
    const ImportedGates course = import_gates(path, settings);
    print_remarks(course, detail::quote(path) + ": ");
    listing << "course    " << outputs.summary().count() << ' ' << detail::quote(course.name) << ": "
            << course.position.size() << " gates, " << course.length << " m, " << name(course.status) << '\n';
    outputs.add(course.ref());
  }
}

}  // namespace

Settings import_program_settings(bool of_gates) { return of_gates ? gate_import_settings() : import_settings(); }

ExitStatus run(const ImportCommand& options) {
  const bool of_gates = imports_gates(options);
  Settings settings = import_program_settings(of_gates);
  if (options.preset) apply_preset(settings, *options.preset);
  for (const std::string& assignment : options.assignments) apply_assignment(settings, assignment);
  require_different(options.output, options.gallery);
  for (const std::string& path : options.files) require_kept(options, path);

  // How many tracks there are is not known beforehand.
  Outputs outputs(options.output, options.gallery, unless_forced(Replace::same_format, options.force), settings, 0,
                  of_gates ? detail::gate_file : detail::track_file);
  outputs.mark_imported();
  std::ostringstream listing;
  (of_gates ? import_courses : import_roads)(options, settings, outputs, listing);
  outputs.commit();

  if (options.json) {
    outputs.summary().print_json({{"files", static_cast<std::int64_t>(options.files.size())}});
  } else {
    std::cout << listing.str() << "count     " << outputs.summary().count() << ' ' << outputs.summary().kind().entries
              << '\n'
              << "valid     " << outputs.summary().valid() << '\n';
    outputs.print_paths();
  }
  return outputs.status();
}

}  // namespace trackgen::cli
