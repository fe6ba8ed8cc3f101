#include <trackgen/io/export.hpp>
#include <trackgen/io/gallery.hpp>
#include <trackgen/io/import.hpp>
#include <trackgen/io/track_file.hpp>
#include "io/config_table.hpp"
#include "io/table/guarded_open.hpp"

#include "module.hpp"
#include "tracks.hpp"

#include <nanobind/stl/pair.h>
#include <nanobind/stl/tuple.h>

#include <filesystem>

namespace trackgen::python {
namespace {

// For an object that has files open from one slice to the next.
template <class Make>
auto open(const Make& make) {
  return Device().run([&](const auto& /*exec*/) { return own(make()); });
}

Replace replacing(Replace rule, bool force) { return force ? Replace::anything : rule; }

// A file appears only at the end, so Ctrl-C leaves none.
template <class Make, class Add>
auto write_all(std::int64_t size, const Make& make, const Add& add) {
  try {
    const auto output = open(make);
    work_in_slices(size, [&](std::int64_t first, std::int64_t end) {
      for (std::int64_t index = first; index < end; ++index) add(*output, index);
    });
    work([&] { output->commit(); });
  } catch (const detail::LostInFork&) {
    throw;
  } catch (const std::runtime_error& error) {
    throw FileError(error.what());
  }
}

Tracks load(const nb::bytes& name, int least_stride) {
  const std::string path = name.c_str();
  auto reader = open([&] { return detail::open_track_file(path); });
  int stride = least_stride;
  work_in_slices(reader->num_tracks(), [&](std::int64_t first, std::int64_t end) {
    for (std::int64_t index = first; index < end; ++index) stride = std::max(stride, reader->next().value().count);
  });
  reader = open([&] { return TrackReader(path); });
  Tracks tracks = allocate_tracks({}, reader->num_tracks(), stride, reader->channels(),
                                  {detail::settings_from_toml(reader->config(), "the config of " + path),
                                   reader->imported(), reader->trackgen_version()});
  tracks.from.line_settings = detail::settings_from_toml(reader->line_config(), "the line_config of " + path);
  if (reader->has_lines()) tracks.lines = allocate_lines(tracks.batch);
  work_in_slices(reader->num_tracks(), [&](std::int64_t first, std::int64_t end) {
    for (std::int64_t index = first; index < end; ++index) tracks.put(index, reader->next().value());
  });
  return tracks;
}

void save(const Tracks& anywhere, const nb::bytes& name, bool force) {
  const Tracks tracks = anywhere.on_cpu();
  const auto make = [&, path = std::string(name.c_str())] {
    if (!force) detail::require_harmless_header(path);
    TrackWriter writer(path, tracks.from.settings, replacing(Replace::same_format, force));
    if (tracks.from.imported) writer.mark_imported();
    if (tracks.lines) writer.mark_lines(tracks.from.line_settings);
    if (!tracks.from.made_by.empty()) writer.mark_made_by(tracks.from.made_by);
    return writer;
  };
  write_all(tracks.size(), make, [&](TrackWriter& writer, std::int64_t index) { writer.append(tracks.at(index)); });
}

void save_gallery(const Tracks& anywhere, const nb::bytes& name, bool force) {
  const Tracks tracks = anywhere.on_cpu();
  write_all(
      std::min(tracks.size(), Gallery::most_tracks),
      [force, path = std::string(name.c_str())] { return Gallery(path, replacing(Replace::same_format, force)); },
      [&](Gallery& gallery, std::int64_t index) { gallery.add(tracks.at(index)); });
}

// Returns the paths within the folder, and what the format leaves out.
std::pair<std::vector<std::string>, std::vector<std::string>> export_tracks(const Tracks& anywhere,
                                                                            const nb::bytes& folder,
                                                                            const std::string& format,
                                                                            const Settings& settings, bool force) {
  const Tracks tracks = anywhere.on_cpu();
  const int size = tracks.size();
  const std::string path = folder.c_str();
  std::vector<std::string> files;
  std::vector<std::string> notes;
  write_all(
      size, [&] { return TrackExporter(path, format, settings, replacing(Replace::same_content, force)); },
      [&](TrackExporter& exporter, std::int64_t index) {
        for (const std::string& file : exporter.add(tracks.at(index)))
          files.push_back(std::filesystem::path(file).lexically_relative(path).string());
        if (index < size - 1) return;
        if (files.empty()) throw std::invalid_argument("the batch has no road to export");
        notes = exporter.notes();
      });
  return {files, notes};
}

// With each track's fault, repairs and notes.
auto import_paths(const std::vector<nb::bytes>& names, const Settings& settings) {
  std::vector<std::string> paths;
  paths.reserve(names.size());
  for (const nb::bytes& name : names) paths.emplace_back(name.c_str());
  std::vector<std::tuple<std::string, std::vector<std::string>, std::vector<std::string>>> remarks;
  const Tracks tracks = Device().run([&](const auto& /*exec*/) {
    const std::vector<ImportedTrack> found = import_files(paths, settings);
    std::vector<TrackRef> refs;
    for (const ImportedTrack& track : found) {
      refs.push_back(track.ref());
      remarks.emplace_back(track.fault, track.repairs, track.notes);
    }
    return tracks_of(refs, 1, {settings, true});
  });
  return std::pair(tracks, remarks);
}

}  // namespace

void bind_files(nb::module_& module) {
  module.attr("GALLERY_TRACKS") = Gallery::most_tracks;
  module.def("load", &load);
  module.def("save", &save);
  module.def("save_gallery", &save_gallery);
  module.def("export_tracks", &export_tracks);
  module.def("export_formats", &export_formats);
  module.def("import_files", &import_paths);
}

}  // namespace trackgen::python
