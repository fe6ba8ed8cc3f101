#include <trackgen/detail/core/region.hpp>
#include <trackgen/detail/core/text.hpp>

#include "formats/readers.hpp"
#include "imported_track.hpp"
#include "source_file.hpp"
#include "stages.hpp"

#include <filesystem>
#include <set>

namespace trackgen {
namespace {

namespace exchange = detail::exchange;
using exchange::ImportCircuit;
using exchange::ImportOptions;
using exchange::naming_file;
using exchange::read_file;

// From a list such as "grip, zone:hold".
Channels channels_in(const std::string& list) {
  Channels channels;
  for (const std::string_view entry : exchange::list_in("channels", list)) {
    const std::size_t colon = entry.find(':');
    const std::string rule = colon == std::string_view::npos ? "linear" : exchange::word_in(entry.substr(colon + 1));
    if (rule != "linear" && rule != "hold")
      throw std::invalid_argument("channels: " + detail::excerpt(entry) + " is not NAME, NAME:linear or NAME:hold");
    channels.push_back(
        {detail::lower_case(entry.substr(0, colon)), rule == "hold" ? Interpolation::hold : Interpolation::linear});
  }
  detail::check_channels("channels", channels);
  return channels;
}

// A map that was copied from a robot may still name its image by the path that it had there.
std::string image_beside(const std::string& path, const std::filesystem::path& name) {
  const std::filesystem::path folder = std::filesystem::path(path).parent_path();
  std::error_code error;
  const bool has_moved = name.is_absolute() && !std::filesystem::exists(name, error);
  const std::filesystem::path image = folder / (has_moved ? name.filename() : name);
  if (std::filesystem::is_fifo(image, error)) throw std::invalid_argument("it is not a regular file");
  return image.string();
}

// These are in a file's config only if they are set, so a flat track's file has none of them.
bool is_about_heights(const std::string& key) { return key == "flatten" || key.find('.') != std::string::npos; }

void require_agreement(const ImportOptions& options, const Settings& settings) {
  for (const char* key : {"elevation.max_grade", "elevation.min_radius"}) {
    if (options.lift == ImportOptions::Lift::none && settings.at(key).origin != Setting::Origin::built_in)
      throw std::invalid_argument(key + std::string(" shapes only the ramps of bridge.lift, which is not set; "
                                                    "a file's own heights are kept without limits"));
  }
  if (options.reverse && options.direction != ImportOptions::Direction::given)
    throw std::invalid_argument("reverse and direction are both set, expected one of them");
  if (options.replace_widths && options.half_width == 0)
    throw std::invalid_argument("replace_widths is set, so it needs --set half_width=METRES");
}

void require_all_used(const ImportOptions& options, const std::set<std::string>& used) {
  const auto require = [&](bool is_set, const std::string& key, const char* cause) {
    if (is_set && used.count(key) == 0) throw std::invalid_argument(key + " is set, but " + cause);
  };
  require(options.half_width > 0, "half_width",
          "every track has widths of its own; leave it out to keep them, or add --set replace_widths=true");
  require(!options.columns.empty(), "columns", "no file is a table in text");
  require(!options.skip.empty(), "skip", "no file is GeoJSON or KML");
  require(options.ring > 0, "ring", "no file is a map");
  require(options.lift != ImportOptions::Lift::none, "bridge.lift", "no road crosses itself");
  require(options.clearance > 0, "bridge.clearance", "no road crosses itself");
}

}  // namespace

Settings import_settings() {
  Settings declared;
  detail::declare_parameters<ImportOptions>(declared, "");
  Settings settings;
  for (Setting setting : declared.table()) {
    if (is_about_heights(setting.key))
      setting.used_if = [key = setting.key](const Settings& all) {
        return all.at(key).value != all.at(key).default_value;
      };
    settings.declare(std::move(setting));
  }
  return settings;
}

std::vector<ImportedTrack> import_tracks(const std::string& path, const Settings& settings) {
  return import_files({path}, settings);
}

std::vector<ImportedTrack> import_files(const std::vector<std::string>& paths, const Settings& settings) {
  const detail::Region region("trackgen::import_tracks");
  const auto options = detail::load_parameters<ImportOptions>(settings, "");
  require_agreement(options, settings);
  exchange::Source source{options, channels_in(options.channels), {}};
  std::set<std::string> used;
  std::optional<ImportCircuit> first_border;
  std::vector<ImportedTrack> tracks;
  for (const std::string& path : paths) {
    std::string image_path;
    source.read_beside = [&](const std::string& name) { return read_file(image_path = image_beside(path, name)); };
    exchange::FileContent content = naming_file(path, [&] { return exchange::read_circuits(read_file(path), source); });
    used.insert(content.setting);
    const std::string stem = std::filesystem::path(path).stem().string();
    for (std::size_t k = 0; k < content.circuits.size(); ++k) {
      ImportCircuit circuit = std::move(content.circuits[k]);
      if (circuit.name.empty()) circuit.name = content.circuits.size() > 1 ? stem + '-' + std::to_string(k) : stem;
      if (options.borders && !first_border) {
        first_border = std::move(circuit);
        continue;
      }
      naming_file(path, [&] {
        if (first_border) {
          exchange::pair_as_borders(*first_border, circuit);
          circuit = *std::exchange(first_border, std::nullopt);
        }
        exchange::build_track(circuit, options);
      });
      if (circuit.uses_half_width) used.insert("half_width");
      // A road with another fault may cross itself too, and is flagged anyway.
      if (circuit.bridges > 0 || circuit.status != TrackStatus::valid) {
        for (const char* key : {"bridge.lift", "bridge.clearance"}) used.insert(key);
      }
      tracks.push_back(exchange::track_from(circuit));
      tracks.back().path = path;
      tracks.back().image_path = image_path;
    }
  }
  if (first_border) throw std::invalid_argument("borders is set, but the files have an odd number of lines");
  require_all_used(options, used);
  return tracks;
}

}  // namespace trackgen
