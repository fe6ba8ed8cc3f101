#pragma once

// Real circuits and gate courses from other programs' files, which docs/importing.md describes.

#include <trackgen/io/gates.hpp>
#include <trackgen/io/track.hpp>
#include <trackgen/pipeline/settings.hpp>

#include <optional>
#include <string>
#include <vector>

namespace trackgen {

/// A column that the setting `channels` names, with a value for each point of its track.
struct ImportedChannel {
  std::string name;
  Interpolation interpolation = Interpolation::linear;
  std::vector<float> values;
};

/// A track that owns its points, with what was done to it on the way in.
struct ImportedTrack {
  std::string name;
  std::string path;        ///< of its file
  std::string image_path;  ///< of the picture that a map names, or empty
  TrackFrame frame;
  std::vector<Vec2> center;
  std::vector<Vec2> left;
  std::vector<Vec2> right;
  std::vector<float> arclength;
  std::vector<float> curvature;
  float length = 0;
  TrackStatus status = TrackStatus::not_generated;

  /// Both are empty for a flat track. See TrackBatch for these three.
  std::vector<float> elevation;
  std::vector<float> banking;
  std::int32_t bridges = 0;

  /// Why the track is not valid, and where. Empty if it is.
  std::string fault;
  /// One line for each change to the file's points or widths, with its place. Past a thousand, a last line counts the
  /// rest.
  std::vector<std::string> repairs;
  std::vector<std::string> notes;

  /// In the order of the setting.
  std::vector<ImportedChannel> channels;

  /// For a picture: up to a few thousand of the file's own points, and the places of the repairs and of the fault.
  std::vector<Vec2> source;
  std::vector<Vec2> repaired_at;
  std::optional<Vec2> fault_at;

  /// For batch_of(), put_track() and TrackWriter. It lasts as long as this track stays unchanged.
  TrackRef ref() const;
};

/// The defaults, which keep a file's points, widths and heights as they are.
Settings import_settings();

/// The tracks of one file, of which GeoJSON, GPX and KML can hold several.
/// A broken or ambiguous file, or an open road, throws std::invalid_argument with the file, the place and the cause.
/// A road that is not sound is returned, with its status and fault.
std::vector<ImportedTrack> import_tracks(const std::string& path, const Settings& settings = import_settings());

/// The same for several files, in order. A setting that none of them has a use for is refused.
std::vector<ImportedTrack> import_files(const std::vector<std::string>& paths,
                                        const Settings& settings = import_settings());

/// A gate course that owns its gates and its path. See GateBatch for those.
struct ImportedGates {
  std::string name;
  std::vector<Vec3> position;
  std::vector<Quat> orientation;
  std::vector<Vec2> size;
  std::vector<Vec2> frame;
  std::vector<Vec3> path;
  float length = 0;
  float drone_radius = 0;
  TrackStatus status = TrackStatus::not_generated;

  /// Why the course is not valid, and at which gate. Empty if it is.
  std::string fault;
  std::vector<std::string> notes;

  /// For gate_batch_of(), put_gates() and GateWriter. It lasts as long as this course stays unchanged.
  GatesRef ref() const;
};

/// The defaults: the drone and the frames of gate_settings(), and no limit on the arena or the spacing. apply_preset()
/// takes them too.
Settings gate_import_settings();

/// The gates of a table stay where they are, and a path through them is sought. A broken file throws
/// std::invalid_argument. A course that cannot be flown is returned, with its status and fault.
ImportedGates import_gates(const std::string& path, const Settings& settings = gate_import_settings());

}  // namespace trackgen
