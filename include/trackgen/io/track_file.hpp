#pragma once

// Track files, which docs/file-format.md describes. Both classes stream: their memory does not grow
// with the number of tracks.

#include <trackgen/io/replace.hpp>
#include <trackgen/io/track.hpp>
#include <trackgen/pipeline/seeds.hpp>
#include <trackgen/pipeline/settings.hpp>

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

namespace trackgen {

/// The newest. A file whose tracks are all flat has version 1.
inline constexpr int track_format_version = 2;
inline constexpr std::size_t max_name_bytes = 255;

/// The settings with `count`, `seed` and `first` added. A file that is written with them says which tracks it holds,
/// so `trackgen merge` accepts it as a shard.
Settings shard_settings(Settings settings, SeedRange seeds, std::int64_t count);

class TrackReader;

/// Nothing appears at the path before commit(), and without it an older file there stays as it was.
/// An unusable path, or a file in the way, throws std::invalid_argument, and a failed write std::runtime_error.
class TrackWriter {
 public:
  TrackWriter(const std::string& path, const Settings& settings, Replace replace = Replace::same_format);
  /// A new edition of a file. It has that file's config and marks, and what other programs have added to it, so append
  /// the same tracks.
  TrackWriter(const std::string& path, const TrackReader& original, Replace replace = Replace::same_format);
  TrackWriter(TrackWriter&& other) noexcept;
  TrackWriter& operator=(TrackWriter&& other) noexcept;
  ~TrackWriter();

  /// The file gets every channel that some track has, with NaN for the tracks that lack it, and lines likewise.
  /// If some track has heights, the flat ones get zeros.
  void append(const TrackRef& track);
  void append(const HostTrackBatch& batch);
  /// Records that the tracks come from files, and not from seeds.
  void mark_imported();
  /// Records that another release made the tracks, whose seeds may give others in this one.
  void mark_made_by(const std::string& version);
  /// Records the line_settings() that the lines were found with.
  void mark_lines(const Settings& settings);
  void commit();

  /// Where the data is until commit(), for a signal handler to remove.
  const std::string& partial_path() const;

 private:
  struct State;
  State& open_state() const;
  std::unique_ptr<State> state_;
};

/// A missing, foreign, damaged or newer file throws std::invalid_argument, when the fault is met.
class TrackReader {
 public:
  explicit TrackReader(const std::string& path);
  TrackReader(TrackReader&& other) noexcept;
  TrackReader& operator=(TrackReader&& other) noexcept;
  ~TrackReader();

  std::int64_t num_tracks() const;
  int format_version() const;
  /// The settings that made the file, as TOML.
  const std::string& config() const;
  /// Those of its racing lines, or nothing.
  const std::string& line_config() const;
  bool has_lines() const;
  const std::string& path() const;
  const std::string& trackgen_version() const;
  bool imported() const;
  Channels channels() const;

  /// The next track, which lasts until the next call; nothing after the last.
  std::optional<TrackRef> next();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// A new batch with all of a file's tracks, and the least stride that holds them.
HostTrackBatch read_batch(const std::string& path);

}  // namespace trackgen
