#pragma once

// Files of gate courses, which docs/file-format.md describes. Both classes stream, and fail, as those of tracks do.

#include <trackgen/io/gates.hpp>
#include <trackgen/io/track_file.hpp>

namespace trackgen {

inline constexpr int gate_format_version = 1;

/// Nothing appears at the path before commit(). See TrackWriter.
class GateWriter {
 public:
  GateWriter(const std::string& path, const Settings& settings, Replace replace = Replace::same_format);
  GateWriter(GateWriter&& other) noexcept;
  GateWriter& operator=(GateWriter&& other) noexcept;
  ~GateWriter();

  /// A course that GateReader would take for damage throws std::invalid_argument, and is left out.
  void append(const GatesRef& course);
  void append(const HostGateBatch& batch);
  /// Records that the courses come from files, and not from seeds.
  void mark_imported();
  /// Records that another release made the courses.
  void mark_made_by(const std::string& version);
  void commit();

  /// Where the data is until commit(), for a signal handler to remove.
  const std::string& partial_path() const;

 private:
  struct State;
  State& open_state() const;
  std::unique_ptr<State> state_;
};

/// A missing, foreign, damaged or newer file throws std::invalid_argument, when the fault is met.
class GateReader {
 public:
  explicit GateReader(const std::string& path);
  GateReader(GateReader&& other) noexcept;
  GateReader& operator=(GateReader&& other) noexcept;
  ~GateReader();

  std::int64_t num_courses() const;
  int format_version() const;
  /// The settings that made the file, as TOML.
  const std::string& config() const;
  const std::string& trackgen_version() const;
  bool imported() const;

  /// The next course, which lasts until the next call; nothing after the last.
  std::optional<GatesRef> next();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// A new batch with all of a file's courses, and the least rows that hold them.
HostGateBatch read_gate_batch(const std::string& path);

}  // namespace trackgen
