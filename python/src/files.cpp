#include <trackgen/io/export.hpp>
#include <trackgen/io/gallery.hpp>
#include <trackgen/io/gate_file.hpp>
#include <trackgen/io/import.hpp>
#include <trackgen/io/track_file.hpp>
#include "io/config_table.hpp"
#include "io/table/guarded_open.hpp"

#include "gates.hpp"
#include "module.hpp"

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

Gates load_gates(const nb::bytes& name, int least_gates, int least_points) {
  const std::string path = name.c_str();
  auto reader = open([&] { return detail::open_gate_file(path); });
  GateRoom room{least_gates, least_points};
  work_in_slices(reader->num_courses(), [&](std::int64_t first, std::int64_t end) {
    for (std::int64_t index = first; index < end; ++index) room.hold(reader->next().value());
  });
  reader = open([&] { return GateReader(path); });
  Gates gates = allocate_gates({}, reader->num_courses(), room,
                               {detail::settings_from_toml(reader->config(), "the config of " + path),
                                reader->imported(), reader->trackgen_version()});
  work_in_slices(reader->num_courses(), [&](std::int64_t first, std::int64_t end) {
    for (std::int64_t index = first; index < end; ++index) gates.put(index, reader->next().value());
  });
  return gates;
}

// A Batch is Tracks or Gates.
template <class Batch, class Writer>
void save(const Batch& anywhere, const nb::bytes& name, bool force) {
  const Batch batch = anywhere.on_cpu();
  const auto make = [&, path = std::string(name.c_str())] {
    if (!force) detail::require_harmless_header(path);
    Writer writer(path, batch.from.settings, replacing(Replace::same_format, force));
    if (batch.from.imported) writer.mark_imported();
    if constexpr (std::is_same_v<Batch, Tracks>) {
      if (batch.lines) writer.mark_lines(batch.from.line_settings);
    }
    if (!batch.from.made_by.empty()) writer.mark_made_by(batch.from.made_by);
    return writer;
  };
  write_all(batch.size(), make, [&](Writer& writer, std::int64_t index) { writer.append(batch.at(index)); });
}

template <class Batch>
void save_gallery(const Batch& anywhere, const nb::bytes& name, bool force) {
  const Batch batch = anywhere.on_cpu();
  write_all(
      std::min(batch.size(), Gallery::most_tracks),
      [force, path = std::string(name.c_str())] { return Gallery(path, replacing(Replace::same_format, force)); },
      [&](Gallery& gallery, std::int64_t index) { gallery.add(batch.at(index)); });
}

// Returns the paths within the folder, and what the format leaves out.
template <class Batch>
std::pair<std::vector<std::string>, std::vector<std::string>> export_batch(const Batch& anywhere,
                                                                           const nb::bytes& folder,
                                                                           const std::string& format,
                                                                           const Settings& settings, bool force) {
  const Batch batch = anywhere.on_cpu();
  const int size = batch.size();
  const std::string path = folder.c_str();
  std::vector<std::string> files;
  std::vector<std::string> notes;
  write_all(
      size, [&] { return TrackExporter(path, format, settings, replacing(Replace::same_content, force)); },
      [&](TrackExporter& exporter, std::int64_t index) {
        for (const std::string& file : exporter.add(batch.at(index)))
          files.push_back(std::filesystem::path(file).lexically_relative(path).string());
        if (index < size - 1) return;
        if (files.empty()) throw std::invalid_argument("the batch has nothing to export");
        notes = exporter.notes();
      });
  return {files, notes};
}

// An import's fault, repairs and notes.
using Remarks = std::tuple<std::string, std::vector<std::string>, std::vector<std::string>>;

std::vector<std::string> paths_of(const std::vector<nb::bytes>& names) {
  std::vector<std::string> paths;
  paths.reserve(names.size());
  for (const nb::bytes& name : names) paths.emplace_back(name.c_str());
  return paths;
}

auto import_paths(const std::vector<nb::bytes>& names, const Settings& settings) {
  const std::vector<std::string> paths = paths_of(names);
  std::vector<Remarks> remarks;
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

auto import_gate_paths(const std::vector<nb::bytes>& names, const Settings& settings) {
  const std::vector<std::string> paths = paths_of(names);
  std::vector<Remarks> remarks;
  const Gates gates = Device().run([&](const auto& /*exec*/) {
    std::vector<ImportedGates> found;
    std::vector<GatesRef> refs;
    found.reserve(paths.size());
    for (const std::string& path : paths) {
      const ImportedGates& course = found.emplace_back(import_gates(path, settings));
      refs.push_back(course.ref());
      remarks.emplace_back(course.fault, std::vector<std::string>(), course.notes);
    }
    return gates_from(refs, {}, {settings, true});
  });
  return std::pair(gates, remarks);
}

}  // namespace

void bind_files(nb::module_& module) {
  module.attr("GALLERY_TRACKS") = Gallery::most_tracks;
  module.def("load", &load);
  module.def("load_gates", &load_gates);
  module.def("save", &save<Tracks, TrackWriter>).def("save", &save<Gates, GateWriter>);
  module.def("save_gallery", &save_gallery<Tracks>).def("save_gallery", &save_gallery<Gates>);
  module.def("export_batch", &export_batch<Tracks>).def("export_batch", &export_batch<Gates>);
  module.def("import_gates", &import_gate_paths);
  module.def("export_formats", &export_formats);
  module.def("import_files", &import_paths);
}

}  // namespace trackgen::python
