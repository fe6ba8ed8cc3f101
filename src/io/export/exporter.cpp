#include <trackgen/detail/core/region.hpp>
#include <trackgen/detail/core/text.hpp>
#include <trackgen/io/export.hpp>

#include "formats.hpp"
#include "io/flush.hpp"
#include "io/pending_file.hpp"
#include "names.hpp"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <list>
#include <set>

namespace trackgen {
namespace {

namespace fs = std::filesystem;
namespace exchange = detail::exchange;
using exchange::ExportOptions;

// What undo_shift does in a format.
enum class Shifting { by_default, on_request, never };

// What a format has a place for, besides the plan.
enum class Holding { nothing, heights, heights_and_channels };

struct ExportFormat {
  const char* name;
  exchange::ExportedFiles (*write)(const exchange::ExportCircuit&, const ExportOptions&);
  std::array<std::string_view, 3> tables{};  // of its settings
  Shifting shifting = Shifting::by_default;
  Holding holding = Holding::nothing;
  bool cuts_names_at_dots = false;  // its simulator does
};

constexpr ExportFormat formats[] = {
    {"tum", exchange::write_tum},
    {"f1tenth", exchange::write_f1tenth, {"map"}, Shifting::by_default, Holding::nothing, true},
    {"eufs", exchange::write_eufs, {"cones"}, Shifting::by_default, Holding::nothing, true},
    {"fsds", exchange::write_fsds, {"cones"}, Shifting::never},
    {"deepracer", exchange::write_deepracer},
    {"geojson", exchange::write_geojson, {"geojson"}, Shifting::never},
    {"opendrive", exchange::write_opendrive, {"opendrive"}, Shifting::by_default, Holding::heights},
    // The readers of meshes work in float32.
    {"obj", exchange::write_obj, {"mesh", "terrain", "obj"}, Shifting::on_request, Holding::heights},
    {"gltf", exchange::write_gltf, {"mesh", "terrain"}, Shifting::on_request, Holding::heights},
    {"mjcf", exchange::write_mjcf, {"mesh", "terrain"}, Shifting::on_request, Holding::heights},
    {"usd", exchange::write_usd, {"mesh", "terrain"}, Shifting::on_request, Holding::heights},
    {"heightfield", exchange::write_heightfield, {"terrain"}, Shifting::by_default, Holding::heights},
    {"bounds", exchange::write_bounds, {}, Shifting::by_default, Holding::heights},
    {"vtk", exchange::write_vtk, {}, Shifting::by_default, Holding::heights_and_channels},
    {"raceline", exchange::write_raceline},
    {"gates", nullptr, {}, Shifting::never}};

struct CourseFormat {
  const char* name;
  exchange::ExportedFiles (*write)(const exchange::ExportCourse&, const ExportOptions&);
  std::string_view setting{};  // the only one that has an effect
};

constexpr CourseFormat course_formats[] = {{"obj", exchange::write_obj, "obj.up"},
                                           {"gltf", exchange::write_gltf},
                                           {"mjcf", exchange::write_mjcf, "mesh.terrain"},
                                           {"usd", exchange::write_usd},
                                           {"gates", exchange::write_gates}};

bool is_changed(const Setting& setting) { return setting.value != setting.default_value; }

void refuse_settings_of_others(const ExportFormat& format, const Settings& settings) {
  for (const Setting& setting : settings.table()) {
    const std::string table = setting.key.substr(0, setting.key.find('.'));
    const bool applies = setting.key == "undo_shift"
                             ? format.shifting != Shifting::never || setting.value == Value(false)
                             : std::find(format.tables.begin(), format.tables.end(), table) != format.tables.end();
    if (!applies && is_changed(setting))
      throw std::invalid_argument(setting.key + " has no effect on the format " + format.name + "; leave it out");
  }
}

void refuse_idle_mesh_settings(const ExportOptions& options) {
  if (!options.has_terrain && options.terrain_resolution > 0)
    throw std::invalid_argument("terrain.resolution has no effect with mesh.terrain=false; leave it out");
  if (options.wall_height > 0 && options.obj_wall_height > 0)
    throw std::invalid_argument("obj.wall_height is another name for mesh.wall_height; leave one out");
}

ExportFormat format_named(std::string_view name) {
  for (const ExportFormat& format : formats) {
    if (detail::lower_case(name) == format.name) return format;
  }
  throw std::invalid_argument("the format is " + detail::quote(name) + ", expected one of " +
                              detail::join(export_formats()) + detail::suggestion(name, export_formats()));
}

CourseFormat course_format_named(const std::string& name, const Settings& settings) {
  std::vector<std::string> names;
  for (const CourseFormat& format : course_formats) {
    names.emplace_back(format.name);
    if (name != format.name) continue;
    for (const Setting& setting : settings.table()) {
      if (is_changed(setting) && setting.key != format.setting)
        throw std::invalid_argument(setting.key + " has no effect on a gate course as " + name + "; leave it out");
    }
    return format;
  }
  throw std::invalid_argument("the format " + name + " is for tracks, and this is a gate course; expected one of " +
                              detail::join(names));
}

// The folders that an export made. Those that it leaves empty go again.
class NewFolders {
 public:
  NewFolders() = default;
  NewFolders(const NewFolders&) = delete;
  NewFolders& operator=(const NewFolders&) = delete;
  ~NewFolders() {
    std::for_each(made_.rbegin(), made_.rend(), [](const std::string& folder) { ::rmdir(folder.c_str()); });
  }

