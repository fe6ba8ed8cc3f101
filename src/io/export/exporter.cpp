#include <trackgen/detail/core/region.hpp>
#include <trackgen/detail/core/text.hpp>
#include <trackgen/io/export.hpp>

#include "formats.hpp"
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

struct ExportFormat {
  const char* name;
  exchange::ExportedFiles (*write)(const exchange::ExportCircuit&, const ExportOptions&);
  bool holds_channels = false;
};

constexpr ExportFormat formats[] = {{"tum", exchange::write_tum},
                                    {"f1tenth", exchange::write_f1tenth},
                                    {"eufs", exchange::write_eufs},
                                    {"fsds", exchange::write_fsds},
                                    {"deepracer", exchange::write_deepracer},
                                    {"geojson", exchange::write_geojson},
                                    {"opendrive", exchange::write_opendrive},
                                    {"obj", exchange::write_obj},
                                    {"vtk", exchange::write_vtk, true}};

ExportFormat format_named(std::string_view name) {
  for (const ExportFormat& format : formats) {
    if (detail::lower_case(name) == format.name) return format;
  }
  throw std::invalid_argument("the format is " + detail::quote(name) + ", expected one of " +
                              detail::join(export_formats()) + detail::suggestion(name, export_formats()));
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
  detail::declare_parameters<ExportOptions>(settings, "");
  return settings;
}

struct TrackExporter::State {
  fs::path folder;
  ExportFormat format{};
  ExportOptions options;
  exchange::FileStems stems;
  std::set<std::string> dropped_channels;
  NewFolders new_folders;  // outlives the files in them
  std::list<detail::PendingFile> files;

  exchange::ExportedFiles write(exchange::ExportCircuit circuit) const {
    try {
      const auto [x, y] = circuit.frame.origin;
      if (!std::isfinite(x + y)) throw std::invalid_argument("its origin is not finite");
      if (options.undo_shift && circuit.frame.kind == TrackFrame::Kind::plane) circuit.shift = {x, y};
      return format.write(circuit, options);
    } catch (const std::invalid_argument& error) {
      throw std::invalid_argument("cannot export " + circuit.stem + " as " + format.name + ": " + error.what());
    }
  }
};

TrackExporter::TrackExporter(const std::string& folder, std::string_view format, const Settings& settings)
    : state_(std::make_unique<State>()) {
  if (folder.empty()) throw std::invalid_argument("trackgen::TrackExporter: the folder's name is empty");
  state_->folder = folder;
  state_->format = format_named(format);
  state_->options = detail::load_parameters<ExportOptions>(settings, "");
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
  const std::string stem = state.stems.next(exchange::name_of(track));
  std::optional<exchange::ExportCircuit> circuit = exchange::circuit_of(track);
  if (!circuit) return {};
  circuit->stem = stem;

  std::vector<std::string> paths;
  std::list<detail::PendingFile> files;
  for (const exchange::ExportedFile& file : state.write(std::move(*circuit))) {
    const fs::path path = state.folder / file.path;
    state.new_folders.provide(path.parent_path());
    files.emplace_back(path).append(file.bytes);
    paths.push_back(path);
  }
  state.files.splice(state.files.end(), files);
  for (const std::string& channel : exchange::channel_names_of(track)) state.dropped_channels.insert(channel);
  return paths;
}

std::vector<std::string> TrackExporter::notes() const {
  const State& state = open_state();
  if (state.format.holds_channels || state.dropped_channels.empty()) return {};
  return {std::string(state.format.name) + " has no place for channels, so it leaves out " +
          detail::join({state.dropped_channels.begin(), state.dropped_channels.end()})};
}

void TrackExporter::skip(std::string_view name) { open_state().stems.skip(name); }

void TrackExporter::commit() {
  const detail::Region region("trackgen::TrackExporter::commit");
  open_state();
  const std::unique_ptr<State> state = std::move(state_);
  for (detail::PendingFile& file : state->files) file.commit();
}

}  // namespace trackgen
