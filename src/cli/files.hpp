#pragma once

#include <trackgen/io/gallery.hpp>
#include <trackgen/io/import.hpp>
#include <trackgen/io/track_file.hpp>

#include "commands.hpp"
#include "io/table/guarded_open.hpp"
#include "progress.hpp"
#include "summary.hpp"

#include <optional>
#include <string>

namespace trackgen::cli {

// Throws std::invalid_argument if both paths lead to one file.
void require_different(const std::optional<std::string>& output, const std::optional<std::string>& other);

inline Replace unless_forced(Replace rule, bool force) { return force ? Replace::anything : rule; }

// Throws std::invalid_argument if --track names an entry that the file does not have.
void require_entry(std::int64_t index, const std::string& path, std::int64_t entries, const detail::FileKind& kind);

// Where a command's tracks or courses go: into the summary, and into a file and a gallery if they are asked for.
class Outputs {
 public:
  // A count of 0 shows no progress.
  Outputs(std::optional<std::string> file, std::optional<std::string> gallery, Replace replace,
          const Settings& settings, std::int64_t count, const detail::FileKind& kind = detail::track_file);
  // For a new edition of a file.
  Outputs(std::optional<std::string> file, std::optional<std::string> gallery, Replace replace,
          const TrackReader& original);

  // How many of the tracks add() reads the points of.
  std::int64_t tracks_with_points() const;
  void add(const TrackRef& track);
  void add(const ImportedTrack& track);
  void add(const GatesRef& course);
  void mark_imported();
  void mark_lines(const Settings& settings);
  void mark_made_by(const std::string& version);

  // Gives the files their names. Returns the seconds spent on drawing.
  double commit();

  const Summary& summary() const { return summary_; }
  void print_paths() const;
  ExitStatus status() const { return summary_.valid() == summary_.count() ? done : some_invalid; }

 private:
  template <class Writer, class Source>
  void open(std::optional<Writer>& writer, Replace replace, const Source& source);
  template <class Ref, class Writer>
  void add_to(std::optional<Writer>& writer, const Ref& entry);

  std::optional<std::string> file_path_;
  std::optional<std::string> gallery_path_;
  bool shows_progress_;
  Progress progress_;
  Summary summary_;
  std::optional<Gallery> gallery_;
  std::optional<TrackWriter> writer_;
  std::optional<GateWriter> gate_writer_;
};

}  // namespace trackgen::cli