  void provide(const fs::path& folder) {
    fs::path so_far;
    for (const fs::path& part : folder) {
      so_far /= part;
      std::error_code error;
      if (fs::is_directory(so_far, error)) continue;
      if (fs::create_directory(so_far, error)) made_.push_back(so_far);
      if (!error) continue;
      const std::string message = "cannot make the folder " + so_far.string() + ": " +
                                  (error == std::errc::file_exists ? "a file has that name" : error.message());
      if (error.value() == ENOSPC || error.value() == EDQUOT) throw std::runtime_error(message);
      throw std::invalid_argument(message);
    }
  }

  void flush_names() const {
    std::vector<std::string> parents(made_.size());
    std::transform(made_.begin(), made_.end(), parents.begin(), detail::folder_of);
    detail::flush_to_disk(std::move(parents));
  }

 private:
  std::vector<std::string> made_;
};

}  // namespace

std::vector<std::string> export_formats() {
  std::vector<std::string> names;
  for (const ExportFormat& format : formats) names.emplace_back(format.name);
  return names;
}

Settings export_settings() {
  Settings settings;
  settings.declare(
      {"undo_shift",
       "Give an imported track its source's coordinates again, such as UTM; auto is true, except for meshes",
       Setting::Kind::flag,
       {},
       {},
       {},
       {}});
  detail::declare_parameters<ExportOptions>(settings, "");
  return settings;
}

struct TrackExporter::State {
  fs::path folder;
  ExportFormat format{};
  Settings settings;
  ExportOptions options;
  Replace replace = Replace::same_content;
  bool undoes_shift = false;
  bool notes_shift = false;  // where the default keeps it
  bool has_shifted = false;
  bool has_heights = false;
  std::int64_t without_line = 0;  // though one was sought
  bool is_place_unused = false;   // that of geojson.longitude and geojson.latitude
  exchange::FileStems stems;
  std::set<std::string> dropped_channels;
  std::vector<std::string> file_notes;
  NewFolders new_folders;  // outlives the files in them
  std::list<detail::PendingFile> files;

  // All of them, or none. Returns their paths.
  std::vector<std::string> keep(const exchange::ExportedFiles& written) {
    std::vector<std::string> paths;
    std::list<detail::PendingFile> pending;
    for (const exchange::ExportedFile& file : written) {
      const fs::path path = folder / file.path;
      new_folders.provide(path.parent_path());
      pending.emplace_back(path, replace).append(file.bytes);
      pending.back().require_clear_way();
      paths.push_back(path);
    }
    files.splice(files.end(), pending);
    if (!written[0].note.empty()) file_notes.push_back(written[0].note);
    return paths;
  }

