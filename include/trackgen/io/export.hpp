#pragma once

// Tracks and gate courses in the formats of simulators, which docs/exporting.md describes.

#include <trackgen/io/replace.hpp>
#include <trackgen/pipeline/settings.hpp>

#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace trackgen {

struct GatesRef;
struct TrackRef;

std::vector<std::string> export_formats();

/// The options of all formats, with their defaults.
Settings export_settings();

/// Writes each track that is added into one folder, which it creates if need be. No file appears before commit(),
/// and without it the folder stays as it was. Bad input throws std::invalid_argument, and a failed write
/// std::runtime_error.
class TrackExporter {
 public:
  /// An older export cannot be told from a user's own file, so Replace::same_format also asks for the same bytes.
  TrackExporter(const std::string& folder, std::string_view format, const Settings& settings = export_settings(),
                Replace replace = Replace::same_content);
  TrackExporter(TrackExporter&& other) noexcept;
  TrackExporter& operator=(TrackExporter&& other) noexcept;
  ~TrackExporter();

  /// Returns the paths that the track's files will have: none if it has no road. It need not be valid.
  /// If this throws, the track is left out.
  std::vector<std::string> add(const TrackRef& track);

  /// The same for a gate course, which gives no files if it has no gates. The formats are obj, gltf, mjcf, usd and
  /// gates.
  std::vector<std::string> add(const GatesRef& course);

  /// Leaves out a track of this name, so that later ones get the file names that they would get with it.
  void skip(std::string_view name = {});

  /// What the format leaves out of the tracks that were added, such as their channels. Call it before commit().
  std::vector<std::string> notes() const;

  void commit();

 private:
  struct State;
  State& open_state() const;
  std::unique_ptr<State> state_;
};

}  // namespace trackgen
