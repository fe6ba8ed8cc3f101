#pragma once

#include <trackgen/io/replace.hpp>
#include <trackgen/io/track.hpp>

#include <memory>
#include <string>

namespace trackgen {

struct DriveResult;
struct GatesRef;
struct ImportedTrack;

/// A picture of the first 24 tracks added, in reading order and at one scale: filled roads, start
/// lines and directions, with invalid tracks in red. Hills are lighter than valleys, and a bridge has rails. It appears
/// whole or not at all.
class Gallery {
 public:
  static constexpr int most_tracks = 24;

  /// The path's extension, .svg or .png, chooses the format. Any other throws std::invalid_argument.
  explicit Gallery(const std::string& path, Replace replace = Replace::same_format);
  Gallery(Gallery&& other) noexcept;
  Gallery& operator=(Gallery&& other) noexcept;
  ~Gallery();

  /// Copies the track, if there is room. Its racing line, if it has one, is coloured as a path is.
  void add(const TrackRef& track);
  /// With a car's path, from blue where it is slowest to yellow where it is fastest. A red square marks a crash.
  void add(const TrackRef& track, const DriveResult& drive);
  /// At a scale of its own, with its file's points in blue, an orange frame round each repair, and a red one round the
  /// fault.
  void add(const ImportedTrack& track);
  /// A gate course, seen from above at a slant, with its path, and their shadows on the floor. Gate 0 is orange. A
  /// gallery that has tracks takes no courses, nor the reverse.
  void add(const GatesRef& course);

  /// Writes the picture without publishing it. Optional: it lets a caller meet any failure early.
  void draw();
  void commit();

  /// Where the picture is until commit(), for a signal handler to remove.
  const std::string& partial_path() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace trackgen