  exchange::ExportedFiles write(exchange::ExportCircuit circuit) const {
    try {
      const auto [x, y] = circuit.frame.origin;
      if (!std::isfinite(x + y)) throw std::invalid_argument("its origin is not finite");
      if (undoes_shift && circuit.frame.kind == TrackFrame::Kind::plane) circuit.shift = {x, y};
      return format.write(circuit, options);
    } catch (const std::invalid_argument& error) {
      throw std::invalid_argument("cannot export " + circuit.stem + " as " + format.name + ": " + error.what());
    }
  }
};

TrackExporter::TrackExporter(const std::string& folder, std::string_view format, const Settings& settings,
                             Replace replace)
    : state_(std::make_unique<State>()) {
  if (folder.empty()) throw std::invalid_argument("trackgen::TrackExporter: the folder's name is empty");
  state_->folder = folder;
  state_->format = format_named(format);
  state_->settings = settings;
  state_->options = detail::load_parameters<ExportOptions>(settings, "");
  refuse_settings_of_others(state_->format, settings);
  refuse_idle_mesh_settings(state_->options);
  const Setting& undo_shift = settings.at("undo_shift");
  state_->undoes_shift =
      is_changed(undo_shift) ? std::get<bool>(undo_shift.value) : state_->format.shifting == Shifting::by_default;
  state_->notes_shift = !is_changed(undo_shift) && state_->format.shifting == Shifting::on_request;
  state_->is_place_unused = state_->options.longitude != 0 || state_->options.latitude != 0;
  state_->replace = replace;
  state_->stems = exchange::FileStems(!state_->format.cuts_names_at_dots);
  state_->new_folders.provide(folder);
}

TrackExporter::TrackExporter(TrackExporter&&) noexcept = default;
TrackExporter& TrackExporter::operator=(TrackExporter&&) noexcept = default;
TrackExporter::~TrackExporter() = default;

TrackExporter::State& TrackExporter::open_state() const {
  if (!state_) throw std::logic_error("trackgen::TrackExporter: it was committed or moved from");
  return *state_;
}

std::vector<std::string> TrackExporter::add(const TrackRef& track) {
  const detail::Region region("trackgen::TrackExporter::add");
  State& state = open_state();
  if (state.format.write == nullptr)
    throw std::invalid_argument(std::string("the format ") + state.format.name +
                                " is for gate courses, and this is a track");
  const std::string stem = state.stems.next(exchange::name_of(track));
  std::optional<exchange::ExportCircuit> circuit = exchange::circuit_of(track);
  if (!circuit) return {};
  circuit->stem = stem;
  if (state.format.write == exchange::write_raceline && circuit->line.empty()) {
    if (exchange::was_line_sought(track)) return {};
    throw std::invalid_argument(stem + " has no racing line; add lines with trackgen line first");
  }
  const TrackFrame frame = circuit->frame;
  const bool is_flat = circuit->is_flat;
  state.without_line += circuit->line.empty() && exchange::was_line_sought(track) ? 1 : 0;

  std::vector<std::string> paths = state.keep(state.write(std::move(*circuit)));
  state.has_heights = state.has_heights || !is_flat;
  if (frame.kind == TrackFrame::Kind::plane) {
    state.is_place_unused = false;
    state.has_shifted = state.has_shifted || frame.origin != TrackFrame().origin;
  }
  for (const std::string& channel : exchange::channel_names_of(track)) state.dropped_channels.insert(channel);
  return paths;
}

std::vector<std::string> TrackExporter::add(const GatesRef& course) {
  const detail::Region region("trackgen::TrackExporter::add");
  State& state = open_state();
  const CourseFormat format = course_format_named(state.format.name, state.settings);
  exchange::ExportCourse own = exchange::course_of("trackgen::TrackExporter::add", course);
  own.stem = state.stems.next(own.name, "course");
  return own.gates.empty() ? std::vector<std::string>() : state.keep(format.write(own, state.options));
}

std::vector<std::string> TrackExporter::notes() const {
  const State& state = open_state();
  std::vector<std::string> notes;
  if (state.format.holding == Holding::nothing && state.has_heights)
    notes.push_back(std::string(state.format.name) + " is flat, so it drops the heights: elevation and banking");
  if (state.format.holding != Holding::heights_and_channels && !state.dropped_channels.empty()) {
    notes.push_back(std::string(state.format.name) + " has no place for channels, so it leaves out " +
                    detail::join({state.dropped_channels.begin(), state.dropped_channels.end()}));
  }
  if (state.format.write == exchange::write_f1tenth && state.without_line > 0)
    notes.push_back("there is no _raceline.csv for the tracks whose line was not found: " +
                    std::to_string(state.without_line));
  if (state.notes_shift && state.has_shifted) {
    notes.push_back(std::string(state.format.name) +
                    " is read in float32, so it keeps the import's shift, and a comment in the file gives the origin");
  }
  if (!state.file_notes.empty()) notes.push_back(state.file_notes[0]);
  if (state.file_notes.size() > 1)
    notes.back() += "; more files are like it: " + std::to_string(state.file_notes.size() - 1);
  return notes;
}

void TrackExporter::skip(std::string_view name) { open_state().stems.skip(name); }

void TrackExporter::commit() {
  const detail::Region region("trackgen::TrackExporter::commit");
  if (open_state().is_place_unused && !state_->files.empty()) {
    throw std::invalid_argument(
        "geojson.longitude and geojson.latitude have no effect on tracks that came in degrees; leave them out");
  }
  const std::unique_ptr<State> state = std::move(state_);
  detail::PendingFile::commit(state->files);
  state->new_folders.flush_names();
}

}  // namespace trackgen
